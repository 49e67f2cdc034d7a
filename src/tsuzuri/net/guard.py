"""A proxy on loopback that holds another program's requests, redirects included, to our client's rules.

It checks the address, keeps the host's pace, and cuts a connection at the limits of size and time. Inside https it sees
no URL, so robots.txt is checked for plain http alone.
"""

import asyncio
import base64
import secrets
import socket
import struct
from asyncio import StreamReader, StreamWriter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import aiohttp

from tsuzuri.core import urls
from tsuzuri.core.errors import ItemError
from tsuzuri.net.client import Client, parse

REFUSAL = "599 tsuzuri:"
"""The status line of a refusal is this, and then the outcome."""
OVERHEAD_BYTES = 1 << 17
OVERHEAD_SHARE = 0.05


@asynccontextmanager
async def guard_proxy(client: Client) -> AsyncIterator[str]:
    """Yields the proxy's URL. Its password keeps other users of the machine out."""
    password = secrets.token_hex(16)
    credentials = base64.b64encode(f"tsuzuri:{password}".encode())

    async def serve(reader: StreamReader, writer: StreamWriter) -> None:
        try:
            with suppress(OSError, ValueError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
                head = await reader.readuntil(b"\r\n\r\n")
                if credentials in head:
                    await _relay(client, head, reader, writer)
        except ItemError as error:
            writer.write(f"HTTP/1.1 {REFUSAL}{error.reason}\r\nContent-Length: 0\r\n\r\n".encode())
        finally:
            writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0, backlog=1024) as server:
        yield f"http://tsuzuri:{password}@127.0.0.1:{server.sockets[0].getsockname()[1]}"


async def _relay(client: Client, head: bytes, reader: StreamReader, writer: StreamWriter) -> None:
    request, *headers = head.decode("latin-1").removesuffix("\r\n\r\n").split("\r\n")
    method, target, version = request.split(" ")
    tunnel = method == "CONNECT"
    url = parse(urls.normalise(f"https://{target}" if tunnel else target))
    if client.host(url).given_up:
        raise ItemError("host_gave_up")
    if not tunnel:
        await client.permit(url)
    proxy, addresses, _ = await client.transport.route(url)

    headers = [header for header in headers if not header.lower().startswith("proxy-")]
    if proxy and proxy.user:
        headers.append(f"Proxy-Authorization: {aiohttp.encode_basic_auth(proxy.user, proxy.password or '')}")
    checked = (f"{url.host_subcomponent}:{url.port}" if tunnel else str(url)) if proxy else url.raw_path_qs
    onward = "\r\n".join([f"{method} {checked} {version}", *headers, "", ""]).encode("latin-1")

    async with client.host(url).turn():
        deadline = asyncio.get_running_loop().time() + client.network.timeout_seconds
        if proxy:
            from_server, to_server = await _connect([proxy.host or ""], proxy.port, proxy.scheme == "https", deadline)
        else:
            from_server, to_server = await _connect(addresses, url.port, False, deadline)
        if tunnel and not proxy:
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            to_server.write(onward)
        limit = int(client.network.max_bytes * (1 + OVERHEAD_SHARE)) + OVERHEAD_BYTES
        copies = [asyncio.create_task(_copy(*ends, limit)) for ends in ((from_server, writer), (reader, to_server))]
        try:
            seconds = deadline - asyncio.get_running_loop().time()
            ended, _ = await asyncio.wait(copies, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            if not ended or not all(copy.result() for copy in ended):
                _reset(writer)
        finally:
            to_server.close()
            for copy in copies:
                copy.cancel()


async def _connect(
    addresses: list[str], port: int | None, tls: bool, deadline: float
) -> tuple[StreamReader, StreamWriter]:
    try:
        async with asyncio.timeout_at(deadline):
            for address in addresses:
                with suppress(OSError):
                    return await asyncio.open_connection(address, port, ssl=tls or None)
    except TimeoutError:
        raise ItemError("timeout") from None
    raise ItemError("connection_error")


async def _copy(source: StreamReader, sink: StreamWriter, limit: int) -> bool:
    """Whether it ended without an error. What is cut at the limit is longer than max_bytes, and is judged by that."""
    try:
        while limit > 0 and (chunk := await source.read(1 << 16)):
            limit -= len(chunk)
            sink.write(chunk)
            await sink.drain()
    except OSError:
        return False
    return True


def _reset(writer: StreamWriter) -> None:
    """An orderly close would let half of a body without a length pass for the whole."""
    writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    writer.transport.abort()
