"""Tables larger than memory, one part at a time.

Rows that must meet in a join or a count are spilled to the same part. Each step then reads and writes every row once,
so time grows with the run and memory does not.
"""

import copy
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from tsuzuri.storage.scratch import BATCH_ROWS, Scratch
from tsuzuri.storage.tables import TableFormat

BUFFERS_IN_A_PART = 8
OVERSIZED = 2


class Slices:
    """Stored tables as consecutive parts, with each row's place among them all as `id`.

    PyArrow reads them, since DuckDB would not check their pages' checksums.
    """

    def __init__(self, db: Scratch, name: str, table_format: TableFormat, paths: Sequence[Path]) -> None:
        self.name, self._format, self._paths, self._parts = name, table_format, paths, db.parts
        self._db = db
        self.rows = 0
        self.first_ids: list[int] = []
        """Those of the tables."""
        for path in paths:
            with table_format.open(path) as file:
                self.first_ids.append(self.rows)
                self.rows += file.metadata.num_rows
                self._empty = file.schema_arrow.empty_table()
        self._part_rows = max(1, math.ceil(self.rows / db.parts))

    def by_id(self, column: str = "id") -> str:
        """The SQL for the part that holds an id."""
        return f"{column} // {self._part_rows}"

    def placed(self, sql: str) -> str:
        """The SQL for a query's rows in the order of their `id`, with the `shard` and the `row` that it stands for."""
        # An empty table has the first id of the next, which takes its place here.
        shards = {first: path.stem for first, path in zip(self.first_ids, self._paths, strict=True)}
        self._db.register("first_ids", pa.table({"first_id": list(shards), "shard": list(shards.values())}))
        return f"SELECT *, id - first_id AS row FROM ({sql}) ASOF JOIN first_ids ON id >= first_id ORDER BY id"

    def only(self, *columns: str) -> "Slices":
        narrow = copy.copy(self)
        narrow._empty = self._empty.select(columns)
        return narrow

    def parts(self) -> Iterator[pa.Table]:
        held = self._empty
        groups = (group for path in self._paths for group in self._format.batches(path, held.column_names))
        for part in range(self._parts):
            while held.num_rows < self._part_rows and (group := next(groups, None)) is not None:
                held = pa.concat_tables([held, group])
            rows, held = held.slice(0, self._part_rows), held.slice(self._part_rows)
            yield rows.append_column("id", pa.array(np.arange(rows.num_rows) + part * self._part_rows))


class Spill:
    """Rows in one scratch file, in pieces that each belong to one part. All are added before any is read."""

    def __init__(self, db: Scratch, name: str, by: str) -> None:
        """`by` is the SQL for a row's part."""
        self.name, self._db, self._by = name, db, by
        self._path = db.folder / f"{name}.arrow"
        self._writer: pa.ipc.RecordBatchFileWriter | None = None
        self._held: list[pa.RecordBatch] = []
        self._held_bytes = 0
        self._pieces: dict[int, list[int]] = {}
        self._bytes: Counter[int] = Counter()
        self.rows = 0

    def add(self, sql: str) -> None:
        batches = self._db.batches(f"SELECT ({self._by})::INTEGER AS spill_part, * FROM ({sql})")
        if self._writer is None:
            options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
            self._writer = pa.ipc.new_file(self._path, batches.schema.remove(0), options=options)
        for batch in batches:
            self._held.append(batch)
            self.rows += len(batch)
            self._held_bytes += batch.nbytes
            if self._held_bytes * BUFFERS_IN_A_PART >= self._db.part_bytes:
                self._write_held(self._writer)

    def add_rows(self, rows: Iterable[Mapping[str, object]], schema: pa.Schema) -> None:
        """The rows may come from a query that is still being read."""
        rest, batches = iter(rows), []
        while some := list(islice(rest, BATCH_ROWS)):
            batches.append(pa.RecordBatch.from_pylist(some, schema))
        self.add_table(pa.Table.from_batches(batches, schema))

    def add_table(self, table: pa.Table) -> None:
        with self._db.naming("added", table):
            self.add("FROM added")

    def parts(self) -> Iterator[pa.Table | pa.RecordBatchReader]:
        """One that a single key has made too large, as a million captures of one page do, comes as a stream."""
        with self._open() as file:
            reader = _reader(file)
            for part in range(self._db.parts):
                pieces = pa.RecordBatchReader.from_batches(
                    reader.schema, map(reader.get_batch, self._pieces.get(part, []))
                )
                yield pieces if self._bytes[part] > OVERSIZED * self._db.part_bytes else pieces.read_all()

    def in_order(self) -> Iterator[pa.RecordBatch]:
        """All rows by their parts' numbers, however many parts there are and however large."""
        with self._open() as file:
            reader = _reader(file)
            yield from (reader.get_batch(piece) for part in sorted(self._pieces) for piece in self._pieces[part])

    def delete(self) -> None:
        self._close()
        self._path.unlink()

    def _write_held(self, writer: pa.ipc.RecordBatchFileWriter) -> None:
        rows = pa.concat_batches(self._held)
        self._held, self._held_bytes = [], 0
        parts = rows["spill_part"].to_numpy()
        order = np.argsort(parts, kind="stable")
        rows = rows.remove_column(0).take(order)
        for part, start, count in zip(*np.unique(parts[order], return_index=True, return_counts=True), strict=True):
            self._pieces.setdefault(int(part), []).append(writer.stats.num_record_batches)
            writer.write_batch(rows.slice(start, count))
            self._bytes[int(part)] += rows.nbytes * count // len(rows)

    def _close(self) -> None:
        if self._writer:
            if self._held:
                self._write_held(self._writer)
            self._writer.close()
            self._writer = None

    def _open(self) -> pa.OSFile:
        self._close()
        return pa.OSFile(str(self._path))


def _reader(file: pa.OSFile) -> pa.ipc.RecordBatchFileReader:
    return pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(use_threads=False))


def each_part(db: Scratch, *sources: Slices | Spill) -> Iterator[None]:
    """In each turn, the sources' names stand in queries for their rows of one part."""
    readers = {source.name: source.parts() for source in sources}
    for _ in range(db.parts):
        with ExitStack() as names:
            for name, reader in readers.items():
                names.enter_context(db.naming(name, next(reader)))
            yield


def unpacked_bytes(table_format: TableFormat, paths: Iterable[Path]) -> int:
    total = 0
    for path in paths:
        with table_format.open(path) as file:
            total += sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
    return total
