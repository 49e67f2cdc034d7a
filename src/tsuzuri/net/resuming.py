"""The bytes of a remote file, over as many connections and as much waiting as it takes."""

import base64
import io
import re
import ssl
import sys
import time
import urllib.request
from collections.abc import Callable
from http.client import HTTPException, HTTPMessage, HTTPResponse
from typing import IO, TYPE_CHECKING
from urllib.error import HTTPError
from urllib.parse import unquote_to_bytes

from ada_url import URL

from tsuzuri.config.network import Network
from tsuzuri.core import urls
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.net import addresses, politeness
from tsuzuri.net.failures import CERTIFICATE_ADVICE, BlockedError, DownloadError, MissingError, UnavailableError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK_BYTES = 1 << 20
BUSY_STATUSES = frozenset({429, 503})
PASSING_STATUSES = frozenset({408, 500, 502, 504})
MISSING_STATUSES = frozenset({401, 403, 404, 410})
"""S3 and its like answer 403 for a file that they do not have."""
FAULTS_IN_A_ROW = 10
"""A server that says that it is busy gets network.archive_attempts tries. Any other failure gets at most so many."""
MAX_RETRY_AFTER_SECONDS = 6 * 3600


class ResumingStream(io.RawIOBase):
    """The bytes from `start` to `stop`. `before_request` may wait, or raise a DownloadError."""

    _response: HTTPResponse | None = None

    def __init__(
        self, url: str, network: Network, start: int, stop: int | None, before_request: Callable[[], None]
    ) -> None:
        self.failure: DownloadError | None = None
        self._name = urls.without_secrets(url)
        politeness.require_network(network, self._name)
        normal = urls.normalise(url)
        if normal is None:
            raise TsuzuriError("A URL in the config is not a valid http(s) URL. In a password, write / as %2F.")
        self._url = URL(normal)
        self._credentials = unquote_to_bytes(f"{self._url.username}:{self._url.password}")
        self._url.username = self._url.password = ""
        self._network, self._before_request = network, before_request
        self._opener = urllib.request.build_opener(_Redirects(network))
        self._position, self._stop = start, stop
        self.size: int | None = None
        self._validator: str | None = None
        self._answered = False
        self._failures = self._faults = 0
        self._unframed_end: int | None = None

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def close(self) -> None:
        self._disconnect()
        super().close()

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if self.failure is None:
            try:
                return self._read_patiently(memoryview(buffer))
            except DownloadError as error:
                self.failure = type(error)(f"{self._name} could not be downloaded: {error}")
        raise self.failure

    def _read_patiently(self, buffer: memoryview) -> int:
        self._failures = self._faults = 0
        while True:
            try:
                return self._read(buffer)
            except (OSError, HTTPException) as error:
                self._disconnect()
                self._wait_or_give_up(error)

    def _read(self, buffer: memoryview) -> int:
        while self._position != (self.size if self._stop is None else self._stop):
            self._response = self._response or self._connect()
            if self._response is None:
                break
            count = self._response.readinto(buffer if self._stop is None else buffer[: self._stop - self._position])
            self._position += count
            if count:
                return count
            if self.size is not None and self._position < self.size:
                raise ConnectionError(f"the connection ended at byte {self._position:,} of {self.size:,}")
            # Without a length or chunks, a broken connection looks like the end. Only asking again tells them apart.
            if self.size is not None or self._response.chunked or self._unframed_end == self._position:
                break
            self._unframed_end = self._position
            self._disconnect()
        if self._stop is None:
            self.size = self._position
        elif self._position < self._stop:
            raise UnavailableError(f"the file ends before byte {self._stop:,}.")
        return 0

    def _connect(self) -> HTTPResponse | None:
        """A response that goes on from the current position, or None if the file ends before it."""
        request = urllib.request.Request(self._url.href, headers={"User-Agent": politeness.user_agent(self._network)})
        if self._credentials != b":":
            request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(self._credentials).decode()}")
        if self._position or self._stop:
            request.add_header("Range", f"bytes={self._position}-{self._stop - 1 if self._stop else ''}")
            if self._validator and not self._validator.startswith("W/"):
                request.add_header("If-Range", self._validator)
        self._before_request()
        try:
            response = self._response = self._opener.open(request, timeout=self._network.timeout_seconds)
        except HTTPError as error:
            error.close()
            if error.code == 416 and self.size is None and request.has_header("Range"):
                return None
            raise
        except ValueError:  # Its message would show the proxy's password.
            raise UnavailableError("a proxy variable, or a redirect, is not a usable http(s) URL.") from None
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
                raise UnavailableError("the server sent another range than was asked for.")
            first, size = int(span[1]), None if span[2] == "*" else int(span[2])
        elif response.status != 200:
            raise UnavailableError(f"the server answered HTTP {response.status}.")
        validator = response.headers.get("ETag") or response.headers.get("Last-Modified")
        for was, now in ((self.size, size), (self._validator, validator)):
            if None not in (was, now) and was != now:
                raise UnavailableError("the file changed on the server while it was being read. Run again.")
        self.size = self.size if size is None else size
        self._validator = self._validator or validator
        self._answered = True
        return first

    def _disconnect(self) -> None:
        if self._response is not None:
            self._response.close()
            self._response = None

    def _wait_or_give_up(self, error: OSError | HTTPException) -> None:
        self._failures += 1
        wait, attempts = politeness.backoff(self._network, self._failures), self._network.archive_attempts
        if isinstance(error, HTTPError):
            cause = f"HTTP {error.code}"
            self._answered = True
            self._check_status(error.code)
            self._faults = 0 if error.code in BUSY_STATUSES else self._faults + 1
            wait = max(wait, politeness.retry_after(error.headers.get("Retry-After")))
            if wait > MAX_RETRY_AFTER_SECONDS:
                raise UnavailableError(f"{cause}, with a request to wait {wait:,.0f} s. Run again then.")
        else:
            reason = getattr(error, "reason", error)
            cause = str(reason) if isinstance(reason, OSError | str) else type(error).__name__
            self._faults += 1
            if isinstance(reason, ssl.SSLCertVerificationError):
                raise UnavailableError(
                    f"its certificate is not trusted ({reason.verify_message}). {CERTIFICATE_ADVICE}"
                )
            if not self._answered:
                # More likely a wrong address than a busy server.
                attempts = min(attempts, self._network.attempts)
        if self._failures >= attempts or self._faults >= FAULTS_IN_A_ROW:
            raise UnavailableError(f"{cause}. It failed {self._failures:,} times in a row; run again later.")
        if self._failures <= FAULTS_IN_A_ROW or self._failures % FAULTS_IN_A_ROW == 0:
            tries = f"try {self._failures:,} of {attempts:,}, " if not self._faults else ""
            print(f"{self._name}: {cause}; {tries}trying again in {wait:.1f} s", file=sys.stderr, flush=True)
        time.sleep(wait)

    def _check_status(self, status: int) -> None:
        if status == 403 and "/crawl-data/" in self._url.pathname:
            raise BlockedError(
                "HTTP 403, by which Common Crawl says that it has blocked this client. All requests are stopped. "
                "Wait a day, lower network.archive_connections and run again; what was read is kept."
            )
        if status not in BUSY_STATUSES | PASSING_STATUSES:
            raise (MissingError if status in MISSING_STATUSES else UnavailableError)(f"HTTP {status}. Check the URL.")


class _Redirects(urllib.request.HTTPRedirectHandler):
    def __init__(self, network: Network) -> None:
        self._network = network

    def redirect_request(
        self, req: urllib.request.Request, fp: IO[bytes], code: int, msg: str, headers: HTTPMessage, newurl: str
    ) -> urllib.request.Request | None:
        fp.close()
        target = urls.normalise(newurl)
        if target is None or URL(target).username:
            raise UnavailableError("it redirects to something that is not a plain http(s) URL.")
        if not self._network.allow_private_addresses and _is_private(target) and not _is_private(req.full_url):
            raise UnavailableError("it redirects to a private address. If that is right, name that address instead.")
        request = super().redirect_request(req, fp, code, msg, headers, target)
        authorization = req.get_header("Authorization")
        if request and authorization and URL(target).origin == URL(req.full_url).origin:
            request.add_unredirected_header("Authorization", authorization)
        return request


def _is_private(url: str) -> bool:
    return not all(map(addresses.is_public, addresses.look_up(urls.host_of(url))))
