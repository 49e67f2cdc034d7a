"""The pace of requests to one host, kept across all the jobs of a run.

A host's URLs lie in one bucket, but any job can be redirected to it. So each request holds one of the host's slots,
which are locks in a file that all jobs share, and keeps it long enough to stay within the rate. The system
frees the locks of a job that dies.
"""

import asyncio
import hashlib
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from tsuzuri.config.network import Network
from tsuzuri.core.errors import ItemError
from tsuzuri.net import manners
from tsuzuri.storage.locks import LockFile

POLL_SECONDS = 0.02
MAX_TICK_SECONDS = 0.1
MAX_TOTAL_CRAWL_DELAY_SECONDS = 3600


class Host:
    def __init__(self, name: str, network: Network, lock_file: LockFile) -> None:
        self.crawl_delay = 0.0
        self.has_answered = False
        self._network = network
        self._lock_file = lock_file
        self._turnstile = int.from_bytes(hashlib.blake2b(name.encode(), digest_size=6).digest()) << 8
        self._free_slots = {self._turnstile + 1 + number for number in range(network.host_connections)}
        self._vacancies = asyncio.Semaphore(network.host_connections)
        self._line = asyncio.Lock()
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

    def heed(self, status: int, retry_after: str | None) -> None:
        """A 429 or a Retry-After is the host's word for all of its URLs, not only for one."""
        self.has_answered = True
        if status in (429, 503):
            least = min(manners.backoff(self._network, 1), self._network.max_wait_seconds) if status == 429 else 0
            pause = max(least, manners.retry_after(retry_after))
            self._paused_until = max(self._paused_until, time.monotonic() + pause)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait until a request may start. Raises ItemError if the host asks for too long a wait."""
        async with self._line:
            self._refuse_long_wait()
            await self._vacancies.acquire()
            try:
                while (wait := max(self._paused_until, self._last_start + self.interval) - time.monotonic()) > 0:
                    self._refuse_long_wait()
                    await asyncio.sleep(self._to_next_tick(wait))
                slot = await self._take_slot()
            except BaseException:
                self._vacancies.release()
                raise
            self._last_start = time.monotonic()
            self._total_crawl_delay += self.crawl_delay
        until = self._last_start + self.interval * self._network.host_connections
        try:
            yield
        finally:
            if (rest := until - time.monotonic()) > 0:
                asyncio.get_running_loop().call_later(self._to_next_tick(rest), self._free, slot)
            else:
                self._free(slot)

    def _to_next_tick(self, seconds: float) -> float:
        """Waits end on a grid that all hosts share, since waking once for several requests saves CPU time."""
        tick = min(MAX_TICK_SECONDS, self.interval / 8)
        return seconds + -(time.monotonic() + seconds) % tick

    def _refuse_long_wait(self) -> None:
        if self.closed_until - time.monotonic() > self._network.max_wait_seconds:
            raise ItemError("rate_limited")

    async def _take_slot(self) -> int:
        # Whoever waits for a slot holds the turnstile, so that a busy job cannot take back each one that it frees.
        while not self._lock_file.try_lock(self._turnstile):
            await asyncio.sleep(POLL_SECONDS)
        try:
            while (slot := next(filter(self._lock_file.try_lock, self._free_slots), None)) is None:
                await asyncio.sleep(POLL_SECONDS)
        finally:
            self._lock_file.unlock(self._turnstile)
        self._free_slots.remove(slot)
        return slot

    def _free(self, slot: int) -> None:
        self._lock_file.unlock(slot)
        self._free_slots.add(slot)
        self._vacancies.release()
