"""Downloads from URLs that the user configured: WARC files, path lists and models.

Such a URL may be private, and robots.txt does not apply. Only a redirect from a public host to a private one is held
to network.allow_private_addresses.
"""

import io
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tsuzuri.config.network import Network
from tsuzuri.net.failures import BLOCK_NOTICE, BlockedError
from tsuzuri.net.resuming import CHUNK_BYTES, ResumingStream
from tsuzuri.storage.atomic import atomic_path


@contextmanager
def open_url(
    url: str,
    network: Network,
    start: int = 0,
    stop: int | None = None,
    before_request: Callable[[], None] = lambda: None,
) -> Iterator[io.BufferedIOBase]:
    """Stream a file without storing it. The reader gives every byte in order, or raises a DownloadError."""
    stream = ResumingStream(url, network, start, stop, before_request)
    with io.BufferedReader(stream, 1 << 16) as reader:
        try:
            yield reader
        finally:
            # A parser may take a failed read for the end of its input, or for damage.
            if stream.failure:
                raise stream.failure from None


@contextmanager
def open_archive(url: str, network: Network) -> Iterator[io.BufferedIOBase]:
    """As `open_url`, for the jobs of a run: once one of them is blocked, none sends another request."""
    try:
        with open_url(url, network, before_request=_stop_if_blocked) as reader:
            yield reader
    except BlockedError:
        BLOCK_NOTICE.parent.mkdir(exist_ok=True)
        BLOCK_NOTICE.touch()
        raise


def _stop_if_blocked() -> None:
    if BLOCK_NOTICE.exists():
        raise BlockedError("Common Crawl has blocked this client (HTTP 403), so all requests are stopped.")


def download(url: str, target: Path, network: Network) -> None:
    """`target` appears only when it is complete."""
    with open_url(url, network) as reader, atomic_path(target) as partial, partial.open("wb") as file:
        shutil.copyfileobj(reader, file, CHUNK_BYTES)
