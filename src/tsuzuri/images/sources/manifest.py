"""A user's list of image URLs and local files, as CSV, TSV or JSON Lines."""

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
from tsuzuri.storage.user_tables import HEADER_WITHIN_LINES, NoHeaderError, column_name, table_rows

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
            yield from _table_rows(manifest, head, stream)


def _json_rows(manifest: Path, lines: Iterable[str]) -> Iterator[Row]:
    for line, text in enumerate(lines, 1):
        if not text.strip():
            continue
        try:
            fields = {column_name(key): value for key, value in json.loads(text).items()}
            url, path = fields["url"].strip(), (fields["path"] or "").strip()
            (url + path).encode()  # JSON can spell half of a surrogate pair.
        except (ValueError, KeyError, AttributeError, RecursionError):
            raise TsuzuriError(
                f'{manifest}, line {line}: each line must be one JSON object like {{"url": "...", "path": "..."}}.'
            ) from None
        yield line, url, path


def _table_rows(manifest: Path, head: list[str], rest: Iterable[str]) -> Iterator[Row]:
    try:
        for line, cells in table_rows(manifest, chain(head, rest), [["url"], ["path"]]):
            yield line, cells["url"], cells["path"]
    except NoHeaderError:
        first = next(((line, text.strip()) for line, text in enumerate(head, 1) if text.strip()), None)
        found = f"line {first[0]} is {_shown(first[1])[:200]!r}" if first else "the file is empty"
        raise TsuzuriError(f"{manifest} needs a header with the columns `url` and `path`, but {found}.") from None
