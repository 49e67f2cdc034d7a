"""The pace of requests to one host, kept across all the jobs of a run.

A host's URLs lie in one bucket, but any job can be redirected to it. So each request holds one of the host's slots,
which are byte-range locks on a file that all jobs share, and keeps it long enough to stay within the rate. The system
frees the locks of a job that dies.
"""

import asyncio
import fcntl
import hashlib
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import IO

from tsuzuri.config.network import Network
from tsuzuri.core.errors import ItemError, TsuzuriError
from tsuzuri.net import manners

POLL_SECONDS = 0.02
MAX_TICK_SECONDS = 0.1
FAILURES_TO_GIVE_UP = 20
ANSWERS_FOR_ANOTHER_CHANCE = 100
MAX_TOTAL_CRAWL_DELAY_SECONDS = 3600
LONGEST_PAUSES_IN_A_ROW = 5


class Host:
    def __init__(self, name: str, network: Network, lock_file: IO[bytes]) -> None:
        self.crawl_delay = 0.0
        self._network = network
        self._lock_file = lock_file
        self._turnstile = int.from_bytes(hashlib.blake2b(name.encode(), digest_size=6).digest()) << 8
        self._free_slots = {self._turnstile + 1 + number for number in range(network.host_connections)}
        self._vacancies = asyncio.Semaphore(network.host_connections)
        self._line = asyncio.Lock()
        self._last_start = float("-inf")
        self._paused_until = self._fruitless_pauses = 0.0
        self._total_crawl_delay = 0.0
        self._answers = self._failures_in_a_row = 0

    @property
    def given_up(self) -> bool:
        return self._failures_in_a_row >= FAILURES_TO_GIVE_UP

    def heed(self, status: int, retry_after: str | None) -> None:
        """A 429 or a Retry-After is the host's word for all of its URLs, not only for one."""
        if status not in (429, 503):
            self._fruitless_pauses = 0.0
            return
        least = min(manners.backoff(self._network, 1), self._network.max_wait_seconds) if status == 429 else 0
        self._pause(max(least, manners.retry_after(retry_after)))

    def note(self, answered: bool) -> None:
        """Count the end of one URL. A host that had worked well is given a rest before it is given up."""
        self._answers += answered
        self._failures_in_a_row = 0 if answered else self._failures_in_a_row + 1
        if self.given_up and self._answers >= ANSWERS_FOR_ANOTHER_CHANCE:
            self._answers = self._failures_in_a_row = 0
            self._pause(self._network.max_wait_seconds)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait until a request may start. Raises ItemError if the host asks for too long a wait."""
        async with self._line:
            self._refuse_long_wait()
            await self._vacancies.acquire()
            try:
                while (wait := max(self._paused_until, self._last_start + self._interval) - time.monotonic()) > 0:
                    self._refuse_long_wait()
                    await asyncio.sleep(self._to_next_tick(wait))
                slot = await self._take_slot()
            except BaseException:
                self._vacancies.release()
                raise
            self._last_start = time.monotonic()
            self._total_crawl_delay += self.crawl_delay
        until = self._last_start + self._interval * self._network.host_connections
        try:
            yield
        finally:
            if (rest := until - time.monotonic()) > 0:
                asyncio.get_running_loop().call_later(self._to_next_tick(rest), self._free, slot)
            else:
                self._free(slot)

    def _pause(self, seconds: float) -> None:
        now = time.monotonic()
        self._fruitless_pauses += max(0.0, now + seconds - max(now, self._paused_until))
        self._paused_until = max(self._paused_until, now + seconds)

    @property
    def _interval(self) -> float:
        own_interval: float = 1 / self._network.host_requests_per_second
        return max(own_interval, self.crawl_delay)

    def _to_next_tick(self, seconds: float) -> float:
        """Waits end on a grid that all hosts share, since waking once for several requests saves CPU time."""
        tick: float = min(MAX_TICK_SECONDS, self._interval / 8)
        return seconds + -(time.monotonic() + seconds) % tick

    def _refuse_long_wait(self) -> None:
        patience, pause = self._network.max_wait_seconds, self._paused_until - time.monotonic()
        slowed = self.crawl_delay * self._network.host_requests_per_second > 1
        if (
            max(pause, self.crawl_delay) > patience
            or (pause > 0 and self._fruitless_pauses > LONGEST_PAUSES_IN_A_ROW * patience)
            or (slowed and self._total_crawl_delay > MAX_TOTAL_CRAWL_DELAY_SECONDS)
        ):
            raise ItemError("rate_limited")

    async def _take_slot(self) -> int:
        # Whoever waits for a slot holds the turnstile, so that a busy job cannot take back each one that it frees.
        while not self._try_lock(self._turnstile):
            await asyncio.sleep(POLL_SECONDS)
        try:
            while (slot := next(filter(self._try_lock, self._free_slots), None)) is None:
                await asyncio.sleep(POLL_SECONDS)
        finally:
            fcntl.lockf(self._lock_file, fcntl.LOCK_UN, 1, self._turnstile)
        self._free_slots.remove(slot)
        return slot

    def _try_lock(self, offset: int) -> bool:
        try:
            fcntl.lockf(self._lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, offset)
        except (BlockingIOError, PermissionError):
            return False
        except OSError as error:
            raise TsuzuriError(f"{self._lock_file.name} cannot be locked ({error.strerror}).") from None
        return True

    def _free(self, slot: int) -> None:
        if not self._lock_file.closed:
            fcntl.lockf(self._lock_file, fcntl.LOCK_UN, 1, slot)
        self._free_slots.add(slot)
        self._vacancies.release()
