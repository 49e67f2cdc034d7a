"""Which of a run's jobs may send requests to a host.

A host's URLs lie in one job, but any job can be redirected to it. So a job locks a host for as long as it has requests
for it, and hands it over when another job is waiting. The system frees the locks of a job that dies.
"""

import asyncio
import hashlib
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from tsuzuri.core import partitions
from tsuzuri.storage.locks import LockFile

POLL_SECONDS = 0.05
TURN_SECONDS = 2.0
"""How long a job keeps a host before it looks whether another is waiting."""


class LockFolder:
    """A lock file for each partition of hosts, so that jobs seldom share one.

    A lock on a cluster's file system is a round trip, so a thread makes the calls. As there is one, they stay in order.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[int, LockFile] = {}
        self._thread = ThreadPoolExecutor(1)

    async def try_lock(self, host: str, slot: int) -> bool:
        return await asyncio.wrap_future(self._thread.submit(lambda: self._file(host).try_lock(slot)))

    def unlock(self, host: str, slot: int) -> None:
        with suppress(RuntimeError):  # Once closed, all is unlocked.
            self._thread.submit(lambda: self._file(host).unlock(slot))

    def close(self) -> None:
        self._thread.shutdown()
        for file in self._files.values():
            file.close()

    def _file(self, host: str) -> LockFile:
        if (partition := partitions.of_host(host)) not in self._files:
            self._files[partition] = LockFile(self._folder / f"{partition:03}.lock")
        return self._files[partition]


class HostLock:
    """Two slots in the host's lock file: one for the job that has the host, and one for the job that is next."""

    def __init__(self, host: str, folder: LockFolder) -> None:
        self._host, self._folder = host, folder
        self._holder = 2 * int.from_bytes(hashlib.blake2b(host.encode(), digest_size=6).digest())
        self._next = self._holder + 1
        self._is_held = False
        self._turn_ends = time.monotonic() + TURN_SECONDS

    async def acquire(self, behind_others: bool = False) -> None:
        if not self._is_held and (behind_others or not await self._folder.try_lock(self._host, self._holder)):
            await self._wait_for(self._next)
            try:
                await self._wait_for(self._holder)
            finally:
                self._folder.unlock(self._host, self._next)
            self._turn_ends = time.monotonic() + TURN_SECONDS
        self._is_held = True

    def release(self) -> None:
        if self._is_held:
            self._is_held = False
            self._folder.unlock(self._host, self._holder)

    async def is_anothers_turn(self) -> bool:
        if time.monotonic() < self._turn_ends:
            return False
        self._turn_ends = time.monotonic() + TURN_SECONDS
        if nobody_waits := await self._folder.try_lock(self._host, self._next):
            self._folder.unlock(self._host, self._next)
        return not nobody_waits

    async def _wait_for(self, slot: int) -> None:
        while not await self._folder.try_lock(self._host, slot):
            await asyncio.sleep(POLL_SECONDS)
