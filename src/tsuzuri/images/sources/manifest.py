"""A user's list of image URLs and local files, as CSV, TSV or JSON Lines."""

import csv
import filecmp
import json
import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from tsuzuri.core import urls
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.user_files import open_text

COLUMNS = ("url", "path")
DELIMITERS = ",\t;|"
HEADER_WITHIN_LINES = 20

Row = tuple[int, str, str]
"""A line number, a URL and a path, as written."""


def read(manifest: Path, wanted: Callable[[str], bool] = lambda url: True) -> Iterator[tuple[str, Path]]:
    """Each wanted URL once, normalised, with its file. A row without a path lists nothing."""
    with closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE seen (url TEXT PRIMARY KEY, line, file) WITHOUT ROWID")
        for line, written_url, written_path in _rows(manifest):
            if not written_path:
                continue
            url = urls.normalise(written_url)
            if url is None:
                raise TsuzuriError(
                    f"{manifest}, line {line}: {_shown(written_url)[:200]!r} is not an absolute http(s) URL."
                )
            file = _locate(manifest.parent, written_path)
            earlier = seen.execute("SELECT line, file FROM seen WHERE url = ?", (url,)).fetchone()
            if earlier and not _same_bytes(Path(earlier[1]), file):
                raise TsuzuriError(
                    f"{manifest}, line {line}: {_shown(written_url)} is given the file {file}, "
                    f"but line {earlier[0]} gives it {earlier[1]}. Keep one of them."
                )
            if not earlier and wanted(url):
                seen.execute("INSERT INTO seen VALUES (?, ?, ?)", (url, line, str(file)))
                yield url, file


def is_file(path: Path) -> bool:
    """Unlike Path.is_file, this is simply false for a name that is too long or lies in a closed folder."""
    return os.path.isfile(path)  # noqa: PTH113


def _shown(written: str) -> str:
    """Without what could be a password or a token, though it need not be a valid URL."""
    return re.sub(r"(?<=//)[^/]*@|\?.*", "", written)


def _locate(folder: Path, written: str) -> Path:
    if "\\" in written and not is_file(folder / written):
        return folder / written.replace("\\", "/")
    return folder / written


def _same_bytes(one: Path, other: Path) -> bool:
    return one == other or (is_file(one) and is_file(other) and filecmp.cmp(one, other, shallow=False))


def _rows(manifest: Path) -> Iterator[Row]:
    with open_text(manifest) as stream:
        head = list(islice(stream, HEADER_WITHIN_LINES))
        if "".join(head).lstrip().startswith(("{", "[")):
            yield from _json_rows(manifest, chain(head, stream))
        else:
            header_line, delimiter = _find_header(manifest, head)
            yield from _table_rows(manifest, chain(head[header_line:], stream), header_line, delimiter)


def _json_rows(manifest: Path, lines: Iterable[str]) -> Iterator[Row]:
    for line, text in enumerate(lines, 1):
        if not text.strip():
            continue
        try:
            fields = {_column_name(key): value for key, value in json.loads(text).items()}
            url, path = fields["url"].strip(), (fields["path"] or "").strip()
            (url + path).encode()  # JSON can spell half of a surrogate pair.
        except (ValueError, KeyError, AttributeError, RecursionError):
            raise TsuzuriError(
                f'{manifest}, line {line}: each line must be one JSON object like {{"url": "...", "path": "..."}}.'
            ) from None
        yield line, url, path


def _column_name(cell: str) -> str:
    return cell.strip().lower()


def _find_header(manifest: Path, head: list[str]) -> tuple[int, str]:
    """The index of the first line that names both columns, and the delimiter with which it does."""
    for index, text in enumerate(head):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([text[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            if set(COLUMNS) <= set(map(_column_name, cells)):
                return index, delimiter
    first = next(((line, text.strip()) for line, text in enumerate(head, 1) if text.strip()), None)
    found = f"line {first[0]} is {_shown(first[1])[:200]!r}" if first else "the file is empty"
    raise TsuzuriError(f"{manifest} needs a header with the columns `url` and `path`, but {found}.")


def _table_rows(manifest: Path, lines: Iterable[str], lines_before: int, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    header = [_column_name(cell) for cell in next(reader)]
    if repeated := [name for name in COLUMNS if header.count(name) > 1]:
        raise TsuzuriError(f"{manifest}, line {lines_before + 1}: there are two columns named `{repeated[0]}`.")
    url_column, path_column = map(header.index, COLUMNS)
    line = lines_before + reader.line_num + 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells) and not cells[0].startswith("#") and list(map(_column_name, cells)) != header:
                if len(cells) <= max(url_column, path_column) or any(cells[len(header) :]):
                    raise csv.Error(f"it has {len(cells)} cells, but the header has {len(header)}")
                if "\n" in cells[url_column] + cells[path_column]:
                    raise csv.Error("a quotation mark is not closed")
                yield line, cells[url_column], cells[path_column]
            line = lines_before + reader.line_num + 1
    except csv.Error as error:
        raise TsuzuriError(
            f'{manifest}, line {line}: {error}. A cell that holds {delimiter!r} must be written as "...".'
        ) from None
