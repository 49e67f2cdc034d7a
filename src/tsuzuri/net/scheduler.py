"""Scheduling many hosts' URLs: which is fetched when, and how long a host that fails is waited for.

A host that fails is paused, and holds up no other meanwhile. A few of its URLs are then tried, at doubling
intervals, until it is back or is given up.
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
from tsuzuri.net import outcomes, politeness
from tsuzuri.net.client import Client, Result, open_client
from tsuzuri.net.content import Kind
from tsuzuri.net.hosts import Host
from tsuzuri.net.retry_queue import Attempt, HostUrls, RetryQueue

Keep = Callable[[Result], Awaitable[None]]

HOSTS_FOR_A_CONNECTION = 16
"""Hosts worked on at once. Most of them are waiting for their turn, or silent."""
SECONDS_BETWEEN_NEW_HOSTS = 0.002
"""Time for a host to ask for its first connection, before the next is let in."""
LONGEST_WAIT_SECONDS = 2 * 3600
SECONDS_TO_JUDGE_SPEED = 3600


class Scheduler:
    def __init__(self, client: Client, keep: Keep, seconds_for_a_host: float, stopped: asyncio.Event) -> None:
        """`keep` gets each URL's last result. A host too slow for `seconds_for_a_host` has its last URLs left out.

        Once `stopped` is set, the requests under way end and no more are started.
        """
        self._client, self._network, self._keep = client, client.network, keep
        self._seconds_for_a_host = seconds_for_a_host
        self._host_slots = asyncio.Semaphore(HOSTS_FOR_A_CONNECTION * self._network.connections)
        self._busy_seconds: dict[RetryQueue, float] = {}
        self._worth_waiting_for = 1
        self._nothing_to_wait_for = asyncio.Event()
        self._stopped = stopped
        self._last_answer = -math.inf
        self._longest_wait = 0.0

    async def run(self, hosts: Iterable[HostUrls]) -> None:
        """An exception ends the work on all hosts."""
        try:
            async with asyncio.TaskGroup() as tasks:
                for wanted in hosts:
                    async with self._host_slots:
                        await self._client.transport.connections.until_one_is_free()
                    if self._stopped.is_set():
                        break
                    self._wait_for(1)
                    tasks.create_task(self._finish_host(RetryQueue(wanted, self._network.max_wait_seconds)))
                    await asyncio.sleep(SECONDS_BETWEEN_NEW_HOSTS)
                self._wait_for(-1)
        except ExceptionGroup as errors:
            raise _first(errors) from None

    def slowest(self, count: int) -> dict[str, float]:
        """The least seconds that hosts still need."""
        needs = (
            (queue.left * self._client.host(queue.wanted.name).interval, queue.wanted.name)
            for queue in self._busy_seconds
        )
        return {name: seconds for seconds, name in heapq.nlargest(count, needs)}

    async def _finish_host(self, queue: RetryQueue) -> None:
        host, probes = self._client.host(queue.wanted.name), 0
        self._busy_seconds[queue] = 0.0
        while queue.left and not self._stopped.is_set():
            if not queue.is_down:
                probes = 0
                await _sleep(queue.next_due - time.monotonic(), unless=self._stopped)
                await self._fetch_due(queue)
            elif await self._back_off(queue, host, probes := probes + 1):
                await self._probe(queue)
            else:
                await self._give_up(queue, host)
        del self._busy_seconds[queue]
        self._wait_for(-1)

    async def _fetch_due(self, queue: RetryQueue) -> None:
        async def work() -> None:
            while not (queue.is_down or self._stopped.is_set()) and (attempt := queue.take()):
                await self._try(queue, attempt, is_probe=False)
                busy = self._busy_seconds[queue] + time.monotonic() - started
                if busy > SECONDS_TO_JUDGE_SPEED and busy * (1 + queue.wanted.done / max(queue.taken, 1)) > limit:
                    queue.drop_untried()
                # URLs that robots.txt refuses end without any waiting, and would starve the other hosts.
                await asyncio.sleep(0)

        async with self._host_slots:
            started, limit = time.monotonic(), self._seconds_for_a_host
            async with asyncio.TaskGroup() as tasks:
                for _ in range(min(self._network.host_connections, queue.left)):
                    tasks.create_task(work())
            self._busy_seconds[queue] += time.monotonic() - started

    async def _probe(self, queue: RetryQueue) -> None:
        async with self._host_slots, asyncio.TaskGroup() as tasks:
            for _ in range(0 if self._stopped.is_set() else min(self._network.host_connections, queue.left)):
                tasks.create_task(self._try(queue, queue.take_probe(), is_probe=True))

    async def _try(self, queue: RetryQueue, attempt: Attempt, is_probe: bool) -> None:
        result = await self._client.fetch(attempt.url)
        now, network = time.monotonic(), self._network
        if result.outcome not in outcomes.TRANSIENT:
            queue.note_answer()
            if result.outcome not in outcomes.UNASKED:
                self._last_answer, self._longest_wait = now, 0.0
            return await self._keep(result)
        queue.note_failure(attempt, result.outcome)
        attempt.due = now + politeness.backoff(network, attempt.failures)
        end = attempt.first_failure + network.max_wait_seconds
        if attempt.failures >= network.attempts:
            if now >= end and queue.last_answer > attempt.first_failure and not is_probe:
                return await self._keep(result)
            # While other URLs wait for the host's turns, this one takes only one more.
            attempt.due = end if queue.untried else min(attempt.due, max(now, end))
        return queue.postpone(attempt)

    async def _back_off(self, queue: RetryQueue, host: Host, probes: int) -> bool:
        """Wait until the host should be tried again, or return False if it should not."""
        network, now = self._network, time.monotonic()
        end = self._give_up_at(queue, host)
        if host.closed_until > max(end, now + network.max_wait_seconds):
            return False
        wait = politeness.backoff(network, probes)
        if probes >= network.attempts:
            if now >= end:
                return not host.has_answered and await self._last_chance(queue)
            wait = min(wait, end - now)
        await _sleep(max(wait, host.closed_until - now), unless=self._stopped)
        return True

    def _give_up_at(self, queue: RetryQueue, host: Host) -> float:
        """A host that has shown that it exists gets as long as its remaining URLs would have taken."""
        end = queue.failing_since
        if host.has_answered:
            at_stake = min(queue.left / self._network.host_requests_per_second, LONGEST_WAIT_SECONDS)
            end += max(self._network.max_wait_seconds, at_stake)
            self._longest_wait = max(self._longest_wait, end)
        # While no host at all answers, the fault may be ours, and none is given up before the others.
        all_fail = self._last_answer < queue.failing_since + self._network.timeout_seconds
        return max(end, self._longest_wait) if all_fail else end

    async def _last_chance(self, queue: RetryQueue) -> bool:
        """A host that has never answered is most likely gone, so the job does not stay on for its sake."""
        started = time.monotonic()
        wait = queue.failing_since + self._network.max_wait_seconds - started
        self._wait_for(-1)
        await _sleep(wait, unless=self._nothing_to_wait_for)
        self._wait_for(1)
        if self._nothing_to_wait_for.is_set() and not self._stopped.is_set():
            rested = time.monotonic() - started > politeness.backoff(self._network, self._network.attempts)
            return rested and queue.last_failure != "timeout"
        return wait > 0

    def _wait_for(self, hosts: int) -> None:
        self._worth_waiting_for += hosts
        if not self._worth_waiting_for:
            self._nothing_to_wait_for.set()

    async def _give_up(self, queue: RetryQueue, host: Host) -> None:
        is_closed = host.closed_until > time.monotonic() + self._network.max_wait_seconds
        holds_for_all = not host.has_answered or queue.last_failure in ("robots_unreachable", "rate_limited")
        untried = queue.last_failure if holds_for_all else "host_gave_up"
        for attempt in queue.take_rest():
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
        async with open_client(network, kind, Path(lock_folder)) as client:
            largest_first = sorted(by_host.items(), key=lambda item: -len(item[1]))
            await Scheduler(client, keep, math.inf, asyncio.Event()).run(
                HostUrls(name, len(its), its.__getitem__) for name, its in largest_first
            )

    with tempfile.TemporaryDirectory() as lock_folder:
        asyncio.run(run())
