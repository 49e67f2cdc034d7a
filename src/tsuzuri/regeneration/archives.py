"""Where the WARC files that records name are read from. A record can only choose among that place's files."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from operator import eq
from pathlib import Path
from urllib.parse import quote

from tsuzuri.config.network import Network
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.urls import without_secrets
from tsuzuri.net.download import open_url
from tsuzuri.net.failures import BlockedError


class RemoteArchive:
    """All threads together keep to network.archive_requests_per_second, and stop once one of them is blocked."""

    def __init__(self, base_url: str, network: Network) -> None:
        address, mark, query = base_url.partition("?")
        self._base, self._query, self._network = address.rstrip("/") + "/", mark + query, network
        self._line = threading.Lock()
        self._next_request = 0.0
        self._blocked = False

    @contextmanager
    def open(self, name: str, start: int = 0, stop: int | None = None) -> Iterator[BufferedIOBase]:
        try:
            with open_url(self._url(name), self._network, start, stop, self._await_turn) as stream:
                yield stream
        except BlockedError:
            self._blocked = True
            raise

    def _await_turn(self) -> None:
        with self._line:
            time.sleep(max(0.0, self._next_request - time.monotonic()))
            if self._blocked:
                raise BlockedError("Common Crawl has blocked this client (HTTP 403), so all requests are stopped.")
            self._next_request = time.monotonic() + 1 / self._network.archive_requests_per_second

    def _url(self, name: str) -> str:
        if "://" in name:  # The run read it from this URL, which may since have moved.
            name, base = without_secrets(name), without_secrets(self._base)
            path = name.removeprefix(base) if name.startswith(base) else name.rpartition("/")[2]
        else:
            path = quote("/".join(part for part in name.split("/") if part not in ("", "..")))
        return self._base + path + self._query


class FolderArchive:
    """The files may lie at any depth. Of several with one name, the one whose folders match best is read."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for path in sorted(folder.rglob("*")):
            self._by_name[path.name].append(path)

    @contextmanager
    def open(self, name: str, start: int = 0, stop: int | None = None) -> Iterator[BufferedIOBase]:
        parts = name.split("/")
        if parts[-1] not in self._by_name:
            raise TsuzuriError(f"{self._folder} has no file {parts[-1]}.")
        path = max(self._by_name[parts[-1]], key=lambda path: list(map(eq, reversed(path.parts), reversed(parts))))
        try:
            with path.open("rb") as stream:
                stream.seek(start)
                yield stream
        except OSError as error:
            raise TsuzuriError(f"{path} cannot be read ({error.strerror}).") from None


Archive = RemoteArchive | FolderArchive
