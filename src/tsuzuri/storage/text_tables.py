"""Other people's Parquet files of URLs and text."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tsuzuri.core.documents import text_segment
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.schemas.columns import TEXT
from tsuzuri.storage.schemas.documents import DOCUMENTS, SEGMENTS
from tsuzuri.storage.tables import RowWriter

_TEXT_TYPES = ("string", "large_string", "string_view", "null")
_NO_PAGE = {"title": "", "opted_out": False, "tdm_reserved": False, "truncated": False}


@contextmanager
def open_text_table(path: Path, columns: Mapping[str, str]) -> Iterator[pq.ParquetFile]:
    """`columns` gives the file's names for `url` and `text`."""
    try:
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            schema = file.schema_arrow
            for role, name in columns.items():
                if name not in schema.names:
                    raise TsuzuriError(
                        f"{path} has no column `{name}`, only {', '.join(schema.names)}. "
                        f"Set `input.parquet_columns.{role}`."
                    )
                kind = schema.field(name).type
                if str(getattr(kind, "value_type", kind) if pa.types.is_dictionary(kind) else kind) not in _TEXT_TYPES:
                    raise TsuzuriError(f"{path}: the column `{name}` holds {kind}, not text.")
            yield file
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise TsuzuriError(f"{path} cannot be read as Parquet: {error}") from None


def read_documents(path: Path, name: str, columns: Mapping[str, str]) -> Iterator[pa.RecordBatch]:
    """In the form of `DOCUMENTS`. The file's `name` goes into the ids. The texts never become Python's strings."""
    with open_text_table(path, columns) as file:
        first_row = 0
        for batch in file.iter_batches(1000, columns=list(columns.values()), use_threads=False):
            batch.validate(full=True)
            urls, texts = (batch[columns[role]].cast(TEXT) for role in ("url", "text"))
            rows = enumerate(urls.to_pylist(), first_row)
            ids = [str(uuid.uuid5(uuid.NAMESPACE_URL, f"{name} {row} {url}")) for row, url in rows]
            known = {"doc_id": pa.array(ids, TEXT), "url": urls.fill_null(""), "segments": _segments(texts)}
            documents = pa.table(_filled(DOCUMENTS.fields, known, _NO_PAGE, len(batch)))
            # Later stages hold a batch at a time, so one of long texts is divided.
            yield from documents.to_batches(len(batch) // (1 + texts.nbytes // RowWriter.MAX_BYTES) or 1)
            first_row += len(batch)


def _segments(texts: pa.StringArray) -> pa.ListArray:
    """One for each text that is not empty, so that it comes out exactly as it went in."""
    has_text = pc.greater(pc.binary_length(texts), 0).fill_null(False)
    kept = texts.filter(has_text)
    fields = [(field.name, field.type) for field in SEGMENTS.value_type]
    parts = _filled(fields, {"text": kept}, text_segment(""), len(kept))
    offsets = pa.concat_arrays([pa.array([0], pa.int32()), pc.cumulative_sum(has_text.cast(pa.int32()))])
    return pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays(list(parts.values()), list(parts)))


def _filled(
    fields: Sequence[tuple[str, pa.DataType]], known: Mapping[str, pa.Array], constants: Mapping[str, object], rows: int
) -> dict[str, pa.Array]:
    return {
        name: known[name] if name in known else pa.repeat(pa.scalar(constants.get(name), kind), rows)
        for name, kind in fields
    }
