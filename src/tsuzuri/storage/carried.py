"""A corpus's other columns. They travel with a document as one JSON object, and an export makes them columns again."""

import base64
import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from pyarrow import types

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.ledgers import read_record
from tsuzuri.storage.schemas.columns import TEXT

MOST_COLUMNS = 1000
_LONGEST_TYPE = 10_000
"""In characters. A longer one comes of objects whose keys are data."""
_TAKEN_PREFIX = "input_"

to_json = json.JSONEncoder(ensure_ascii=False, default=lambda data: base64.b64encode(data).decode()).encode


class CarriedTypes:
    """The type of each column, learnt while files are read. One whose values fit no single type is text."""

    def __init__(self) -> None:
        self.by_name: dict[str, pa.DataType] = {}

    def pack_columns(self, table: pa.RecordBatch) -> list[str]:
        for column in table.schema:
            self.add(column.name, _with_leaves(column.type, _exported))
        plain = pa.schema((column.name, _with_leaves(column.type, _in_json)) for column in table.schema)
        return list(map(to_json, table.cast(plain).to_pylist()))

    def learn(self, rows: Sequence[Mapping[str, object]]) -> None:
        for name in {name: None for row in rows for name in row}:
            try:
                self.add(name, pa.array([row.get(name) for row in rows]).type)
            except (pa.ArrowException, OverflowError):
                self.add(name, TEXT)

    def add(self, name: str, kind: pa.DataType) -> None:
        if (known := self.by_name.get(name, kind)) != kind:
            try:
                both = [pa.schema([(name, each)]) for each in (known, kind)]
                kind = pa.unify_schemas(both, promote_options="permissive").field(0).type
            except pa.ArrowException:
                kind = TEXT
        self.by_name[name] = kind if len(str(kind)) < _LONGEST_TYPE else TEXT
        if len(self.by_name) > MOST_COLUMNS:
            raise TsuzuriError(f"The input has over {MOST_COLUMNS:,} different columns or keys, such as {name!r:.60}.")

    def to_text(self) -> str:
        """For the ledger of `ingest`."""
        return base64.b64encode(pa.schema(self.by_name).serialize()).decode()


@dataclass(frozen=True)
class CarriedColumns:
    fields: list[tuple[str, pa.DataType]]
    input_names: list[str]

    def arrays(self, carried: Sequence[str | None]) -> dict[str, pa.Array]:
        """From the documents' `carried`. A document has null in the columns that its file lacks."""
        rows: list[dict[str, object]] = [json.loads(each) if each else {} for each in carried]
        return {
            name: _array([row.get(key) for row in rows], kind)
            for key, (name, kind) in zip(self.input_names, self.fields, strict=True)
        }


def types_in(ledgers: Iterable[Path]) -> CarriedTypes:
    found = CarriedTypes()
    for text in dict.fromkeys(read_record(path).facts.get("carried") for path in ledgers):
        for column in pa.ipc.read_schema(pa.py_buffer(base64.b64decode(text))) if text else ():
            found.add(column.name, column.type)
    return found


def in_json(column: pa.Array) -> list[object]:
    """Its values as JSON can hold them."""
    return column.cast(_with_leaves(column.type, _in_json)).to_pylist()


def carried_schema(ingest_ledgers: Iterable[Path], taken: Collection[str] = ()) -> CarriedColumns:
    """The columns of all these files together. One whose name is `taken` by the export becomes input_NAME."""
    found = types_in(ingest_ledgers)
    fields, used = [], {*taken, *found.by_name}
    for name, kind in found.by_name.items():
        if name in taken:
            while name in used:
                name = _TAKEN_PREFIX + name
            used.add(name)
        # Parquet has no type for an object without keys.
        fields.append((name, TEXT if "struct<>" in str(kind) else kind))
    return CarriedColumns(fields, list(found.by_name))


def _array(values: list[object], kind: pa.DataType) -> pa.Array:
    if kind == TEXT:
        values = [value if value is None or isinstance(value, str) else to_json(value) for value in values]
    elif types.is_floating(kind):
        values = [float(value) if isinstance(value, int) else value for value in values]
    return pa.array(values, _with_leaves(kind, _in_json)).cast(kind)


def _with_leaves(kind: pa.DataType, leaf: Callable[[pa.DataType], pa.DataType]) -> pa.DataType:
    """The same lists and objects, with `leaf` applied to the type of each plain value."""
    if types.is_struct(kind):
        return pa.struct([(each.name, _with_leaves(each.type, leaf)) for each in kind])
    if types.is_map(kind):
        return pa.list_(_with_leaves(pa.struct([kind.key_field, kind.item_field]), leaf))
    if isinstance(kind, pa.BaseExtensionType):
        return _with_leaves(kind.storage_type, leaf)
    if types.is_dictionary(kind):
        return _with_leaves(kind.value_type, leaf)
    return pa.list_(_with_leaves(kind.value_type, leaf)) if types.is_nested(kind) else leaf(kind)


def _in_json(kind: pa.DataType) -> pa.DataType:
    if types.is_duration(kind):
        return pa.int64()
    return TEXT if types.is_temporal(kind) or types.is_decimal(kind) else kind


def _exported(kind: pa.DataType) -> pa.DataType:
    """Bytes are exported in Base64, and a time of day as text."""
    return TEXT if "string" in str(kind) or "binary" in str(kind) or types.is_time(kind) else kind
