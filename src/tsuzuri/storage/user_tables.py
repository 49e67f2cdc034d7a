"""Tables that users save from a spreadsheet or write by hand: CSV, TSV and the like, with a header."""

import csv
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError

DELIMITERS = ",\t;|"
HEADER_WITHIN_LINES = 20
LONGEST_CELL = 20_000_000


class NoHeaderError(TsuzuriError):
    """The caller says which columns it wants."""


def column_name(cell: str) -> str:
    return cell.strip().lower()


def table_rows(
    path: Path, lines: Iterable[str], required: Sequence[Collection[str]], optional: Collection[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number, and its cells in the wanted columns.

    The header is the first line that names one column of each group in `required`. Empty rows, comments and repeats
    of the header are left out.
    """
    lines = iter(lines)
    head = list(islice(lines, HEADER_WITHIN_LINES))
    lines_before, delimiter = _find_header(head, required)
    csv.field_size_limit(LONGEST_CELL)
    reader = csv.reader(chain(head[lines_before:], lines), delimiter=delimiter, skipinitialspace=True)
    header = [column_name(cell) for cell in next(reader)]
    columns = {name: header.index(name) for name in chain(*required, optional) if name in header}
    if repeated := [name for name in columns if header.count(name) > 1]:
        raise TsuzuriError(f"{path}, line {lines_before + 1}: there are two columns named `{repeated[0]}`.")
    line = lines_before + reader.line_num + 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells) and not cells[0].startswith("#") and list(map(column_name, cells)) != header:
                if len(cells) <= max(columns.values()) or any(cells[len(header) :]):
                    raise csv.Error(f"it has {len(cells)} cells, but the header has {len(header)}")
                if any("\n" in cells[place] for place in columns.values()):
                    raise csv.Error("a quotation mark is not closed")
                yield line, {name: cells[place] for name, place in columns.items()}
            line = lines_before + reader.line_num + 1
    except csv.Error as error:
        raise TsuzuriError(
            f'{path}, line {line}: {error}. A cell that holds {delimiter!r} must be written as "...".'
        ) from None


def _find_header(head: Sequence[str], required: Sequence[Collection[str]]) -> tuple[int, str]:
    """The index of the header's line, and the delimiter with which it names the columns."""
    for index, text in enumerate(head):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([text[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            names = set(map(column_name, cells))
            if all(names.intersection(group) for group in required):
                return index, delimiter
    raise NoHeaderError
