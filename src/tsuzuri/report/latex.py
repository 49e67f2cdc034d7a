"""A table as LaTeX that fits the text block of a one-column paper, with no package but booktabs and longtable."""

import math
import re
from collections.abc import Sequence

from tsuzuri.report.table import Table, one_line

TEXT_WIDTH, TEXT_HEIGHT = 345, 520
"""In points: those of the article class at 10 pt, which has less room than most journals and conferences."""

# The command, then in points the font's size, the height of a line and the padding on each side of a cell.
_SIZES = (("", 10.0, 12.0, 6), (r"\footnotesize", 8.5, 9.5, 3), (r"\scriptsize", 7.9, 8.0, 3))
# Where a URL, a checksum or Japanese may wrap.
_PIECE = re.compile(r"[!-~]{1,10}?(?:[/_&=]|(?![!-~]))|[!-~]{10}|[^ -~]{1,3}| ")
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


def as_latex(table: Table) -> str:
    """In the largest size that fits a page. Text wraps where it must, and a table that is still too long breaks."""
    cells = [list(map(one_line, row)) for row in (table.columns, *table.rows)]
    ems = [list(map(_ems, row)) for row in cells]
    widest = [max(column) for column in zip(*ems, strict=True)]
    for size in _SIZES:
        command, points, line_height, padding = size
        cap = _cap(widest, (TEXT_WIDTH - 2 * padding * len(widest)) / points)
        # A wrapped line is seldom full.
        lines = sum(1 if max(row) <= cap else math.ceil(1.2 * max(row) / cap) for row in ems)
        is_long = lines * line_height > TEXT_HEIGHT
        if not is_long and (command or cap >= max(widest)):
            break
    environment = "longtable" if is_long else "tabular"
    wraps = [width > cap for width in widest]
    layout = "".join(
        f"p{{{cap * points / TEXT_WIDTH - 0.0005:.3f}\\linewidth}}" if wrapped else "r" if numeric else "l"
        for numeric, wrapped in zip(table.numeric, wraps, strict=True)
    )
    head, *body = (_row(row, wraps) for row in cells)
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


def _cap(widths: Sequence[float], room: float) -> float:
    """The width to which the widest columns must be cut for all to fit."""
    ordered = sorted(widths)
    for index, width in enumerate(ordered):
        if width > (share := room / (len(ordered) - index)):
            return max(share, 2)
        room -= width
    return math.inf


def _ems(text: str) -> float:
    """A little more than the text's width in Computer Modern."""
    wide = sum(1 for character in text if character.isupper() or character in "mw%&@#<>=+")
    return 0.52 * len(text) + 0.28 * wide + 0.48 * (len(text) - len(text.encode("ascii", "ignore")))


def _row(row: Sequence[str], wraps: Sequence[bool]) -> str:
    cells = (_wrapping(cell) if wrapped else _escaped(cell) for cell, wrapped in zip(row, wraps, strict=True))
    # \raggedright redefines the usual end of a row.
    return " & ".join(cells) + (r" \tabularnewline" if wraps[-1] else r" \\")


def _wrapping(cell: str) -> str:
    text = r"\allowbreak{}".join(map(_escaped, _PIECE.findall(cell)))
    return r"\raggedright{}" + text.replace(r"\allowbreak{} ", " ").replace(r" \allowbreak{}", " ")


def _escaped(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(_ESCAPES))
