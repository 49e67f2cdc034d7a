"""One order for the samples of the whole run, in bounded memory and parallel jobs.

Each sample has a key, and the order is that of the keys. A job for each shard stores its samples in small blocks of
neighbouring keys. A job that writes numbered files then reads, from every shard, only the blocks of its range of keys.
"""

import json
import pickle
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from tsuzuri.storage.schemas.exports import SHUFFLED

KEYS = 2**63
SORTED_BYTES = 256 << 20
"""How much of a shard is sorted at once."""
BLOCK_BYTES = 256 << 10
GATHERED_BYTES = 256 << 20
"""About how much of the whole run a reader holds at once."""
_BYTES_FOR_A_ROW = 100
"""What a sample takes in memory beyond its own bytes."""

Keyed = tuple[int, bytes]


def random_key(seed: int, sample_id: str) -> int:
    return xxh3_64_intdigest(f"{seed} {sample_id}".encode()) % KEYS


def key_in_crawl_order(shard: int, shards: int, row: int) -> int:
    return KEYS * (shard * 2**32 + row) // (shards * 2**32)


def store(samples: Iterable[tuple[int, tuple[object, ...]]], path: Path) -> None:
    """Each sample with its key. The footer lists each block's first key, last key, samples and bytes."""
    blocks = []
    with SHUFFLED.write(path) as table:
        for some in _pieces(((key, pickle.dumps(sample, protocol=5)) for key, sample in samples), SORTED_BYTES):
            some.sort(key=itemgetter(0))
            for block in _pieces(some, BLOCK_BYTES):
                keys, pickled = zip(*block, strict=True)
                table.add_batch(pa.record_batch([keys, pickled], pa.schema(SHUFFLED.fields)))
                blocks.append((keys[0], keys[-1], len(keys), sum(map(len, pickled)) + len(keys) * _BYTES_FOR_A_ROW))
            some.clear()
        table.note("blocks", json.dumps(blocks))


def _pieces(samples: Iterable[Keyed], size: int) -> Iterator[list[Keyed]]:
    piece, held = [], 0
    for sample in samples:
        piece.append(sample)
        held += len(sample[1]) + _BYTES_FOR_A_ROW
        if held >= size:
            yield piece
            piece, held = [], 0
    if piece:
        yield piece


class Cut(NamedTuple):
    """How the order is cut into files: the nth begins at position n * `samples` // `files`."""

    samples: int
    files: int = 1

    def start(self, file: int) -> int:
        return file * self.samples // self.files

    def first_file_from(self, position: int) -> int:
        return -(-position * self.files // self.samples)


class Order:
    """The stored samples of all shards."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        blocks = [_blocks_of(path) for path in paths]
        self._starts = np.cumsum([0, *map(len, blocks)])
        self._first, self._last, self._rows, self._bytes = np.concatenate(blocks).T
        self.total = int(self._rows.sum())

    def files(self, cut: Cut, job: int, jobs: int) -> Iterator[tuple[int, Iterator[tuple[object, ...]]]]:
        """The number and the samples of each file that begins in that job's share of the keys."""
        low, high = KEYS * job // jobs, KEYS * (job + 1) // jobs
        begin, end = self._position(low), self._position(high)
        numbers = range(cut.first_file_from(begin), cut.first_file_from(end))
        # Its last file runs on into the next job's keys, of which it should read little more than it needs.
        beyond = (cut.start(numbers.stop) - end) * self._bytes.sum() / max(1, self.total)
        own, further = self._sorted(low, high, GATHERED_BYTES), self._sorted(high, KEYS, min(beyond, GATHERED_BYTES))
        pickled = islice(chain(own, further), cut.start(numbers.start) - begin, None)
        for number in numbers:
            length = min(cut.start(number + 1), self.total) - cut.start(number)
            yield number, map(pickle.loads, islice(pickled, length))

    def _position(self, key: int) -> int:
        """How many samples have a lower key."""
        across = self._read((self._first < key) & (self._last >= key), ["key"])
        return int(self._rows[self._last < key].sum()) + sum(int((_keys(block) < key).sum()) for block in across)

    def _sorted(self, low: int, high: int, most_bytes: float) -> Iterator[bytes]:
        wanted = (self._first < high) & (self._last >= low)
        if not wanted.any():
            return
        first, last = self._first[wanted], self._last[wanted]
        shares = (np.minimum(last, high - 1) - np.maximum(first, low) + 1) / (last - first + 1)
        if (shares * self._bytes[wanted]).sum() > max(most_bytes, BLOCK_BYTES) and high - low > 1:
            yield from self._sorted(low, (low + high) // 2, most_bytes)
            yield from self._sorted((low + high) // 2, high, most_bytes)
            return
        keys: list[np.ndarray] = []
        pickled: list[bytes] = []
        for block in self._read(wanted, ["key", "sample"]):
            begin, end = _keys(block).searchsorted(np.array([low, high], np.uint64))
            keys.append(_keys(block)[begin:end].copy())
            pickled += block["sample"][begin:end].to_pylist()
        for index in np.concatenate(keys).argsort(kind="stable"):
            yield pickled[index]

    def _read(self, wanted: np.ndarray, columns: list[str]) -> Iterator[pa.Table]:
        for path, begin, end in zip(self._paths, self._starts, self._starts[1:], strict=False):
            if groups := np.flatnonzero(wanted[begin:end]).tolist():
                yield from SHUFFLED.batches(path, columns, groups=groups)


def _blocks_of(path: Path) -> np.ndarray:
    with SHUFFLED.open(path) as file:
        return np.array(json.loads(file.metadata.metadata[b"blocks"]), np.uint64).reshape(-1, 4)


def _keys(block: pa.Table) -> np.ndarray:
    return block["key"].to_numpy()
