"""The pace of requests to one host: how many at once, how often, and the pauses that it asks for."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from tsuzuri.config.network import Network
from tsuzuri.core.errors import ItemError
from tsuzuri.net import politeness
from tsuzuri.net.host_locks import POLL_SECONDS, HostLock, LockFolder

MAX_TOTAL_CRAWL_DELAY_SECONDS = 3600


class Host:
    def __init__(self, name: str, network: Network, locks: LockFolder) -> None:
        self.crawl_delay = 0.0
        self.has_answered = False
        self._network = network
        self._lock = HostLock(name, locks)
        self._connections = asyncio.Semaphore(network.host_connections)
        self._queue = asyncio.Lock()
        self._waiting_or_under_way = self._under_way = 0
        self._unlocking: asyncio.TimerHandle | None = None
        self._last_start = float("-inf")
        self._paused_until = 0.0
        self._total_crawl_delay = 0.0

    @property
    def interval(self) -> float:
        return max(1 / self._network.host_requests_per_second, self.crawl_delay)

    @property
    def closed_until(self) -> float:
        """When the host wants the next request. Never, if its Crawl-delay would hold the job for too long."""
        slowed = self.crawl_delay * self._network.host_requests_per_second > 1
        if slowed and (
            self.crawl_delay > self._network.max_wait_seconds or self._total_crawl_delay > MAX_TOTAL_CRAWL_DELAY_SECONDS
        ):
            return math.inf
        return self._paused_until

    def note_response(self, status: int, retry_after: str | None) -> None:
        """A 429 or a Retry-After is the host's word for all of its URLs, not only for one."""
        self.has_answered = True
        if status in (429, 503):
            least = min(politeness.backoff(self._network, 1), self._network.max_wait_seconds) if status == 429 else 0
            pause = max(least, politeness.retry_after(retry_after))
            self._paused_until = max(self._paused_until, time.monotonic() + pause)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait until a request may start. Raises ItemError if the host asks for too long a wait."""
        if self._unlocking:
            self._unlocking.cancel()
        self._waiting_or_under_way += 1
        try:
            async with self._connections:
                await self._wait_to_start()
                self._under_way += 1
                try:
                    yield
                finally:
                    self._under_way -= 1
        finally:
            self._waiting_or_under_way -= 1
            if not self._waiting_or_under_way:
                # The next job knows nothing of our last request, so the lock lasts until another one is due.
                rest = max(self._last_start + self.interval - time.monotonic(), POLL_SECONDS)
                self._unlocking = asyncio.get_running_loop().call_later(rest, self._unlock)

    def _unlock(self) -> None:
        self._lock.release()

    async def _wait_to_start(self) -> None:
        async with self._queue:
            self._refuse_long_wait()
            while (wait := max(self._paused_until, self._last_start + self.interval) - time.monotonic()) > 0:
                await asyncio.sleep(wait)
                self._refuse_long_wait()
            if hands_over := await self._lock.is_anothers_turn():
                while self._under_way:
                    await asyncio.sleep(POLL_SECONDS)
                self._lock.release()
            await self._lock.acquire(behind_others=hands_over)
            self._last_start = time.monotonic()
            self._total_crawl_delay += self.crawl_delay

    def _refuse_long_wait(self) -> None:
        if self.closed_until - time.monotonic() > self._network.max_wait_seconds:
            raise ItemError("rate_limited")
