"""Telling an outage from dead links.

Failures alone cannot: the last hosts to time out, or the ones that a retry takes up, are all dead. So after a streak
of failures, hosts that should work are asked for their robots.txt. It is an outage if none of them answers.
"""

from __future__ import annotations

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.core import urls
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.net import outcomes
from tsuzuri.net.failures import CERTIFICATE_ADVICE
from tsuzuri.storage.schemas.images import FETCHED

if TYPE_CHECKING:  # The join that checks the whole run has no HTTP library.
    from tsuzuri.images.sources.worklist import Worklist
    from tsuzuri.net.client import Client, Result

SUSPICIOUS_HOSTS = 20
HARMLESS_STREAK = 10
CONTROL_HOSTS = 8
CONTROL_HOSTS_AT_ONCE = 4


class OutageWatch:
    def __init__(self, client: Client, worklist: Worklist, other_urls: Callable[[int], Iterable[str]]) -> None:
        """`other_urls(n)` gives URLs of up to n hosts from the whole run, for when this job knows no live one."""
        self._client = client
        self._worklist = worklist
        self._other_urls = other_urls
        self._stored_successes = cache(worklist.successes)
        self._answered: deque[tuple[str, str]] = deque(maxlen=CONTROL_HOSTS)
        self._streak: Counter[str] = Counter()
        self._streak_hosts: set[str] = set()
        self._errors: Counter[str] = Counter()
        self._error_hosts: set[str] = set()
        self._untrusted_hosts: set[str] = set()
        self._tls_works = self._checking = False

    @property
    def doubted(self) -> frozenset[str]:
        """The failures that may be ours even though images arrive."""
        return frozenset() if self._tls_works else frozenset({"tls_error"})

    async def note(self, result: Result) -> None:
        host = urls.host_of(result.url)
        if result.outcome in outcomes.TRANSIENT or result.outcome in outcomes.SUSPECT:
            self._errors[result.outcome] += 1
            if len(self._error_hosts) < SUSPICIOUS_HOSTS:
                self._error_hosts.add(host)
        self._tls_works |= (result.final_url or "").startswith("https:")
        if result.outcome == "tls_error" and len(self._untrusted_hosts) < SUSPICIOUS_HOSTS:
            self._untrusted_hosts.add(host)
        if result.outcome in outcomes.TRANSIENT:
            self._streak[result.outcome] += 1
            self._streak_hosts.add(host)
            if len(self._streak_hosts) >= SUSPICIOUS_HOSTS and not self._checking:
                await self._ask_control_hosts()
        elif result.outcome not in outcomes.UNASKED:
            self._end_streak()
            if all(host != known for known, _ in self._answered):
                self._answered.appendleft((host, result.url))

    async def finish(self) -> None:
        if self._streak.total() > (HARMLESS_STREAK if self._answered else 0):
            await self._ask_control_hosts()
        if len(self._error_hosts) >= SUSPICIOUS_HOSTS and not self._worklist.count(outcomes.OK):
            raise _outage(f"Not one image came from {SUSPICIOUS_HOSTS} or more hosts", self._errors)
        doubts_tls = len(self._untrusted_hosts) >= SUSPICIOUS_HOSTS and not self._tls_works
        if doubts_tls and not await self._any_control_host_answers("https:"):
            raise _outage("No https host is trusted", Counter(tls_error=self._errors["tls_error"]))

    async def _ask_control_hosts(self) -> None:
        self._checking, streak = True, self._streak.copy()
        if not await self._any_control_host_answers():
            raise _outage("No image host answers", streak)
        self._end_streak()
        self._checking = False

    async def _any_control_host_answers(self, prefix: str = "") -> bool:
        control_urls = (url for url in self._control_urls(prefix) if url.startswith(prefix))
        while group := list(islice(control_urls, CONTROL_HOSTS_AT_ONCE)):
            if any(await asyncio.gather(*map(self._client.is_alive, group))):
                return True
        return False

    def _control_urls(self, prefix: str) -> Iterator[str]:
        yield from [url for _, url in self._answered]
        yield from self._stored_successes(CONTROL_HOSTS, prefix)
        for url in self._other_urls(SUSPICIOUS_HOSTS + CONTROL_HOSTS):
            if urls.host_of(url) not in self._streak_hosts:
                yield url

    def _end_streak(self) -> None:
        self._streak.clear()
        self._streak_hosts.clear()


def check_for_outage(fetched: Sequence[Path]) -> None:
    """Over the tables of all fetch jobs, since each may have had too few hosts to tell an outage from dead links."""
    failures: Counter[str] = Counter()
    for group in (group for path in fetched for group in FETCHED.batches(path, ["outcome"])):
        counts = Counter(group["outcome"].to_pylist())
        if counts[outcomes.OK]:
            return
        failures += Counter({outcome: counts[outcome] for outcome in outcomes.TRANSIENT})
    if failures.total() > HARMLESS_STREAK:
        raise _outage("no image could be fetched", failures, "then raise `images.retry` by one.")


def _outage(finding: str, failures: Counter[str], remedy: str = "and run again.") -> TsuzuriError:
    counts = ", ".join(f"{outcome}: {count:,}" for outcome, count in failures.most_common(4))
    advice = f"Check the connection and the proxy variables, {remedy}"
    if "tls_error" in failures:
        advice += f" {CERTIFICATE_ADVICE}"
    if "dns_error" in failures:
        advice += " Names are resolved here even behind a proxy, unless network.allow_private_addresses is true."
    return TsuzuriError(f"{finding}, which looks like an outage ({counts}). {advice}")
