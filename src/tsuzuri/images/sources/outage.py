"""Telling an outage from dead links.

Failures alone cannot: the last hosts to time out, or the ones that a retry takes up, are all dead. So after a streak
of failures, hosts that should work are asked for their robots.txt. It is an outage if none of them answers.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice

from tsuzuri.core import urls
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.images.sources.worklist import Worklist
from tsuzuri.net import outcomes
from tsuzuri.net.client import Client, Result, together

SUSPICIOUS_HOSTS = 20
HARMLESS_STREAK = 10
WITNESSES = 8
WITNESSES_AT_ONCE = 4


class OutageWatch:
    def __init__(self, client: Client, worklist: Worklist, other_urls: Callable[[int], Iterable[str]]) -> None:
        """`other_urls(n)` gives URLs of up to n hosts from the whole run, for when this job knows no live one."""
        self._client = client
        self._worklist = worklist
        self._other_urls = other_urls
        self._answered: deque[tuple[str, str]] = deque(maxlen=WITNESSES)
        self._streak: Counter[str] = Counter()
        self._streak_hosts: set[str] = set()
        self._errors: Counter[str] = Counter()
        self._error_hosts: set[str] = set()
        self._checking = False

    async def note(self, result: Result) -> None:
        host = urls.host_of(result.url)
        if result.outcome in outcomes.TRANSIENT or result.outcome in outcomes.SUSPECT:
            self._errors[result.outcome] += 1
            if len(self._error_hosts) < SUSPICIOUS_HOSTS:
                self._error_hosts.add(host)
        if result.outcome in outcomes.TRANSIENT:
            self._streak[result.outcome] += 1
            self._streak_hosts.add(host)
            if len(self._streak_hosts) >= SUSPICIOUS_HOSTS and not self._checking:
                await self._ask_witnesses()
        elif result.outcome not in ("private_address", "robots_disallowed", "invalid_url"):
            self._end_streak()
            if all(host != known for known, _ in self._answered):
                self._answered.appendleft((host, result.url))

    async def finish(self) -> None:
        if self._streak.total() > (HARMLESS_STREAK if self._answered else 0):
            await self._ask_witnesses()
        if len(self._error_hosts) >= SUSPICIOUS_HOSTS and not self._worklist.count(outcomes.OK):
            raise _outage(f"Not one image came from {SUSPICIOUS_HOSTS} or more hosts", self._errors)

    async def _ask_witnesses(self) -> None:
        self._checking, streak = True, self._streak.copy()
        witnesses = self._witnesses()
        while group := list(islice(witnesses, WITNESSES_AT_ONCE)):
            if any(await together(map(self._client.is_alive, group))):
                self._end_streak()
                self._checking = False
                return
        raise _outage("No image host answers", streak)

    def _witnesses(self) -> Iterator[str]:
        yield from [url for _, url in self._answered]
        yield from self._stored_successes
        for url in self._other_urls(SUSPICIOUS_HOSTS + WITNESSES):
            if urls.host_of(url) not in self._streak_hosts:
                yield url

    @cached_property
    def _stored_successes(self) -> list[str]:
        return self._worklist.successes(WITNESSES)

    def _end_streak(self) -> None:
        self._streak.clear()
        self._streak_hosts.clear()


def _outage(finding: str, failures: Counter[str]) -> TsuzuriError:
    counts = ", ".join(f"{outcome}: {count:,}" for outcome, count in failures.most_common(4))
    advice = "Check the connection and the proxy variables, and run again; these URLs were not recorded as failed."
    if "dns_error" in failures:
        advice += " Names are resolved here even behind a proxy, unless network.allow_private_addresses is true."
    return TsuzuriError(f"{finding}, which looks like an outage ({counts}). {advice}")
