"""A table as LaTeX that fits the text block of a one-column paper, with no package but booktabs and longtable."""

import math
import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tsuzuri.report.table import Table, one_line

TEXT_WIDTH, TEXT_HEIGHT = 345, 520
"""In points: those of the article class at 10 pt, which has less room than most journals and conferences."""

# Where a URL, a checksum or Japanese may wrap.
_PIECE = re.compile(r"[!-~]{1,10}?(?:[/_&=]|(?![!-~]))|[!-~]{10}|[^ -~]{1,3}| ")
_WIDE = re.compile("[A-Zmw%&@#<>=+]")
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    # At the start of a row, the line break before would take these as its own arguments.
    | {character: f"{{{character}}}" for character in "[*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


class _Size(NamedTuple):
    command: str
    points: float
    """In an em, at the most."""
    line_height: float
    padding: int


_NORMAL, _SMALL, _SMALLEST = (
    _Size("", 10, 12, 6),
    _Size(r"\footnotesize", 8.5, 9.5, 3),
    _Size(r"\scriptsize", 7.9, 8, 2),
)


class _Layout(NamedTuple):
    size: _Size
    widths: list[float | None]
    """As shares of the line, for the columns that wrap."""
    is_long: bool


def as_latex(table: Table) -> str:
    """In the largest size that fits a page. Text wraps where it must, and a table that is still too long breaks."""
    cells = [list(map(one_line, row)) for row in (table.columns, *table.rows)]
    (command, _, _, padding), widths, is_long = _fitted(cells, table.numeric)
    environment = "longtable" if is_long else "tabular"
    layout = "".join(
        f"p{{{width:.3f}\\linewidth}}" if width else "r" if numeric else "l"
        for numeric, width in zip(table.numeric, widths, strict=True)
    )
    head, *body = map(partial(_row, widths=widths, numeric=table.numeric), cells)
    source = [
        f"% Needs \\usepackage{{booktabs{',longtable' if is_long else ''}}}. Japanese text needs luatexja or upLaTeX.",
        *([rf"\begingroup{command}\setlength{{\tabcolsep}}{{{padding}pt}}%"] if command else []),
        f"\\begin{{{environment}}}{{{layout}}}",
        r"\toprule",
        head,
        r"\midrule\endhead" if is_long else r"\midrule",
        *body,
        r"\bottomrule",
        f"\\end{{{environment}}}" + (r"\endgroup" if command else ""),
    ]
    return "\n".join(source) + "\n"


def _fitted(cells: list[list[str]], numeric: Sequence[bool]) -> _Layout:
    ems = [list(map(_ems, row)) for row in cells]
    widest = [max(column) for column in zip(*ems, strict=True)]
    # A number stays whole. A long column is judged by its head, as every piece has a short limit.
    narrowest = [
        max(_ems(piece) for cell in column[: None if whole else 200] for piece in _pieces(cell, whole) or [""])
        for column, whole in zip(zip(*cells, strict=True), numeric, strict=True)
    ]
    # A column with more text gets more of the line.
    amounts = [sum(column) for column in zip(*ems, strict=True)]
    claims = [math.sqrt(amount / max(amounts)) for amount in amounts]

    def in_size(size: _Size) -> _Layout:
        room = cap = (TEXT_WIDTH - 2 * size.padding * len(widest)) / size.points
        widths = widest
        while sum(widths) > room and cap > 0:
            widths = [
                min(most, max(least, cap * claim)) for least, most, claim in zip(narrowest, widest, claims, strict=True)
            ]
            cap -= 0.25
        # A wrapped line is seldom full.
        lines = sum(
            max(1 if em <= width else math.ceil(1.2 * em / width) for em, width in zip(row, widths, strict=True))
            for row in ems
        )
        shares = [w * size.points / TEXT_WIDTH if w < most else None for w, most in zip(widths, widest, strict=True)]
        return _Layout(size, shares, lines * size.line_height > TEXT_HEIGHT)

    normal = in_size(_NORMAL)
    if not normal.is_long and not any(normal.widths):
        return normal
    small = in_size(_SMALL)
    return in_size(_SMALLEST) if small.is_long else small


def _pieces(cell: str, whole_words: bool) -> list[str]:
    return re.findall("[^ ]+| ", cell) if whole_words else _PIECE.findall(cell)


def _ems(text: str) -> float:
    """A little more than the text's width in Computer Modern."""
    wide = len(_WIDE.findall(text))
    return 0.52 * len(text) + 0.28 * wide + 0.48 * (len(text) - len(text.encode("ascii", "ignore")))


def _row(row: Sequence[str], widths: Sequence[float | None], numeric: Sequence[bool]) -> str:
    columns = zip(row, widths, numeric, strict=True)
    cells = (_wrapping(cell, is_number) if width else _escaped(cell) for cell, width, is_number in columns)
    # \raggedright redefines the usual end of a row.
    return " & ".join(cells) + (r" \tabularnewline" if widths[-1] else r" \\")


def _wrapping(cell: str, is_number: bool) -> str:
    text = r"\allowbreak{}".join(map(_escaped, _pieces(cell, is_number)))
    text = text.replace(r"\allowbreak{} ", " ").replace(r" \allowbreak{}", " ")
    return (r"\raggedleft{}" if is_number else r"\raggedright{}") + text


def _escaped(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(_ESCAPES))
