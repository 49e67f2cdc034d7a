"""Where the WARC files that records name are read from. A record can only choose among that place's files."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from operator import eq
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.urls import without_secrets
from tsuzuri.net.download import open_url, read_range
from tsuzuri.net.manners import Network
from tsuzuri.warc.members import Readable


class RemoteArchive:
    def __init__(self, base_url: str, network: Network) -> None:
        address, mark, query = base_url.partition("?")
        self._base, self._query, self._network = address.rstrip("/") + "/", mark + query, network

    def open(self, name: str) -> AbstractContextManager[Readable]:
        return open_url(self._url(name), self._network)

    def read(self, name: str, offset: int, length: int) -> bytes:
        return read_range(self._url(name), offset, length, self._network)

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
    def open(self, name: str) -> Iterator[BinaryIO]:
        parts = name.split("/")
        if parts[-1] not in self._by_name:
            raise TsuzuriError(f"{self._folder} has no file {parts[-1]}.")
        path = max(self._by_name[parts[-1]], key=lambda path: list(map(eq, reversed(path.parts), reversed(parts))))
        try:
            with path.open("rb") as stream:
                yield stream
        except OSError as error:
            raise TsuzuriError(f"{path} cannot be read ({error.strerror}).") from None

    def read(self, name: str, offset: int, length: int) -> bytes:
        with self.open(name) as stream:
            stream.seek(offset)
            return stream.read(length)


Archive = RemoteArchive | FolderArchive
