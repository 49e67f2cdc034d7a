"""The embeddings of pictures and texts by checksum, kept outside the rules' outputs so that none is made twice.

A model has a folder, and in it each WARC file has a file in the format of the score cache. A job thus reads only what
its own pages need, whatever shard or recipe they are in.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tsuzuri.storage.atomic import write_text
from tsuzuri.storage.locks import LockFile
from tsuzuri.storage.scores import ScoreCache

FOLDER = Path("work/store/embeddings")
VERSION = 1
STORED = np.dtype("<f2")


class Embeddings:
    """Those of one WARC file."""

    def __init__(self, cache: ScoreCache) -> None:
        self._cache = cache
        self._added: dict[str, bytes] = {}

    def __contains__(self, checksum: str) -> bool:
        return self._stored(checksum) is not None

    def add(self, checksums: Sequence[str], vectors: NDArray[np.float32]) -> None:
        """From any thread."""
        new = {checksum: vector.tobytes() for checksum, vector in zip(checksums, vectors.astype(STORED), strict=True)}
        self._cache.put_all({checksum: (vector,) for checksum, vector in new.items()})
        self._added |= new

    def matrix(self, checksums: Sequence[str]) -> NDArray[np.float64]:
        """A row for each, as it is stored, so that a new embedding gives the same cosines as a remembered one."""
        joined = b"".join(self._stored(checksum) or b"" for checksum in checksums)
        return np.frombuffer(joined, STORED).reshape(len(checksums), -1).astype(np.float64)

    def _stored(self, checksum: str) -> bytes | None:
        return self._added.get(checksum) or (self._cache.get(checksum) or (None,))[0]


@contextmanager
def open_embeddings(model: str, warc_filename: str, dimensions: Callable[[], int]) -> Iterator[Embeddings]:
    """`model` names all that they depend on. Waits for another recipe's job, which would make the same ones.

    `dimensions` is called only for a new model, as it has to load it.
    """
    folder = FOLDER / f"v{VERSION}/{model}"
    name, noted = hashlib.sha256(warc_filename.encode()).hexdigest()[:24], folder / "dimensions.txt"
    with LockFile(folder / ".lock") as locks:
        locks.lock()
        if not noted.exists():
            write_text(noted, str(dimensions()))
        locks.unlock()
        locks.lock(1 + int(name[:7], 16))
        yield Embeddings(ScoreCache(model, f"{int(noted.read_text()) * STORED.itemsize}s", folder / f"{name}.bin"))
