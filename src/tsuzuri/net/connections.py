"""The limit on a job's requests at once. It bounds traffic and memory, so a silent request does not count."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

SILENCE_SECONDS = 1.0
SMALL_BODY_BYTES = 1 << 18
"""A request that holds more than this counts even while it is silent."""


class Connection:
    """One request's place among the others, which it gives up while its server says nothing."""

    def __init__(self, free: asyncio.Semaphore) -> None:
        self._free = free
        self._watch: asyncio.TimerHandle | None = None
        self._bytes = 0

    async def take(self) -> None:
        await self._free.acquire()
        self._watch_for_silence()

    def give_up(self) -> None:
        if self._watch:
            self._watch.cancel()
            self._watch = None
            self._free.release()

    async def heard(self, body_bytes: int, deadline: asyncio.Timeout) -> None:
        """Waiting for a place again is not the server's fault, and does not count against its time."""
        self._bytes = body_bytes
        if not self._watch and (end := deadline.when()) is not None:
            clock = asyncio.get_running_loop().time
            left = end - clock()
            deadline.reschedule(None)
            await self.take()
            deadline.reschedule(clock() + left)

    def _watch_for_silence(self) -> None:
        self._watch = asyncio.get_running_loop().call_later(SILENCE_SECONDS, self._check, self._bytes)

    def _check(self, bytes_before: int) -> None:
        if self._bytes == bytes_before <= SMALL_BODY_BYTES:
            self.give_up()
        else:
            self._watch_for_silence()


class Connections:
    def __init__(self, count: int) -> None:
        self._free = asyncio.Semaphore(count)

    async def until_one_is_free(self) -> None:
        async with self._free:
            pass

    @asynccontextmanager
    async def one(self) -> AsyncIterator[Connection]:
        connection = Connection(self._free)
        await connection.take()
        try:
            yield connection
        finally:
            connection.give_up()
