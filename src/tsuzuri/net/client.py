"""A safe and polite client for URLs that come from strangers' pages."""

import asyncio
import resource
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import IO, TypeVar
from weakref import WeakValueDictionary

from yarl import URL

from tsuzuri.config.network import Network
from tsuzuri.core import urls
from tsuzuri.core.errors import ItemError
from tsuzuri.net import manners, outcomes, robots
from tsuzuri.net.content import IMAGES, Kind
from tsuzuri.net.hosts import Host
from tsuzuri.net.opt_outs import opts_out
from tsuzuri.net.transport import Reply, Transport

T = TypeVar("T")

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
    def __init__(self, network: Network, kind: Kind, lock_file: IO[bytes]) -> None:
        self.network = network
        self.transport = Transport(network)
        self._kind = kind
        self._lock_file = lock_file
        # One Host for each name as long as any request holds it; memory is bounded by forgetting idle ones.
        self._sites: WeakValueDictionary[str, _Site] = WeakValueDictionary()
        self._recent_site = lru_cache(HOSTS_REMEMBERED)(self._site)

    def host(self, url: URL) -> _Site:
        return self._recent_site((url.raw_host or "").rstrip("."))

    async def fetch(self, url: str) -> Result:
        try:
            target = parse(urls.normalise(url))
            host = self.host(target)
            if host.given_up:
                raise ItemError("host_gave_up")
            await self.permit(target)
        except ItemError as error:
            return Result(url, error.reason)
        try:
            result = await self._with_retries(partial(self._attempt, url, target))
        except ItemError as error:
            result = Result(url, error.reason)
        host.note(answered=result.outcome not in outcomes.TRANSIENT)
        return result

    async def permit(self, url: URL) -> None:
        """Raise ItemError unless the address and robots.txt allow the URL."""
        site = self.host(url)
        known = site.origins[url.scheme, url.raw_authority]
        async with known.reading:
            if time.monotonic() >= known.expiry:
                try:
                    known.verdict = await self._with_retries(partial(self._read_robots, url))
                    known.expiry = time.monotonic() + ROBOTS_KEPT_SECONDS
                    site.crawl_delay = max(site.crawl_delay, known.verdict.crawl_delay)
                except ItemError as error:
                    known.verdict = known.verdict if isinstance(known.verdict, robots.Rules) else error.reason
                    known.expiry = time.monotonic() + ROBOTS_FAILURE_KEPT_SECONDS
        if isinstance(known.verdict, str):
            raise ItemError(known.verdict)
        known.verdict.check(str(url))

    async def is_alive(self, url: str) -> bool:
        """Whether the URL's server answers right now, judged by a new request for its robots.txt."""
        try:
            target = parse(url)
            if self.host(target).given_up:
                return False
            self.transport.resolver.forget()
            await self._with_retries(partial(self._read_robots, target))
        except ItemError:
            return False
        return True

    async def each(self, hosts: Iterator[Iterator[str]], handle: Callable[[str], Awaitable[None]]) -> None:
        """Handle every URL, with many hosts at a time and a few URLs of each. An exception stops them all."""

        async def drain(queue: Iterator[str]) -> None:
            for url in queue:
                await handle(url)
                # The URLs of a dead host end without any waiting, and would starve the others.
                await asyncio.sleep(0)

        async def take_hosts() -> None:
            for queue in hosts:
                firsts = [url for _, url in zip(range(self.network.host_connections), queue, strict=False)]
                await together(drain(chain([first], queue)) for first in firsts)

        # More hosts than connections, since each spends part of its time waiting for its turn.
        await together(take_hosts() for _ in range(2 * self.network.connections))

    def _site(self, name: str) -> _Site:
        return self._sites.setdefault(name, _Site(name, self.network, self._lock_file))

    async def _with_retries(self, attempt: Callable[[], Awaitable[T]]) -> T:
        for failures in range(1, self.network.attempts):
            try:
                return await attempt()
            except ItemError as error:
                if isinstance(error, _Settled) or error.reason not in outcomes.TRANSIENT:
                    raise
            await asyncio.sleep(manners.backoff(self.network, failures))
        return await attempt()

    async def _attempt(self, url: str, target: URL) -> Result:
        seconds, private = self.network.timeout_seconds, False
        for _ in range(self.network.max_redirects + 1):
            reply = await self._get(target, self._kind.headers, self.network.max_bytes, seconds)
            private |= reply.private
            if not _redirects(reply):
                self._judge(reply)
                return Result(url, outcomes.OK, reply.body, reply.headers.get("Content-Type"), str(target), private)
            seconds -= reply.seconds
            target = _follow(target, reply)
            try:
                await self.permit(target)
            except ItemError as error:
                raise _Settled(error.reason) from None
        raise ItemError("too_many_redirects")

    def _judge(self, reply: Reply) -> None:
        if reply.status != 200:
            raise ItemError(outcomes.of_status(reply.status))
        if opts_out(reply.headers, self._kind.opt_outs):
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
                return robots.Rules(whole_lines)
            seconds -= reply.seconds
            target = _follow(target, reply)
        return robots.Rules(b"")

    async def _get(self, url: URL, headers: dict[str, str], max_bytes: int, seconds: float, cut: bool = False) -> Reply:
        host = self.host(url)
        try:
            async with host.turn():
                reply = await self.transport.get(url, headers, max_bytes, seconds, cut)
        except ItemError as error:
            raise _Settled(error.reason) if error.reason == "rate_limited" else error from None
        host.heed(reply.status, reply.headers.get("Retry-After"))
        return reply


class _Settled(ItemError):
    """A failure that may pass, but not within another attempt now."""


def parse(normal_url: str | None) -> URL:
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
    return parse(urls.resolve(str(url), location))


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """As asyncio.gather, but the first exception also ends the rest."""
    tasks = [asyncio.ensure_future(item) for item in work]
    try:
        return await asyncio.gather(*tasks)
    except BaseException:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        raise


def raise_file_limit() -> None:
    """The usual 1,024 open files are too few for the sockets and packs of a job."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 10_240 if hard < 0 else min(hard, 65_536)), hard))


@asynccontextmanager
async def open_client(network: Network, kind: Kind = IMAGES, lock_path: Path | None = None) -> AsyncIterator[Client]:
    """Processes that name the same `lock_path` share each host's limits."""
    manners.require_network(network, "fetching from the web")
    raise_file_limit()
    with lock_path.open("ab") if lock_path else tempfile.TemporaryFile() as lock_file:
        client = Client(network, kind, lock_file)
        try:
            yield client
        finally:
            await client.transport.close()


def fetch_all(wanted: Iterable[str], network: Network, on_result: Callable[[Result], None], kind: Kind) -> None:
    """Call `on_result` once for each distinct URL, in the order in which they end.

    `kind` is `content.IMAGES` or `content.PAGES`. Time in `on_result` counts against the requests under way.
    """
    by_host = defaultdict(list)
    for url in dict.fromkeys(wanted):
        by_host[urls.host_of(url)].append(url)

    async def run() -> None:
        async with open_client(network, kind) as client:

            async def handle(url: str) -> None:
                on_result(await client.fetch(url))

            await client.each(map(iter, sorted(by_host.values(), key=len, reverse=True)), handle)

    asyncio.run(run())
