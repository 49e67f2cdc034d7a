"""Other people's Parquet files of URLs and text."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tsuzuri.core.errors import TsuzuriError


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


_TEXT_TYPES = ("string", "large_string", "string_view", "null")


def read_texts(path: Path, columns: Mapping[str, str]) -> Iterator[tuple[str | None, str | None]]:
    with open_text_table(path, columns) as file:
        for batch in file.iter_batches(1000, columns=list(columns.values()), use_threads=False):
            yield from zip(batch[columns["url"]].to_pylist(), batch[columns["text"]].to_pylist(), strict=True)
