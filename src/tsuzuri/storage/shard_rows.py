"""One shard's rows out of a table of the whole run that is sorted by `shard` and `row`."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tsuzuri.storage.tables import Row, TableFormat

ROWS_AT_ONCE = 2000


def by_document(
    table_format: TableFormat[Row], paths: Iterable[Path], shard: str, rows: Collection[int] | None = None
) -> Iterator[list[Row]]:
    """For each document of the shard in turn, its rows; none if `rows` leaves it out. It never ends."""
    position = 0
    for number, group in groupby(_of_shard(table_format, paths, shard, rows), itemgetter("row")):
        yield from repeat([], number - position)
        yield list(group)
        position = number + 1
    yield from repeat([])


def _of_shard(
    table_format: TableFormat, paths: Iterable[Path], shard: str, rows: Collection[int] | None
) -> Iterator[Any]:
    for path in paths:
        for group in table_format.batches(path, between=("shard", shard, shard)):
            chosen = pc.equal(group["shard"], shard)
            if rows is not None:
                chosen = pc.and_(chosen, pc.is_in(group["row"], pa.array(list(rows), pa.int64())))
            for batch in group.filter(chosen).to_batches(ROWS_AT_ONCE):
                yield from batch.to_pylist()
