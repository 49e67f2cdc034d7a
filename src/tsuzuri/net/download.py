"""Downloads from URLs that the user configured: WARC files, path lists and models.

Such a URL may be private, and robots.txt does not apply. Only a redirect from a public host to a private one is held
to network.allow_private_addresses.
"""

import base64
import hashlib
import io
import re
import ssl
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import unquote_to_bytes

from ada_url import URL

from tsuzuri.core import urls
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.net import addresses, manners
from tsuzuri.net.manners import Network
from tsuzuri.storage.atomic import atomic_path

CHUNK_BYTES = 1 << 20
# Common Crawl answers 403 to too many requests.
PASSING_STATUSES = frozenset({403, 408, 429, 500, 502, 503, 504})
MAX_RETRY_AFTER_SECONDS = 3600


@contextmanager
def open_url(url: str, network: Network) -> Iterator[io.BufferedIOBase]:
    """Stream a file without storing it. The reader gives every byte in order, or raises TsuzuriError."""
    stream = _ResumingStream(url, network)
    with io.BufferedReader(stream, 1 << 16) as reader:
        try:
            yield reader
        finally:
            # A parser may take a failed read for the end of its input, or for damage.
            if stream.failure:
                raise stream.failure from None


def read_range(url: str, offset: int, length: int, network: Network) -> bytes:
    with closing(_ResumingStream(url, network, offset, offset + length)) as stream:
        return stream.readall()


def download(url: str, target: Path, network: Network, sha256: str | None = None) -> None:
    """`target` appears only when it is complete and has the checksum, if one is given."""
    digest = hashlib.sha256()
    with open_url(url, network) as reader, atomic_path(target) as partial:
        with partial.open("wb") as file:
            while chunk := reader.read(CHUNK_BYTES):
                digest.update(chunk)
                file.write(chunk)
        if sha256 and digest.hexdigest() != sha256.lower():
            raise TsuzuriError(
                f"{urls.without_secrets(url)} has the SHA-256 {digest.hexdigest()}, but {sha256} was expected. "
                "It was not kept. Check the URL, or name a local file."
            )


class _ResumingStream(io.RawIOBase):
    """The bytes from `start` to `stop` of a remote file, over as many connections as it takes."""

    _response: HTTPResponse | None = None

    def __init__(self, url: str, network: Network, start: int = 0, stop: int | None = None) -> None:
        self.failure: TsuzuriError | None = None
        self._name = urls.without_secrets(url)
        manners.require_network(network, self._name)
        normal = urls.normalise(url)
        if normal is None:
            raise TsuzuriError("A URL in the config is not a valid http(s) URL. In a password, write / as %2F.")
        self._url = URL(normal)
        self._credentials = unquote_to_bytes(f"{self._url.username}:{self._url.password}")
        self._url.username = self._url.password = ""
        self._network = network
        self._opener = urllib.request.build_opener(_Redirects(network))
        self._position, self._stop = start, stop
        self._size: int | None = None
        self._validator: str | None = None
        self._answered = False
        self._unframed_end: int | None = None

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def close(self) -> None:
        self._disconnect()
        super().close()

    def readinto(self, buffer: Any) -> int:
        failures = 0
        while self.failure is None:
            try:
                return self._read(memoryview(buffer))
            except (OSError, HTTPException) as error:
                failures += 1
                self._disconnect()
                self._wait_or_give_up(error, failures)
            except TsuzuriError as error:
                self.failure = TsuzuriError(f"{self._name}: {error}")
        raise self.failure

    def _read(self, buffer: memoryview) -> int:
        while self._position != (self._size if self._stop is None else self._stop):
            self._response = self._response or self._connect()
            if self._response is None:
                break
            count = self._response.readinto(buffer if self._stop is None else buffer[: self._stop - self._position])
            self._position += count
            if count:
                return count
            if self._size is not None and self._position < self._size:
                raise ConnectionError(f"the connection ended at byte {self._position:,} of {self._size:,}")
            # Without a length or chunks, a broken connection looks like the end. Only asking again tells them apart.
            if self._size is not None or self._response.chunked or self._unframed_end == self._position:
                break
            self._unframed_end = self._position
            self._disconnect()
        if self._stop is None:
            self._size = self._position
        elif self._position < self._stop:
            raise TsuzuriError(f"the file ends before byte {self._stop:,}.")
        return 0

    def _connect(self) -> HTTPResponse | None:
        """A response that goes on from the current position, or None if the file ends before it."""
        request = urllib.request.Request(self._url.href, headers={"User-Agent": manners.user_agent(self._network)})
        if self._credentials != b":":
            request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(self._credentials).decode()}")
        if self._position or self._stop:
            request.add_header("Range", f"bytes={self._position}-{self._stop - 1 if self._stop else ''}")
            if self._validator and not self._validator.startswith("W/"):
                request.add_header("If-Range", self._validator)
        try:
            response = self._response = self._opener.open(request, timeout=self._network["timeout_seconds"])
        except HTTPError as error:
            error.close()
            if error.code == 416 and self._size is None and request.has_header("Range"):
                return None
            raise
        first = self._check_identity(response)
        # A server that ignores Range sends everything again.
        while first < self._position:
            skipped = len(response.read(min(CHUNK_BYTES, self._position - first)))
            if not skipped:
                raise ConnectionError(f"the connection ended at byte {first:,}")
            first += skipped
        return self._response

    def _check_identity(self, response: HTTPResponse) -> int:
        """Make sure that this is still the same file, and return the offset at which the response starts."""
        first, size = 0, response.length
        if response.status == 206:
            span = re.fullmatch(r"bytes (\d+)-\d+/(\d+|\*)", response.headers.get("Content-Range", "").strip())
            if not span or int(span[1]) > self._position:
                raise TsuzuriError("the server sent another range than was asked for.")
            first, size = int(span[1]), None if span[2] == "*" else int(span[2])
        elif response.status != 200:
            raise TsuzuriError(f"the server answered HTTP {response.status}.")
        validator = response.headers.get("ETag") or response.headers.get("Last-Modified")
        for was, now in ((self._size, size), (self._validator, validator)):
            if None not in (was, now) and was != now:
                raise TsuzuriError("the file changed on the server while it was being read. Run again.")
        self._size = self._size if size is None else size
        self._validator = self._validator or validator
        self._answered = True
        return first

    def _disconnect(self) -> None:
        if self._response is not None:
            self._response.close()
            self._response = None

    def _wait_or_give_up(self, error: Exception, failures: int) -> None:
        wait, attempts = manners.backoff(self._network, failures), self._network["archive_attempts"]
        if isinstance(error, HTTPError):
            cause = f"HTTP {error.code}"
            wait = max(wait, manners.retry_after(error.headers.get("Retry-After")))
            if wait > MAX_RETRY_AFTER_SECONDS:
                cause += f", with a request to wait {wait:,.0f} s"
            if error.code not in PASSING_STATUSES or wait > MAX_RETRY_AFTER_SECONDS:
                attempts = 1
        else:
            reason = getattr(error, "reason", error)
            cause = str(reason) if isinstance(reason, OSError | str) else type(error).__name__
            if isinstance(reason, ssl.SSLCertVerificationError):
                attempts = 1
            elif not self._answered:
                # More likely a wrong address than a busy server.
                attempts = min(attempts, self._network["attempts"])
        if failures >= attempts:
            advice = "Check the URL." if attempts == 1 else f"It failed {failures} times in a row; run again later."
            self.failure = TsuzuriError(f"{self._name} could not be downloaded ({cause}). {advice}")
        else:
            print(f"{self._name}: {cause}; trying again in {wait:.1f} s", file=sys.stderr, flush=True)
            time.sleep(wait)


class _Redirects(urllib.request.HTTPRedirectHandler):
    def __init__(self, network: Network) -> None:
        self._network = network

    def redirect_request(
        self, req: urllib.request.Request, fp: Any, code: int, msg: str, headers: Any, newurl: str
    ) -> urllib.request.Request | None:
        fp.close()
        target = urls.normalise(newurl)
        if target is None or URL(target).username:
            raise TsuzuriError("it redirects to something that is not a plain http(s) URL.")
        if not self._network["allow_private_addresses"] and _is_private(target) and not _is_private(req.full_url):
            raise TsuzuriError("it redirects to a private address. If that is right, name that address instead.")
        request = super().redirect_request(req, fp, code, msg, headers, target)
        authorization = req.get_header("Authorization")
        if request and authorization and URL(target).origin == URL(req.full_url).origin:
            request.add_unredirected_header("Authorization", authorization)
        return request


def _is_private(url: str) -> bool:
    return not all(map(addresses.is_public, addresses.look_up(urls.host_of(url))))
