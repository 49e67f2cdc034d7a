"""The distinct images of one bucket of checksums, out of the tables of every fetch job."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import pyarrow.compute as pc

from tsuzuri.core.final_documents import ImageRef
from tsuzuri.storage.schemas.images import FETCHED

ROWS_AT_ONCE = 256


class FetchedImage(ImageRef):
    url: str
    """One of those that gave these bytes."""


def distinct_images(tables: Sequence[Path], partitions: range) -> Iterator[FetchedImage]:
    """In the order of their checksums."""
    merged = heapq.merge(*(_images_in(table, partitions) for table in tables), key=itemgetter("sha256"))
    return (next(copies) for _, copies in groupby(merged, key=itemgetter("sha256")))


def _images_in(table: Path, partitions: range) -> Iterator[FetchedImage]:
    """Every table is open at once, so each holds only its rows of this bucket, and few of them as Python objects."""
    low, high = f"{partitions.start:02x}".ljust(64, "0"), f"{partitions.stop - 1:02x}".ljust(64, "f")
    for group in FETCHED.batches(table, list(FetchedImage.__annotations__), ("sha256", low, high)):
        group = group.filter(pc.and_(pc.greater_equal(group["sha256"], low), pc.less_equal(group["sha256"], high)))
        for rows in group.to_batches(ROWS_AT_ONCE):
            yield from rows.to_pylist()
