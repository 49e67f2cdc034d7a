"""Getting through many hosts' URLs: which host is visited when, and how long one that fails is waited for.

A host that fails is left to rest, and holds up no other meanwhile. A few of its URLs are then tried, at doubling
intervals, until it is back or our patience ends.
"""

import asyncio
import heapq
import math
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from pathlib import Path

from tsuzuri.config.network import Network
from tsuzuri.core import urls
from tsuzuri.net import manners, outcomes
from tsuzuri.net.client import Client, Result, open_client
from tsuzuri.net.content import Kind
from tsuzuri.net.errands import Attempt, Errand, HostUrls
from tsuzuri.net.hosts import Host
from tsuzuri.storage.locks import LockFile

Keep = Callable[[Result], Awaitable[None]]

HOSTS_FOR_A_CONNECTION = 16
"""Hosts visited at once. Most of them are waiting for their turn, or silent."""
SECONDS_BETWEEN_NEW_HOSTS = 0.002
"""Time for a host to ask for its first connection, before the next is let in."""
LONGEST_PATIENCE_SECONDS = 2 * 3600
SECONDS_TO_JUDGE_SPEED = 3600


class Visits:
    def __init__(self, client: Client, keep: Keep, seconds_for_a_host: float, stopped: asyncio.Event) -> None:
        """`keep` gets each URL's last result. A host too slow for `seconds_for_a_host` has its last URLs left out.

        Once `stopped` is set, the requests under way end and no more are started.
        """
        self._client, self._network, self._keep = client, client.network, keep
        self._seconds_for_a_host = seconds_for_a_host
        self._room = asyncio.Semaphore(HOSTS_FOR_A_CONNECTION * self._network.connections)
        self._busy_seconds: dict[Errand, float] = {}
        self._worth_waiting_for = 1
        self._nothing_to_wait_for = asyncio.Event()
        self._stopped = stopped
        self._last_answer = -math.inf
        self._longest_wait = 0.0

    async def run(self, hosts: Iterable[HostUrls]) -> None:
        """An exception ends all visits."""
        try:
            async with asyncio.TaskGroup() as tasks:
                for wanted in hosts:
                    async with self._room:
                        await self._client.transport.connections.until_one_is_free()
                    if self._stopped.is_set():
                        break
                    self._wait_for(1)
                    tasks.create_task(self._see_through(Errand(wanted, self._network.max_wait_seconds)))
                    await asyncio.sleep(SECONDS_BETWEEN_NEW_HOSTS)
                self._wait_for(-1)
        except ExceptionGroup as errors:
            raise _first(errors) from None

    def slowest(self, count: int) -> dict[str, float]:
        """The least seconds that hosts still need."""
        needs = (
            (errand.left * self._client.host(errand.wanted.name).interval, errand.wanted.name)
            for errand in self._busy_seconds
        )
        return {name: seconds for seconds, name in heapq.nlargest(count, needs)}

    async def _see_through(self, errand: Errand) -> None:
        host, probes = self._client.host(errand.wanted.name), 0
        self._busy_seconds[errand] = 0.0
        while errand.left and not self._stopped.is_set():
            if not errand.is_down:
                probes = 0
                await _sleep(errand.next_due - time.monotonic(), unless=self._stopped)
                await self._visit(errand)
            elif await self._rest(errand, host, probes := probes + 1):
                await self._probe(errand)
            else:
                await self._write_off(errand, host)
        del self._busy_seconds[errand]
        self._wait_for(-1)

    async def _visit(self, errand: Errand) -> None:
        async def work() -> None:
            while not (errand.is_down or self._stopped.is_set()) and (attempt := errand.take()):
                await self._try(errand, attempt, is_probe=False)
                busy = self._busy_seconds[errand] + time.monotonic() - started
                if busy > SECONDS_TO_JUDGE_SPEED and busy * (1 + errand.wanted.done / max(errand.taken, 1)) > limit:
                    errand.drop_untried()
                # URLs that robots.txt refuses end without any waiting, and would starve the other hosts.
                await asyncio.sleep(0)

        async with self._room:
            started, limit = time.monotonic(), self._seconds_for_a_host
            async with asyncio.TaskGroup() as tasks:
                for _ in range(min(self._network.host_connections, errand.left)):
                    tasks.create_task(work())
            self._busy_seconds[errand] += time.monotonic() - started

    async def _probe(self, errand: Errand) -> None:
        async with self._room, asyncio.TaskGroup() as tasks:
            for _ in range(0 if self._stopped.is_set() else min(self._network.host_connections, errand.left)):
                tasks.create_task(self._try(errand, errand.take_probe(), is_probe=True))

    async def _try(self, errand: Errand, attempt: Attempt, is_probe: bool) -> None:
        result = await self._client.fetch(attempt.url)
        now, network = time.monotonic(), self._network
        if result.outcome not in outcomes.TRANSIENT:
            errand.note_answer()
            if result.outcome not in outcomes.UNASKED:
                self._last_answer, self._longest_wait = now, 0.0
            return await self._keep(result)
        errand.note_failure(attempt, result.outcome)
        attempt.due = now + manners.backoff(network, attempt.failures)
        end = attempt.first_failure + network.max_wait_seconds
        if attempt.failures >= network.attempts:
            if now >= end and errand.last_answer > attempt.first_failure and not is_probe:
                return await self._keep(result)
            # While other URLs wait for the host's turns, this one takes only one more.
            attempt.due = end if errand.untried else min(attempt.due, max(now, end))
        return errand.postpone(attempt)

    async def _rest(self, errand: Errand, host: Host, probes: int) -> bool:
        """Wait until the host should be tried again, or return False if it should not."""
        network, now = self._network, time.monotonic()
        end = self._end_of_patience(errand, host)
        if host.closed_until > max(end, now + network.max_wait_seconds):
            return False
        wait = manners.backoff(network, probes)
        if probes >= network.attempts:
            if now >= end:
                return not host.has_answered and await self._last_chance(errand)
            wait = min(wait, end - now)
        await _sleep(max(wait, host.closed_until - now), unless=self._stopped)
        return True

    def _end_of_patience(self, errand: Errand, host: Host) -> float:
        """A host that has shown that it exists gets as long as its remaining URLs would have taken."""
        end = errand.failing_since
        if host.has_answered:
            at_stake = min(errand.left / self._network.host_requests_per_second, LONGEST_PATIENCE_SECONDS)
            end += max(self._network.max_wait_seconds, at_stake)
            self._longest_wait = max(self._longest_wait, end)
        # While no host at all answers, the fault may be ours, and none is given up before the others.
        all_fail = self._last_answer < errand.failing_since + self._network.timeout_seconds
        return max(end, self._longest_wait) if all_fail else end

    async def _last_chance(self, errand: Errand) -> bool:
        """A host that has never answered is most likely gone, so the job does not stay on for its sake."""
        started = time.monotonic()
        wait = errand.failing_since + self._network.max_wait_seconds - started
        self._wait_for(-1)
        await _sleep(wait, unless=self._nothing_to_wait_for)
        self._wait_for(1)
        if self._nothing_to_wait_for.is_set() and not self._stopped.is_set():
            rested = time.monotonic() - started > manners.backoff(self._network, self._network.attempts)
            return rested and errand.last_failure != "timeout"
        return wait > 0

    def _wait_for(self, hosts: int) -> None:
        self._worth_waiting_for += hosts
        if not self._worth_waiting_for:
            self._nothing_to_wait_for.set()

    async def _write_off(self, errand: Errand, host: Host) -> None:
        is_closed = host.closed_until > time.monotonic() + self._network.max_wait_seconds
        holds_for_all = not host.has_answered or errand.last_failure in ("robots_unreachable", "rate_limited")
        untried = errand.last_failure if holds_for_all else "host_gave_up"
        for attempt in errand.take_rest():
            outcome = "rate_limited" if is_closed else attempt.outcome or untried
            await self._keep(Result(attempt.url, outcome))
            await asyncio.sleep(0)


async def _sleep(seconds: float, unless: asyncio.Event) -> None:
    if seconds > 0:
        with suppress(TimeoutError):
            await asyncio.wait_for(unless.wait(), seconds)


def _first(error: Exception) -> Exception:
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error


def fetch_all(wanted: Iterable[str], network: Network, on_result: Callable[[Result], None], kind: Kind) -> None:
    """Call `on_result` once for each distinct URL, in the order in which they end.

    `kind` is `content.IMAGES` or `content.PAGES`. Time in `on_result` counts against the requests under way.
    """
    by_host = defaultdict(list)
    for url in dict.fromkeys(wanted):
        by_host[urls.host_of(url)].append(url)

    async def keep(result: Result) -> None:
        on_result(result)

    async def run() -> None:
        async with open_client(network, kind, host_locks) as client:
            largest_first = sorted(by_host.items(), key=lambda item: -len(item[1]))
            await Visits(client, keep, math.inf, asyncio.Event()).run(
                HostUrls(name, len(its), its.__getitem__) for name, its in largest_first
            )

    with tempfile.TemporaryDirectory() as folder, LockFile(Path(folder, "hosts.lock")) as host_locks:
        asyncio.run(run())
