"""zstd Parquet tables whose kind and format version are stored with them."""

import json
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.signal_names import public_names
from tsuzuri.storage.atomic import atomic_path

if TYPE_CHECKING:
    import typing_extensions

    Row = typing_extensions.TypeVar("Row", default=Any)
    """The TypedDict of a table whose rows Python reads. Python 3.11 has no defaults for these."""
else:
    Row = TypeVar("Row")

FORMAT_KEY = b"tsuzuri.format"
_RENAMED_KEY = b"tsuzuri.renamed"
"""JSON: the columns that a published table holds under another name than the code's."""


class RowWriter:
    """Collects rows, and writes a row group whenever it holds enough of them or of their bytes."""

    MAX_BYTES = 32 << 20

    def __init__(self, writer: pq.ParquetWriter, schema: pa.Schema, group_rows: int) -> None:
        self._writer = writer
        self._schema = schema
        self._group_rows = group_rows
        self._rows: list[Mapping[str, Any]] = []
        self._bytes = 0
        self.count = 0

    def add(self, row: Mapping[str, Any], size: int = 0) -> None:
        """Keys outside the schema are ignored, and missing ones are null. Give `size` for rows that can be large."""
        self._rows.append(row)
        self._bytes += size
        self.count += 1
        if len(self._rows) >= self._group_rows or self._bytes >= self.MAX_BYTES:
            self.flush()

    def add_batch(self, batch: pa.RecordBatch | pa.Table) -> None:
        self.flush()
        self._write(batch.select(self._schema.names).cast(self._schema))
        self.count += batch.num_rows

    def note(self, key: str, value: str) -> None:
        """Into the file's footer."""
        self._writer.add_key_value_metadata({key: value})

    def flush(self) -> None:
        if self._rows:
            self._write(pa.RecordBatch.from_pylist(self._rows, schema=self._schema))
            self._rows, self._bytes = [], 0

    def _write(self, batch: pa.RecordBatch | pa.Table) -> None:
        self._writer.write(batch.rename_columns(self._writer.schema.names))


@dataclass(frozen=True)
class TableFormat(Generic[Row]):
    """A kind of table. Raise `version` when its columns change their meaning, and add to `upgrades`."""

    name: str
    version: int
    fields: Sequence[tuple[str, pa.DataType]]
    group_rows: int = 1000
    upgrades: Mapping[int, Callable[[pa.Table], pa.Table]] = field(default_factory=dict)
    """For each earlier version, what makes its rows those of the next."""
    with_statistics: bool = True
    """`between` needs them. For large values in small row groups, they would swell the footer."""
    published: bool = False
    """Users read it, so the file has its columns under their `public_names`."""

    @property
    def tag(self) -> bytes:
        return f"{self.name}/{self.version}".encode()

    @contextmanager
    def write(self, path: Path, extra_fields: Sequence[tuple[str, pa.DataType]] = ()) -> Iterator[RowWriter]:
        schema = pa.schema([*self.fields, *extra_fields])
        renamed = {old: new for old, new in public_names(schema.names).items() if self.published and old != new}
        stored = pa.schema(
            [column.with_name(renamed.get(column.name, column.name)) for column in schema],
            metadata={FORMAT_KEY: self.tag} | ({_RENAMED_KEY: json.dumps(renamed).encode()} if renamed else {}),
        )
        with (
            atomic_path(path) as partial,
            pq.ParquetWriter(
                partial,
                stored,
                compression="zstd",
                use_dictionary=False,
                write_page_checksum=True,
                write_statistics=self.with_statistics,
            ) as writer,
        ):
            rows = RowWriter(writer, schema, self.group_rows)
            yield rows
            rows.flush()

    def open(self, path: Path) -> pq.ParquetFile:
        with _damage_named(path):
            file = pq.ParquetFile(path, page_checksum_verification=True, pre_buffer=False)
        found = (file.schema_arrow.metadata or {}).get(FORMAT_KEY, b"no format version")
        if found not in (self.tag, *(f"{self.name}/{version}".encode() for version in self.upgrades)):
            raise TsuzuriError(f"{path} holds {found.decode()}, but this Tsuzuri reads {self.tag.decode()}.")
        return file

    def notes(self, path: Path) -> dict[str, str]:
        """What `RowWriter.note` put into the footer. Nothing where there is no such table of this version."""
        notes = _footer(path)
        return (
            {key.decode(): value.decode() for key, value in notes.items()} if notes.get(FORMAT_KEY) == self.tag else {}
        )

    def is_kind_of(self, path: Path) -> bool:
        """Whether a Parquet file says that it is such a table, of whatever version."""
        return _footer(path).get(FORMAT_KEY, b"").startswith(f"{self.name}/".encode())

    def count(self, paths: Iterable[Path]) -> int:
        rows = 0
        for path in paths:
            with self.open(path) as file:
                rows += file.metadata.num_rows
        return rows

    def batches(
        self,
        path: Path,
        columns: Sequence[str] | None = None,
        between: tuple[str, Any, Any] | None = None,
        groups: Sequence[int] | None = None,
    ) -> Iterator[pa.Table]:
        """One row group at a time. `between=(column, low, high)` skips the groups with no value in that range."""
        with self.open(path) as file, _damage_named(path):
            version = int(file.schema_arrow.metadata[FORMAT_KEY].rpartition(b"/")[2])
            upgrades = [self.upgrades[old] for old in range(version, self.version)]
            renamed = json.loads(file.schema_arrow.metadata.get(_RENAMED_KEY, "{}"))
            stored = None if upgrades or columns is None else [renamed.get(name, name) for name in columns]
            for group in range(file.num_row_groups) if groups is None else groups:
                if between is None or _may_hold(file.metadata.row_group(group), *between):
                    rows = file.read_row_group(group, columns=stored, use_threads=False)
                    if renamed:
                        rows = rows.rename_columns(
                            {new: old for old, new in renamed.items() if new in rows.schema.names}
                        )
                    for upgrade in upgrades:
                        rows = upgrade(rows)
                    yield rows.select(columns) if upgrades and columns else rows

    def take(self, path: Path, rows: Collection[int]) -> dict[int, Row]:
        """Rows by their numbers. Only the row groups that hold them are read."""
        with self.open(path) as file:
            sizes = (file.metadata.row_group(group).num_rows for group in range(file.num_row_groups))
            starts = list(accumulate(sizes, initial=0))
        groups = sorted({bisect_right(starts, row) - 1 for row in rows})
        return {
            row: _rows_of(batch.slice(row - starts[group], 1))[0]
            for group, batch in zip(groups, self.batches(path, groups=groups), strict=True)
            for row in rows
            if starts[group] <= row < starts[group + 1]
        }

    def read(
        self, path: Path, columns: Sequence[str] | None = None, where: tuple[str, object] | None = None
    ) -> Iterator[Row]:
        """Rows as dictionaries. `where=(column, value)` is quick on a table that is sorted by that column."""
        for batch in self.batches(path, columns, where and (*where, where[1])):
            rows = _rows_of(batch)
            yield from rows if where is None else (row for row in rows if row[where[0]] == where[1])


def _footer(path: Path) -> dict[bytes, bytes]:
    with suppress(pa.ArrowInvalid, OSError):
        return pq.read_metadata(path).metadata or {}
    return {}


def _rows_of(batch: pa.Table) -> list[Any]:
    """Column by column, as asking for maps as dictionaries makes Arrow five times as slow."""
    columns = [
        column.to_pylist(maps_as_pydicts="strict" if "map<" in str(column.type) else None) for column in batch.columns
    ]
    names = batch.column_names
    return [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]


def _may_hold(group: pq.RowGroupMetaData, column: str, low: Any, high: Any) -> bool:
    chunks = (group.column(number) for number in range(group.num_columns))
    statistics = next(chunk for chunk in chunks if chunk.path_in_schema == column).statistics
    return statistics is None or not statistics.has_min_max or (statistics.min <= high and low <= statistics.max)


@contextmanager
def _damage_named(path: Path) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowInvalid, OSError) as error:
        raise TsuzuriError(f"{path} cannot be read ({error}). The `verify` target says how to rebuild it.") from None
