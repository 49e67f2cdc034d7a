"""Lists of URLs and hosts, for takedowns and blocked sites. One may have millions of lines."""

from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from xxhash import xxh3_64_intdigest

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.judging.list_entries import UnclearEntryError, keys_of_line, keys_of_url
from tsuzuri.storage.atomic import atomic_path
from tsuzuri.storage.locks import LockFile
from tsuzuri.storage.user_files import open_text

DIGESTS = Path("work/lists/v2")
"""A long list's sorted hashes, under the list's checksum. They are made again when they are missing."""
LONG_LIST_BYTES = 1 << 18


class Blocklist:
    """`source` holds the lines, or names their file. `setting` is for messages.

    A job passes `store=True`, so that only the run's first reads a long list; the others map its digest into memory.

    >>> listed = Blocklist(["*.A.example", "https://b.example/猫"], "takedown")
    >>> [listed.match(url) for url in ["http://img.a.example/1.jpg", "http://b.example/%E7%8C%AB", "http://b.example/"]]
    ['a.example', 'b.example/猫', None]
    """

    def __init__(self, source: list[str] | dict[str, str], setting: str, store: bool = False) -> None:
        self._source, self._setting = source, setting
        self._hashes: Sequence[int]
        if isinstance(source, dict) and Path(source["file"]).stat().st_size > LONG_LIST_BYTES:
            self._hashes = self._digest(DIGESTS / f"{source['sha256']}.npy", store)
        else:
            self._hashes = sorted(set(map(_hash, self._keys())))

    def __len__(self) -> int:
        """Different entries."""
        return len(self._hashes)

    def __contains__(self, url: str) -> bool:
        return self.match(url) is not None

    def match(self, url: str) -> str | None:
        """The narrowest entry that covers the URL, in its plain spelling."""
        return next(self.matches(url), None)

    def matches(self, url: str) -> Iterator[str]:
        """Every entry that covers the URL."""
        for key in keys_of_url(url) if self else ():
            value = _hash(key)
            if self._hashes[bisect_left(self._hashes, value) % len(self)] == value:
                yield key

    def unmatched(self, matched: Container[str]) -> Iterator[str]:
        """The other entries, in the list's order and read only as far as they are asked for."""
        seen: set[str] = set()
        for key in self._keys():
            if key not in matched and key not in seen:
                seen.add(key)
                yield key

    def _digest(self, path: Path, store: bool) -> Sequence[int]:
        import numpy as np

        with LockFile(DIGESTS / ".lock") if store and not path.exists() else nullcontext() as lock:
            if lock:
                lock.lock()
            if path.exists():
                return memoryview(np.load(path, mmap_mode="r"))
            hashes = np.sort(np.fromiter(map(_hash, self._keys()), np.uint64))
            hashes = np.delete(hashes, np.flatnonzero(hashes[1:] == hashes[:-1]))
            if store:
                with atomic_path(path) as partial, partial.open("wb") as file:
                    np.save(file, hashes)
            return hashes.data

    def _keys(self) -> Iterator[str]:
        for number, line in enumerate(self._lines(), 1):
            try:
                yield from keys_of_line(line.strip())
            except UnclearEntryError as cause:
                where = f" ({self._source['file']}, line {number})" if isinstance(self._source, dict) else ""
                raise TsuzuriError(f"`{self._setting}`{where}: {line.strip()!r:.200} is unclear: {cause}.") from None

    def _lines(self) -> Iterator[str]:
        if isinstance(self._source, dict):
            with open_text(Path(self._source["file"])) as lines:
                yield from lines
        else:
            yield from self._source


def _hash(key: str) -> int:
    return xxh3_64_intdigest(key.encode())
