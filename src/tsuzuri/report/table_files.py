"""A table as CSV, Markdown and LaTeX. Cells may come from web pages, so each format keeps them as plain text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from tsuzuri.report.latex import as_latex
from tsuzuri.report.table import Table, one_line

# A spreadsheet set up for semicolons starts a new cell at each, quoted or not.
_FORMULA = re.compile(r'(^|;)(?=[ "]*[=+\-@＝＋－＠])')
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def as_csv(table: Table) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [_FORMULA.sub(r"\1'", one_line(cell)) if isinstance(cell, str) else cell for cell in row]
        for row in (table.columns, *table.rows)
    )
    return text.getvalue()


def as_markdown(table: Table) -> str:
    head, *body = ([_MARKDOWN.sub(r"\\\g<0>", one_line(cell)) for cell in row] for row in (table.columns, *table.rows))
    rule = ["---:" if numeric else "---" for numeric in table.numeric]
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))


FORMATS = {"csv": as_csv, "md": as_markdown, "tex": as_latex}


def table_files(tables: Iterable[Table]) -> Iterator[tuple[str, bytes]]:
    """File names and their bytes."""
    for table in tables:
        yield from ((f"{table.name}.{suffix}", write(table).encode()) for suffix, write in FORMATS.items())
