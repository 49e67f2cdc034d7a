"""Other people's corpora: Parquet and JSONL files with a text in each row."""

import math
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tsuzuri.core.batches import batches
from tsuzuri.core.documents import text_segment
from tsuzuri.core.errors import ItemError, TsuzuriError, blamed_on
from tsuzuri.storage.carried import CarriedTypes, to_json
from tsuzuri.storage.json_lines import read_objects
from tsuzuri.storage.paths import JSONL_SUFFIXES
from tsuzuri.storage.schemas.columns import TEXT, WHOLE
from tsuzuri.storage.schemas.documents import DOCUMENTS, SEGMENTS
from tsuzuri.storage.tables import RowWriter

SUFFIXES = (".parquet", *JSONL_SUFFIXES)
ROLES = ("text", "url", "id", "title", "date")
TEXTS = pa.schema([*((role, TEXT) for role in ROLES), ("carried", TEXT), ("error", TEXT), ("number", WHOLE)])
"""A row with an `error` has no text. `number` is the row's, or its line's, from 1."""

PASSED_KEY = "tsuzuri.passed"
"""In the footer of a `text` export's file. A program that rewrites the file does not copy it."""

_USUAL_NAMES = {"text": ["content", "text"], "url": ["url", "uri", "u", "metadata.url", "meta.url"]}
_BATCH_ROWS = 1000
_BATCH_CHARACTERS = RowWriter.MAX_BYTES // 4
_NO_PAGE = {"opted_out": False, "tdm_reserved": False, "truncated": False}


def read_texts(
    path: Path, columns: Mapping[str, str | None] = {}, carry: CarriedTypes | None = None
) -> Iterator[pa.RecordBatch]:
    """A Parquet or JSONL file in the form of `TEXTS`. The other columns are read only with `carry`.

    `columns` may give the file's names for `text` and `url`, in which a dot leads into an object.
    """
    names = {role: _names_for(role, columns.get(role)) for role in ROLES}
    required = ["text", *(["url"] if columns.get("url") else [])]
    read = _read_parquet if _is_parquet(path) else _read_json_lines
    return read(path, names, required, carry)


def _names_for(role: str, chosen: str | None) -> list[str]:
    if chosen is not None:
        return [chosen]
    usual = _USUAL_NAMES.get(role, [role])
    return list(dict.fromkeys(form for name in usual for form in (name, name.capitalize(), name.upper())))


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1" or path.suffix.lower() == ".parquet"


def _no_column(path: Path, role: str, names: list[str], found: Sequence[str]) -> TsuzuriError:
    wanted = " or ".join(f"`{name}`" for name in names if name.islower() or len(names) == 1)
    return TsuzuriError(
        f"{path} has no column {wanted} of text, only {', '.join(found):.300}. Set `input.parquet_columns.{role}`."
    )


@contextmanager
def open_parquet(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield file
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise TsuzuriError(f"{path} cannot be read as Parquet: {error}") from None


def _read_parquet(
    path: Path, names: dict[str, list[str]], required: list[str], carry: CarriedTypes | None
) -> Iterator[pa.RecordBatch]:
    """The texts never become Python's strings."""
    with open_parquet(path) as file:
        flat = file.schema_arrow.empty_table().flatten().schema
        chosen = {}
        for role in ROLES:
            if fitting := [name for name in names[role] if name in flat.names and _fits(role, flat.field(name).type)]:
                chosen[role] = fitting[0]
            elif role in required:
                raise _no_column(path, role, names[role], [f"{each.name} ({each.type!s:.20})" for each in flat])
        others = [name for name in file.schema_arrow.names if name not in chosen.values()]
        first = 1
        for batch in file.iter_batches(_BATCH_ROWS, columns=None if carry else [*chosen.values()], use_threads=False):
            is_bad = [False] * len(batch)
            table = pa.table(batch).flatten()
            known = {role: _readable(_as_text(table[name].chunk(0)), is_bad) for role, name in chosen.items()}
            if carry and others:
                rest = pa.record_batch([_readable(column, is_bad) for column in batch.select(others)], others)
                known["carried"] = pa.array(carry.pack_columns(rest), TEXT)
            if any(is_bad):
                known["text"] = pc.if_else(is_bad, None, known["text"])
                known["error"] = pc.if_else(is_bad, "not_unicode", pa.scalar(None, TEXT))
            known["number"] = pa.arange(first, first + len(batch))
            yield pa.record_batch(_filled(list(zip(TEXTS.names, TEXTS.types, strict=True)), known, {}, len(batch)))
            first += len(batch)


def _fits(role: str, kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    if pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
        return False
    if role == "text" and kind in (pa.binary(), pa.large_binary()):
        return True
    is_text = pa.types.is_null(kind) or "string" in str(kind)
    return is_text or (role not in ("text", "url") and "binary" not in str(kind))


def _as_text(column: pa.Array) -> pa.StringArray:
    text = pc.cast(column, options=pc.CastOptions(TEXT, allow_invalid_utf8=True))
    if pa.types.is_timestamp(column.type):  # As a WARC file has its dates.
        return pc.replace_substring_regex(text, r" (\d\d:\d\d:\d\d)(?:\.0+(\D|$))?", r"T\1\2")
    return text


def _readable(column: pa.Array, is_bad: list[bool]) -> pa.Array:
    """With null in place of each value whose bytes are no UTF-8. Their rows are marked in `is_bad`."""
    if _is_valid(column):
        return column
    column = column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
    kept = [row if _is_valid(column.take([row])) else None for row in range(len(column))]
    is_bad[:] = [was_bad or row is None for was_bad, row in zip(is_bad, kept, strict=True)]
    return column.take(pa.array(kept, WHOLE))


def _is_valid(column: pa.Array) -> bool:
    try:
        column.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _read_json_lines(
    path: Path, names: dict[str, list[str]], required: list[str], carry: CarriedTypes | None
) -> Iterator[pa.RecordBatch]:
    for position, lines in enumerate(batches(read_objects(path), _BATCH_ROWS, itemgetter(1), _BATCH_CHARACTERS)):
        if position == 0:
            _check_keys(path, [record for _, _, record in lines], names, required)
        rows: list[Mapping[str, object]] = []
        others = []
        for number, _, record in lines:
            try:
                if isinstance(record, ItemError):
                    raise record
                with blamed_on(f"{path}, line {number}"):
                    rows.append(_row_of(record, number, names, carry is not None))
                others.append(record)
            except ItemError as error:
                rows.append({"number": number, "error": error.reason})
        if carry:
            carry.learn(others)
        yield pa.RecordBatch.from_pylist(rows, TEXTS)


def _check_keys(
    path: Path, first: list[dict[str, object] | ItemError], names: dict[str, list[str]], required: list[str]
) -> None:
    """A file whose first lines are all wrong has the wrong format or setting, not a few bad rows."""
    records = [record for record in first if isinstance(record, dict)]
    if not records:
        raise TsuzuriError(
            f"{path} cannot be read as Parquet or JSONL: its first lines hold no JSON object ({first[0]}). "
            "JSONL should have one a line; `jq -c '.[]'` makes that of a JSON array."
        )
    for role in required:
        if not any(isinstance(_value(record, name, False), str | None) for record in records for name in names[role]):
            raise _no_column(path, role, names[role], list(records[0]))


def _value(record: dict[str, object], name: str, default: object = None) -> object:
    if name in record or "." not in name:
        return record.get(name, default)
    outer, _, inner = name.partition(".")
    return _value(part, inner, default) if isinstance(part := record.get(outer), dict) else default


def _row_of(record: dict[str, object], number: int, names: dict[str, list[str]], carries: bool) -> dict[str, object]:
    """Leaves in `record` only what is to be carried."""
    row: dict[str, object] = {"number": number}
    if all(_value(record, name, False) is False for name in names["text"]):
        row["error"] = "no_text_column"
    for role in (*ROLES, "carried") if carries else ROLES:
        try:
            value = _take(record, role, names[role]) if role in names else record and to_json(record)
            row[role] = value.encode() if value else None
        except ItemError as error:
            row.setdefault("error", error.reason)
        except UnicodeEncodeError:
            row.setdefault("error", "not_unicode")
    if "error" in row:
        record.clear()
        row["text"] = row["carried"] = None
    return row


def _take(record: dict[str, object], role: str, names: list[str]) -> str | None:
    """The first value that suits the role, which leaves the record."""
    is_strict, is_wrong = role in ("text", "url"), False
    for name in names:
        value = _value(record, name)
        # pandas has NaN for a missing value.
        if value is None or (isinstance(value, float) and math.isnan(value)):
            record.pop(name, None)
        elif isinstance(value, str) or (not is_strict and isinstance(value, int | float)):
            record.pop(name, None)
            return str(value)
        else:
            is_wrong |= is_strict and (role == "text" or name == names[0])
    if is_wrong:
        raise ItemError(f"{role}_not_a_string")
    return None


def passed_by(path: Path) -> str | None:
    """What all the rows of a file have passed, if Tsuzuri exported it."""
    if not _is_parquet(path):
        return None
    with open_parquet(path) as file:
        return (file.metadata.metadata or {}).get(PASSED_KEY.encode(), b"").decode() or None


def documents_of(texts: pa.RecordBatch, name: str, passed: str | None) -> list[pa.RecordBatch]:
    """In the form of `DOCUMENTS`. A row without an id gets one from the file's `name`, its number and its URL."""
    rows = zip(*(texts[column].to_pylist() for column in ("id", "number", "url")), strict=True)
    ids = [given or str(uuid.uuid5(uuid.NAMESPACE_URL, f"{name} {number - 1} {url}")) for given, number, url in rows]
    known = {
        "doc_id": pa.array(ids, TEXT),
        "segments": _segments(texts["text"], texts["error"].is_valid()),
        **{column: texts[column].fill_null("") for column in ("url", "title")},
        **{column: texts[column] for column in ("date", "carried", "error")},
    }
    documents = pa.table(_filled(DOCUMENTS.fields, known, {**_NO_PAGE, "passed": passed}, len(texts)))
    # Later stages hold a batch at a time, so one of long texts is divided.
    return documents.to_batches(len(texts) // (1 + texts.nbytes // RowWriter.MAX_BYTES) or 1)


def _segments(texts: pa.StringArray, has_error: pa.BooleanArray) -> pa.ListArray:
    """One for each text that is not empty, so that it comes out exactly as it went in."""
    has_text = pc.greater(pc.binary_length(texts), 0).fill_null(False)
    kept = texts.filter(has_text)
    fields = [(field.name, field.type) for field in SEGMENTS.value_type]
    parts = _filled(fields, {"text": kept}, text_segment(""), len(kept))
    offsets = pa.concat_arrays([pa.array([0], pa.int32()), pc.cumulative_sum(has_text.cast(pa.int32()))])
    return pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays([*parts.values()], [*parts]), mask=has_error)


def _filled(
    fields: Sequence[tuple[str, pa.DataType]], known: Mapping[str, pa.Array], constants: Mapping[str, object], rows: int
) -> dict[str, pa.Array]:
    return {
        name: known[name] if name in known else pa.repeat(pa.scalar(constants.get(name), kind), rows)
        for name, kind in fields
    }
