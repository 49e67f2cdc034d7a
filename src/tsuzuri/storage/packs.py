"""Append-only files that hold fetched images, and what became of every URL that was tried.

Each partition of hosts has a `.pack`, which is a version line and then the images' original bytes end to end, and an
`.index`, which is a version line and then a line for each result: a CRC-32 and a JSON array (see `Entry`). Bytes are
written before their line, so a kill or a full disk leaves at worst bytes that no line names, and half a last line.
"""

import hashlib
import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.final_documents import ImageRef
from tsuzuri.storage.atomic import atomic_path
from tsuzuri.storage.locks import LockFile

STORE = Path("work/store/images")
PACK_HEADER = b"tsuzuri image-pack/1\n"
INDEX_HEADER = b"tsuzuri image-index/2\n"
_FIRST_INDEX_HEADER = b"tsuzuri image-index/1\n"


class Entry(NamedTuple):
    """One result. A later entry for a URL replaces an earlier one."""

    url: str
    outcome: str
    conditions: dict[str, float]
    """The settings that the outcome depends on, with the values that they had."""
    sha256: str | None = None
    offset: int = 0
    length: int = 0
    final_url: str | None = None
    """Where an image came from after all redirects, or "" if there were none. Version 1 did not record it.

    An image without it was also fetched before Content-Usage and the group for img2dataset were obeyed.
    """


class Damage(NamedTuple):
    partition: int
    path: Path
    url: str | None
    """None if it is the line of the index that cannot be read."""


class Pack:
    """One partition, locked against any other writer until it is closed or the process dies."""

    def __init__(self, store: Path, partition: int) -> None:
        self.partition = partition
        self.path = store / f"{partition:03}.pack"
        self._index_path = self.path.with_suffix(".index")
        with _disk_errors_named(self.path), ExitStack() as opened:
            if not opened.enter_context(LockFile(self.path)).try_lock():
                raise TsuzuriError(f"Another job is writing {self.path}. Wait for that run, or end it.")
            self._data = opened.enter_context(FileIO(self.path, "a+"))
            self._index = opened.enter_context(FileIO(self._index_path, "a+"))
            _check_header(self._data, PACK_HEADER)
            _upgrade_index(self._index_path)
            _check_header(self._index, INDEX_HEADER)
            self._opened = opened.pop_all()
        self._size = os.fstat(self._data.fileno()).st_size
        self._appended = False

    def close(self) -> None:
        with _disk_errors_named(self.path), self._opened, self._index:
            if self._appended:
                os.fsync(self._data.fileno())
                os.fsync(self._index.fileno())

    def recover(self) -> Iterator[Entry]:
        """Every sound entry, oldest first. Read them all before appending."""
        broken = False
        for _, entry in _read_index(self._index_path):
            if entry and entry.offset + entry.length <= self._size:
                yield entry
            else:
                broken = True
        if broken:
            # Otherwise new bytes would come to lie where the entries of a shortened pack point.
            self.keep_only(lambda entry: entry.offset + entry.length <= self._size)

    def append(
        self, url: str, outcome: str, conditions: dict[str, float], image: bytes = b"", final_url: str = ""
    ) -> Entry:
        sha256, offset = (hashlib.sha256(image).hexdigest(), self._size) if image else (None, 0)
        entry = Entry(url, outcome, conditions, sha256, offset, len(image), final_url)
        text = json.dumps(entry).encode()
        with _disk_errors_named(self.path):
            _write_all(self._data, image)
            self._size += len(image)
            _write_all(self._index, b"%08x %s\n" % (zlib.crc32(text), text))
        self._appended = True
        return entry

    def reference(self, entry: Entry) -> ImageRef | None:
        if entry.sha256 is None:
            return None
        return {"sha256": entry.sha256, "path": str(self.path), "offset": entry.offset, "length": entry.length}

    def damaged(self) -> Iterator[Entry | None]:
        """The entries whose bytes have changed, and None for each line that cannot be read."""
        for line, entry in _read_index(self._index_path):
            if entry is None:
                # Half a last line is what a kill leaves, and nothing refers to it.
                if line.endswith(b"\n"):
                    yield None
            elif entry.sha256:
                with _disk_errors_named(self.path):
                    image = os.pread(self._data.fileno(), entry.length, entry.offset)
                if hashlib.sha256(image).hexdigest() != entry.sha256:
                    yield entry

    def keep_only(self, is_sound: Callable[[Entry], bool]) -> None:
        """Rewrite the index. The pack stays as it is."""
        with _disk_errors_named(self._index_path):
            with atomic_path(self._index_path) as partial, partial.open("wb") as index:
                index.write(INDEX_HEADER)
                index.writelines(line for line, entry in _read_index(self._index_path) if entry and is_sound(entry))
            self._index.close()
            self._index = FileIO(self._index_path, "a+")


def file_sizes(partitions: Iterable[int]) -> dict[str, int]:
    """By path, for the files of these partitions that exist."""
    paths = (STORE / f"{number:03}{suffix}" for number in partitions for suffix in (".pack", ".index"))
    return {str(path): path.stat().st_size for path in paths if path.exists()}


def forget_damaged(store: Path = STORE) -> list[Damage]:
    """Compare every stored image with its checksum, and drop the damaged ones so that they are fetched again."""
    found = []
    for pack in _packs(store):
        found += _forget_damaged(pack)
    return found


def _forget_damaged(pack: Pack) -> list[Damage]:
    damaged = list(pack.damaged())
    places = {(entry.url, entry.offset) for entry in damaged if entry}
    if damaged:
        pack.keep_only(lambda entry: (entry.url, entry.offset) not in places)
    return [_describe(pack, entry) for entry in damaged]


def _describe(pack: Pack, entry: Entry | None) -> Damage:
    return Damage(pack.partition, pack.path, entry.url if entry else None)


def _packs(store: Path) -> Iterator[Pack]:
    for index in sorted(store.glob("[0-9][0-9][0-9].index")):
        pack = Pack(store, int(index.stem))
        try:
            yield pack
        finally:
            pack.close()


def _read_index(path: Path) -> Iterator[tuple[bytes, Entry | None]]:
    with path.open("rb") as index:
        index.seek(len(INDEX_HEADER))
        for line in index:
            text = line[9:-1]
            whole = line.endswith(b"\n") and line[:9] == b"%08x " % zlib.crc32(text)
            yield line, Entry(*json.loads(text)) if whole else None


def _upgrade_index(path: Path) -> None:
    """A line of version 1 is a line of version 2 without its last value."""
    with path.open("r+b") as index:
        if index.readline(len(INDEX_HEADER)) == _FIRST_INDEX_HEADER:
            index.seek(0)
            index.write(INDEX_HEADER)


def _check_header(file: FileIO, header: bytes) -> None:
    found = os.pread(file.fileno(), len(header), 0)
    if not header.startswith(found):
        raise TsuzuriError(
            f"{file.name} does not start with {header.decode().strip()!r}: it is damaged or from another version of "
            "Tsuzuri. Move it away to fetch its images again."
        )
    _write_all(file, header[len(found) :])


def _write_all(file: FileIO, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]


@contextmanager
def _disk_errors_named(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TsuzuriError(
            f"{path}: {error.strerror}. What is stored already is safe; mend this and run again."
        ) from None
