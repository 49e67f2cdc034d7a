"""A server on loopback through which another program gets its URLs, so that all of our client's rules hold for it.

A proxy would not do: inside https it sees neither the URL of a redirect nor the headers that opt out.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from aiohttp import web

NOT_DELIVERED = 502


@asynccontextmanager
async def open_gateway(get: Callable[[int], Awaitable[bytes]]) -> AsyncIterator[str]:
    """Yields a URL to which a number is added. `get` gives that number's bytes, or none.

    The URL's secret path keeps other users of the machine out. An exception of `get` is raised at the end.
    """
    prefix = f"/{secrets.token_hex(16)}/"
    errors: list[Exception] = []

    async def answer(request: web.BaseRequest) -> web.Response:
        body = b""
        if request.path.startswith(prefix) and not errors:
            try:
                body = await get(int(request.path.removeprefix(prefix)))
            except Exception as error:
                errors.append(error)
        return web.Response(body=body, status=200 if body else NOT_DELIVERED)

    async with await asyncio.get_running_loop().create_server(
        web.Server(answer), "127.0.0.1", 0, backlog=1024
    ) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}{prefix}"
    if errors:
        raise errors[0]
