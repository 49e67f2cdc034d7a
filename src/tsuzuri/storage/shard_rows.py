"""One shard's rows out of a table of the whole run that is sorted by `shard` and `row`."""

from collections.abc import Iterable, Iterator
from itertools import groupby, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from tsuzuri.storage.tables import TableFormat

ROWS_AT_ONCE = 2000


def of_shard(table_format: TableFormat, paths: Iterable[Path], shard: str) -> Iterator[Any]:
    for path in paths:
        for group in table_format.batches(path, between=("shard", shard, shard)):
            for batch in group.filter(pc.equal(group["shard"], shard)).to_batches(ROWS_AT_ONCE):
                yield from batch.to_pylist()


def by_document(table_format: TableFormat, paths: Iterable[Path], shard: str) -> Iterator[list[Any]]:
    """For each document of the shard in turn, its rows. It never ends."""
    position = 0
    for number, group in groupby(of_shard(table_format, paths, shard), itemgetter("row")):
        yield from repeat([], number - position)
        yield list(group)
        position = number + 1
    yield from repeat([])
