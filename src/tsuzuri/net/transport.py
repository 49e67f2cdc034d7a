"""One HTTP request to a stranger's server: no private address, no cookies, no credentials, bounded size and time."""

import asyncio
import errno
import socket
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.http_exceptions import ContentEncodingError
from multidict import CIMultiDictProxy
from yarl import URL

from tsuzuri.config.network import Network
from tsuzuri.core.errors import ItemError, TsuzuriError
from tsuzuri.net import addresses, politeness
from tsuzuri.net.connections import Connections

DNS_CACHE_SECONDS = 300
DNS_CACHE_HOSTS = 4096
OUR_OWN_FAULTS = frozenset({errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM})


@dataclass(slots=True)
class Reply:
    status: int
    headers: CIMultiDictProxy[str]
    body: bytes
    """Read only for status 200, and no further than one chunk past the limit."""
    too_large: bool
    seconds: float
    private: bool


class Route(NamedTuple):
    proxy: URL | None
    private: bool


class Resolver(AbstractResolver):
    """Connections go to the very addresses that were checked, so a name cannot change its answer in between."""

    def __init__(self, network: Network) -> None:
        self._allow_private = network.allow_private_addresses
        # Many, so that dead name servers delay no other look-up.
        self._threads = ThreadPoolExecutor(4 * network.connections)
        self._known: dict[str, tuple[float, list[str], bool]] = {}

    def forget(self) -> None:
        self._known.clear()

    async def check(self, host: str) -> tuple[list[str], bool]:
        """The host's addresses, and whether any is private. Raises ItemError if they may not be used."""
        expiry, found, private = self._known.get(host, (0.0, [], False))
        if time.monotonic() >= expiry:
            found = await asyncio.get_running_loop().run_in_executor(self._threads, addresses.look_up, host)
            if not found:
                raise ItemError("dns_error")
            private = not all(map(addresses.is_public, found))
            if len(self._known) >= DNS_CACHE_HOSTS:
                self.forget()
            self._known[host] = time.monotonic() + DNS_CACHE_SECONDS, found, private
        if private and not self._allow_private:
            raise ItemError("private_address")
        return found, private

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        found, _ = await self.check(host)
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address in found
        ]

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


class Transport:
    def __init__(self, network: Network) -> None:
        self.resolver = Resolver(network)
        self._network = network
        self.connections = Connections(network.connections)
        self._direct = _session(network, self.resolver)
        # The proxy itself is the user's choice, and is usually private.
        self._proxied = _session(network, None)
        self._proxy_for = lru_cache(DNS_CACHE_HOSTS)(_proxy_for)

    async def close(self) -> None:
        await self._direct.close()
        await self._proxied.close()
        await self.resolver.close()

    async def _route(self, url: URL) -> Route:
        """Every request passes this check: the connector resolves neither IP addresses nor names for a proxy."""
        proxy = self._proxy_for(url.scheme, url.raw_authority)
        if proxy and self._network.allow_private_addresses:
            # Behind a proxy, this machine may be unable to resolve names at all.
            return Route(proxy, private=True)
        _, private = await self.resolver.check(url.raw_host or "")
        return Route(proxy, private)

    async def get(self, url: URL, headers: dict[str, str], max_bytes: int, seconds: float, cut: bool = False) -> Reply:
        """Raises ItemError if there is no answer. With `cut`, the start of a body that is too large is still read."""
        proxy, private = await self._route(url)
        session = self._proxied if proxy else self._direct
        try:
            async with (
                self.connections.one() as connection,
                asyncio.timeout(seconds) as deadline,
                session.get(url, headers=headers, proxy=proxy, allow_redirects=False) as response,
            ):
                chunks, size = [], 0
                too_large = not cut and (response.content_length or 0) > max_bytes
                # aiohttp inflates only as much as is read, so this bounds a decompression bomb too.
                while response.status == 200 and not too_large and (chunk := await response.content.readany()):
                    chunks.append(chunk)
                    size += len(chunk)
                    too_large = size > max_bytes
                    await connection.heard(size, deadline)
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError) as error:
            raise _named(error) from None
        if proxy and response.status == 407:
            raise _proxy_refusal()
        took = seconds - ((deadline.when() or 0.0) - asyncio.get_running_loop().time())
        return Reply(response.status, response.headers, b"".join(chunks), too_large, took, private)


def _session(network: Network, resolver: Resolver | None) -> aiohttp.ClientSession:
    # trust_env stays off: it would send the user's .netrc passwords to any host that a page names.
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(resolver=resolver, limit=0, keepalive_timeout=4),
        headers={"User-Agent": politeness.user_agent(network)},
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=None),
        max_field_size=1 << 16,
    )


def _proxy_for(scheme: str, authority: str) -> URL | None:
    proxy = urllib.request.getproxies().get(scheme)
    if not proxy or urllib.request.proxy_bypass(authority):
        return None
    try:
        url = URL(proxy if "://" in proxy else f"http://{proxy}")
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.raw_host:
        raise TsuzuriError(f"The variable {scheme}_proxy must be an http(s) URL such as http://proxy.example:8080.")
    return url


def _proxy_refusal() -> TsuzuriError:
    return TsuzuriError("The proxy wants a user name and password (HTTP 407). Put them in http_proxy and https_proxy.")


def _named(error: Exception) -> Exception:
    if isinstance(error, aiohttp.ClientHttpProxyError) and error.status == 407:
        return _proxy_refusal()
    if isinstance(error, TimeoutError):
        return ItemError("timeout")
    if isinstance(error, aiohttp.ClientSSLError):
        return ItemError("tls_error")
    if isinstance(error, OSError) and error.errno in OUR_OWN_FAULTS:
        return TsuzuriError(f"This machine cannot open a connection ({error.strerror}). Lower network.connections.")
    if isinstance(error, ContentEncodingError) or isinstance(error.__cause__, ContentEncodingError):
        return ItemError("bad_encoding")
    return ItemError("invalid_url" if isinstance(error, ValueError) else "connection_error")
