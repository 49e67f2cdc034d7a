"""A safe and polite client for URLs that come from strangers' pages."""

import asyncio
import resource
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

from yarl import URL

from tsuzuri.config.network import Network
from tsuzuri.core import urls
from tsuzuri.core.captures import header_map
from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.net import outcomes, politeness, robots
from tsuzuri.net.content import Kind
from tsuzuri.net.host_locks import LockFolder
from tsuzuri.net.hosts import Host
from tsuzuri.net.opt_outs import opts_out
from tsuzuri.net.transport import Reply, Transport

REDIRECTS = frozenset({301, 302, 303, 307, 308})
ROBOTS_REDIRECTS = 5
ROBOTS_HEADERS = {"Accept": "text/plain, */*;q=0.5", "Accept-Encoding": "gzip"}
ROBOTS_KEPT_SECONDS = 24 * 3600
ROBOTS_FAILURE_KEPT_SECONDS = 300
HOSTS_REMEMBERED = 1024
MAX_URL_LENGTH = 8000


@dataclass(slots=True)
class Result:
    url: str
    """As it was asked for."""
    outcome: str
    """A name from `outcomes.DESCRIPTIONS`. The other fields are set only when it is "ok"."""
    body: bytes = b""
    content_type: str | None = None
    """The whole header, with its charset."""
    final_url: str | None = None
    private: bool = False
    """Whether a private address may have had a part in it."""


@dataclass
class _Robots:
    """What is known of one origin's robots.txt: its rules, or the outcome that kept us from reading it."""

    verdict: robots.Rules | str = "robots_unreachable"
    expiry: float = float("-inf")
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)


class _Site(Host):
    @cached_property
    def origins(self) -> dict[tuple[str, str], _Robots]:
        return defaultdict(_Robots)


class Client:
    def __init__(self, network: Network, kind: Kind, locks: LockFolder) -> None:
        self.network = network
        self.transport = Transport(network)
        self._kind = kind
        self._locks = locks
        # One Host for each name as long as any request holds it; memory is bounded by forgetting idle ones.
        self._sites: WeakValueDictionary[str, _Site] = WeakValueDictionary()
        self._recent_site = lru_cache(HOSTS_REMEMBERED)(self._site)

    def host(self, name: str) -> _Site:
        return self._recent_site(name.strip("[]").rstrip("."))

    async def fetch(self, url: str) -> Result:
        """One attempt. The scheduler decides when to make another."""
        try:
            with blamed_on(url):
                return await self._attempt(url, _parse(urls.normalise(url)))
        except ItemError as error:
            return Result(url, error.reason)

    async def is_alive(self, url: str) -> bool:
        """Whether the URL's server answers right now, judged by a new request for its robots.txt."""
        self.transport.resolver.forget()
        try:
            with blamed_on(url):
                await self._read_robots(_parse(url))
        except ItemError:
            return False
        return True

    def _site(self, name: str) -> _Site:
        return self._sites.setdefault(name, _Site(name, self.network, self._locks))

    async def _permit(self, url: URL) -> None:
        """Raise ItemError unless the address and robots.txt allow the URL."""
        site = self.host(url.raw_host or "")
        known = site.origins[url.scheme, url.raw_authority]
        asked = time.monotonic()
        async with known.reading:
            if asked >= known.expiry:
                seconds: float = ROBOTS_FAILURE_KEPT_SECONDS
                try:
                    with blamed_on(f"{url.origin()}/robots.txt"):
                        known.verdict, seconds = await self._read_robots(url), ROBOTS_KEPT_SECONDS
                    site.crawl_delay = max(site.crawl_delay, known.verdict.crawl_delay)
                except ItemError as error:
                    if not isinstance(known.verdict, robots.Rules):
                        known.verdict = error.reason
                        if error.reason in outcomes.TRANSIENT:
                            seconds = self.network.backoff_seconds
                known.expiry = time.monotonic() + seconds
        if isinstance(known.verdict, str):
            raise ItemError(known.verdict)
        known.verdict.check(str(url))

    async def _attempt(self, url: str, target: URL) -> Result:
        seconds, private = self.network.timeout_seconds, False
        for _ in range(self.network.max_redirects + 1):
            await self._permit(target)
            reply = await self._get(target, self._kind.headers, self.network.max_bytes, seconds)
            private |= reply.private
            if not _redirects(reply):
                self._judge(reply)
                return Result(url, outcomes.OK, reply.body, reply.headers.get("Content-Type"), str(target), private)
            seconds -= reply.seconds
            target = _follow(target, reply)
        raise ItemError("too_many_redirects")

    def _judge(self, reply: Reply) -> None:
        if reply.status != 200:
            raise ItemError(outcomes.of_status(reply.status))
        if opts_out(header_map(reply.headers.items()), is_image=self._kind.is_image):
            raise ItemError("opted_out")
        outcome = "too_large" if reply.too_large else self._kind.judge(reply.body)
        if outcome != outcomes.OK:
            raise ItemError(outcome)

    async def _read_robots(self, url: URL) -> robots.Rules:
        """As RFC 9309 says: a file that is not there allows everything, and one that cannot be read allows nothing."""
        target, seconds = url.with_path("/robots.txt"), self.network.timeout_seconds
        for _ in range(ROBOTS_REDIRECTS + 1):
            reply = await self._get(target, ROBOTS_HEADERS, robots.MAX_BYTES, seconds, cut=True)
            if outcomes.of_status(reply.status) in outcomes.TRANSIENT:
                raise ItemError("robots_unreachable")
            if not _redirects(reply):
                whole_lines = reply.body[: robots.MAX_BYTES].rpartition(b"\n")[0] if reply.too_large else reply.body
                return robots.Rules(whole_lines, self._kind.agents)
            seconds -= reply.seconds
            target = _follow(target, reply)
        return robots.Rules(b"")

    async def _get(self, url: URL, headers: dict[str, str], max_bytes: int, seconds: float, cut: bool = False) -> Reply:
        host = self.host(url.raw_host or "")
        async with host.turn():
            reply = await self.transport.get(url, headers, max_bytes, seconds, cut)
        host.note_response(reply.status, reply.headers.get("Retry-After"))
        return reply


def _parse(normal_url: str | None) -> URL:
    """A normalised URL as it is requested: byte for byte, but without a user name or password."""
    with suppress(ValueError):
        if normal_url and len(normal_url) <= MAX_URL_LENGTH:
            url = URL(normal_url, encoded=True)
            return url.with_user(None) if "@" in url.raw_authority else url
    raise ItemError("invalid_url")


def _redirects(reply: Reply) -> bool:
    return reply.status in REDIRECTS and "Location" in reply.headers


def _follow(url: URL, reply: Reply) -> URL:
    # Old Japanese servers put raw Shift_JIS in Location, and want the same bytes back.
    raw = reply.headers["Location"].encode("utf-8", "surrogateescape")
    try:
        location = raw.decode()
    except UnicodeDecodeError:
        location = "".join(chr(byte) if byte < 0x80 else f"%{byte:02X}" for byte in raw)
    return _parse(urls.resolve(str(url), location))


def raise_file_limit() -> None:
    """The usual 1,024 open files are too few for the sockets and packs of a job."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 10_240 if hard < 0 else min(hard, 65_536)), hard))


@asynccontextmanager
async def open_client(network: Network, kind: Kind, lock_folder: Path) -> AsyncIterator[Client]:
    """Processes with the same `lock_folder` share each host's limits."""
    politeness.require_network(network, "fetching from the web")
    raise_file_limit()
    with closing(LockFolder(lock_folder)) as locks:
        client = Client(network, kind, locks)
        try:
            yield client
        finally:
            await client.transport.close()
