"""Drawing rows of the verdicts: a seeded sample, and those nearest to a threshold."""

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from tsuzuri.core import urls
from tsuzuri.judging.criteria import Criterion
from tsuzuri.storage.tables import TableFormat

NEAREST_SHARE = 0.2


class Place(NamedTuple):
    shard: str
    row: int


class _Candidate(NamedTuple):
    lot: int
    """By hash, so that the draw does not depend on how the run is divided."""
    place: Place
    distance: float | None


@dataclass
class Sample:
    population: int = 0
    nearest: list[Place] = field(default_factory=list)
    others: list[Place] = field(default_factory=list)


@dataclass
class Query:
    table: TableFormat
    columns: Sequence[str]
    """Those that `rows` reads."""
    rows: Callable[[pa.Table], pa.Array]
    """The numbers of the rows that answer the query, in ascending order."""
    criterion: Criterion | None = None


def draw(query: Query, files: Mapping[str, Path], count: int, seed: int, host: str | None) -> Sample:
    """`files` are by shard. Memory grows with `count` and one row group, whatever the size of the run."""
    result, nearest_count = Sample(), max(1, round(count * NEAREST_SHARE))
    drawn: list[_Candidate] = []
    nearest: list[_Candidate] = []
    for shard, path in files.items():
        for found in _candidates(query, shard, path, seed, host):
            result.population += len(found)
            drawn = heapq.nsmallest(count, drawn + found)
            measured = [each for each in nearest + found if each.distance is not None]
            nearest = heapq.nsmallest(nearest_count, measured, key=lambda each: (each.distance, each.lot))
    result.nearest = [each.place for each in nearest]
    result.others = [each.place for each in drawn if each not in nearest][: count - len(nearest)]
    return result


def _candidates(query: Query, shard: str, path: Path, seed: int, host: str | None) -> Iterable[list[_Candidate]]:
    criterion, first = query.criterion, 0
    columns = ["doc_id", "url", *query.columns, *([criterion["signal"]] if criterion else [])]
    for batch in query.table.batches(path, columns):
        rows = query.rows(batch)
        chosen = batch.take(rows)
        distances = (
            pc.abs(pc.subtract(chosen[criterion["signal"]], criterion["threshold"])).to_pylist()
            if criterion and criterion["signal"] in chosen.column_names
            else [None] * len(rows)
        )
        yield [
            _Candidate(xxh3_64_intdigest(f"{seed} {doc_id} {url}".encode()), Place(shard, first + row), distance)
            for row, doc_id, url, distance in zip(
                rows.to_pylist(), chosen["doc_id"].to_pylist(), chosen["url"].to_pylist(), distances, strict=True
            )
            if not host or urls.is_within(urls.host_of(url), (host,))
        ]
        first += len(batch)


def kept_rows(batch: pa.Table) -> pa.Array:
    return pc.indices_nonzero(pc.or_(batch["in_interleaved"], batch["in_text"]))


def rejected_rows(batch: pa.Table, is_wanted: Callable[[str], bool], hidden: Sequence[str]) -> pa.Array:
    """Those with a wanted name in their verdict, and none of the `hidden`."""
    lists = batch["rejected_by"].combine_chunks()
    names = pc.list_flatten(lists)

    def holding(some: Iterable[str]) -> pa.Array:
        return pc.unique(pc.list_parent_indices(lists).filter(pc.is_in(names, pa.array(some, pa.string()))))

    rows = holding(list(filter(is_wanted, pc.unique(names).to_pylist())))
    return rows.filter(pc.invert(pc.is_in(rows, holding(hidden))))
