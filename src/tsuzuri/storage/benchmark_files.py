"""The items of benchmarks, from files of any layout: every text in a record counts, whatever its key."""

import csv
import json
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.text_tables import open_parquet
from tsuzuri.storage.user_files import open_text

MOST_CHARACTERS = 20_000_000
_ID_KEYS = ("id", "q_id", "qid", "question_id", "task_id")

Records = Iterator[tuple[int, object]]
"""Each with the number of its line or row, from 1."""


def read_items(paths: Sequence[Path]) -> Iterator[tuple[str, list[str]]]:
    """Each item's name, such as `test.jsonl:12 (id 8939)`, and its texts."""
    folder = os.path.commonpath([path.resolve().parent for path in paths]) if paths else ""
    characters = 0
    for path in paths:
        if not path.name.lower().endswith(SUFFIXES):
            raise TsuzuriError(f"`decontaminate`: {path} should end in one of {', '.join(_READERS)}.")
        name, before = (path.resolve().parent / path.name).relative_to(folder), characters
        for number, record in _READERS[Path(path.name.lower().removesuffix(".gz")).suffix](path):
            texts = list(_texts(record))
            characters += sum(map(len, texts))
            if characters > MOST_CHARACTERS:
                raise TsuzuriError(
                    f"`decontaminate`: with {path} the benchmarks have over {MOST_CHARACTERS:,} characters. "
                    "List their test and validation sets only."
                )
            yield f"{name}:{number}{_identifier(record)}", texts
        if characters == before:
            raise TsuzuriError(f"`decontaminate`: {path} holds no text.")


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _identifier(record: object) -> str:
    values = [record[key] for key in _ID_KEYS if key in record] if isinstance(record, dict) else []
    return f" (id {values[0]!s:.60})" if values else ""


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with open_text(path) as stream:
        yield from ((number, line) for number, line in enumerate(stream, 1) if line.strip())


def _json_lines(path: Path) -> Records:
    for number, line in _lines(path):
        try:
            yield number, json.loads(line)
        except (ValueError, RecursionError) as error:
            raise TsuzuriError(f"`decontaminate`: {path}, line {number} is not one JSON value: {error}") from None


def _separated(delimiter: str, quoted: bool, path: Path) -> Records:
    """The first row is an item too, as many benchmarks have no header."""
    csv.field_size_limit(MOST_CHARACTERS)
    with open_text(path) as stream:
        rows = csv.reader(
            stream, delimiter=delimiter, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE, strict=True
        )
        try:
            yield from enumerate(rows, 1)
        except csv.Error as error:
            raise TsuzuriError(f"`decontaminate`: {path}, line {rows.line_num}: {error}") from None


def _parquet_rows(path: Path) -> Records:
    with open_parquet(path) as file:
        # Only the columns of text and whole numbers are read: a benchmark may hold its pictures too.
        columns = [
            column.path
            for column in file.schema
            if column.logical_type.type in ("STRING", "JSON") or column.path in _ID_KEYS
        ]
        batches = file.iter_batches(1000, columns=columns, use_threads=False)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)


_READERS: dict[str, Callable[[Path], Records]] = {
    ".jsonl": _json_lines,
    ".json": _json_lines,  # JGLUE's files have this suffix and a record a line.
    ".csv": partial(_separated, ",", True),
    ".tsv": partial(_separated, "\t", False),
    ".parquet": _parquet_rows,
    ".txt": _lines,
}
SUFFIXES = (*_READERS, *(f"{suffix}.gz" for suffix in _READERS if suffix != ".parquet"))
