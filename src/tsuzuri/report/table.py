"""A table, apart from the format that shows it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

Cell = str | int | float | Decimal | None

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


@dataclass
class Table:
    name: str
    """The stem of its files, and its key in reports/captions.toml."""
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it is set flush right."""
        return [not any(isinstance(row[index], str) for row in self.rows) for index in range(len(self.columns))]


def fixed(value: float, places: int = 1) -> Decimal:
    """A number that keeps its trailing zeros, so that a column lines up."""
    return Decimal(f"{value:.{places}f}")


def percent(part: float, whole: float) -> Decimal | None:
    return fixed(100 * part / whole) if whole else None


def shown(cell: Cell) -> str:
    """
    >>> [shown(cell) for cell in (1234567, 20000.0, 0.16666667, fixed(1000), None)]
    ['1,234,567', '20,000', '0.166667', '1,000.0', '']
    """
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, float):
        return f"{cell:,.0f}" if abs(cell) >= 1e5 else f"{cell:,.6g}"
    return f"{cell:,}"


def one_line(cell: Cell) -> str:
    return _BLANKS.sub(" ", shown(cell)).strip()


def short(value: float) -> str:
    """For an axis.

    >>> [short(value) for value in (0.25, 400, 1500, 2e7)]
    ['0.25', '400', '1.5k', '20M']
    """
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.3g}{suffix}" if abs(value) < 999 * size else f"{value / size:.0f}{suffix}"
    return f"{value:g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    """
    >>> [duration(seconds) for seconds in (0.4, 89, 600, 9000, 4e5)]
    ['0.4 s', '89 s', '10 min', '2.5 h', '111 h']
    """
    value, unit = (seconds, "s") if seconds < 90 else (seconds / 60, "min") if seconds < 5400 else (seconds / 3600, "h")
    return f"{value:,.0f} {unit}" if value >= 10 or unit == "min" else f"{value:.1f} {unit}"


def size(count: float) -> str:
    """
    >>> [size(count) for count in (950, 1234567, 9e13)]
    ['950 B', '1.23 MB', '90 TB']
    """
    power = min(4, (len(f"{count:.0f}") - 1) // 3)
    return f"{float(f'{count / 1000**power:.3g}'):g} {('B', 'kB', 'MB', 'GB', 'TB')[power]}"
