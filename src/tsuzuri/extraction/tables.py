"""Tells the tables that hold data from those that lay out a page, and finds each cell's column."""

from collections.abc import Iterator
from dataclasses import dataclass

from tsuzuri.extraction.layout import BREAK, HEADING_TAGS, Block, Box, Layout, unmarked

_CELL_TAGS = ("td", "th")
_MAX_SPANNED_COLUMNS = 64
_LARGEST_CELL = 240
_LARGEST_CELL_UNDER_HEADER = 1200


@dataclass(slots=True, eq=False)
class Row:
    """A table row that reads as one line."""

    box: Box
    table: Box | None
    columns: dict[Box, int]
    """Of each box that holds one of its blocks. Empty where the table has a single column of text."""
    number: int = 0


def find_rows(layout: Layout, as_grid: bool) -> dict[Box, Row]:
    """The row of each box that holds a block in one. Without `as_grid`, only rows of one-line cells, and no columns."""
    if next(layout.boxes[0].element.iter("tr"), None) is None:
        return {}
    cell_of: dict[Box | None, Box] = {}
    cells: dict[Box, list[Box]] = {}
    nesting: set[Box | None] = set()
    for box in layout.boxes:
        if box.tag == "tr":
            cells[box] = []
            if outer := cell_of.get(box.parent):
                nesting.add(outer.parent if layout.size_of(box) else None)
        if box.tag in _CELL_TAGS and box.parent in cells:
            cells[box.parent].append(box)
            cell_of[box] = box
        elif cell_of and (cell := cell_of.get(box.parent)):
            cell_of[box] = cell
    tables: dict[Box | None, list[Box]] = {}
    for box in cells:
        tables.setdefault(box.parent, []).append(box)
    found: dict[Box, Row] = {}
    for table, boxes in tables.items():
        has_header = any(cell.tag == "th" for box in boxes for cell in cells[box])
        largest = as_grid * (_LARGEST_CELL_UNDER_HEADER if has_header else _LARGEST_CELL)
        lines = {box for box in boxes if box not in nesting and _is_line(layout, box, cells[box], largest)}
        is_grid = as_grid and any(sum(layout.size_of(cell) > 0 for cell in cells[box]) > 1 for box in lines)
        number = 0
        for box, columns in zip(boxes, _columns([cells[box] for box in boxes]), strict=True):
            if box not in lines or not (is_grid or _is_line(layout, box, cells[box], 0)):
                continue
            number += layout.size_of(box) > 0
            row = Row(box, table, {}, number)
            for block in layout.blocks[box.start : box.end]:
                found[block.box] = row
                if is_grid:
                    row.columns[block.box] = columns.get(cell_of.get(block.box, box), 0)
    return found


def _is_line(layout: Layout, row: Box, cells: list[Box], largest: int) -> bool:
    """Each cell is one line, or is no larger than `largest` and has others beside it."""
    if row.preformatted or sum(map(layout.size_of, cells)) != layout.size_of(row):
        return False
    for cell in cells:
        blocks = [block for block in layout.blocks[cell.start : cell.end] if block.size]
        if any(block.box.preformatted and "\n" in block.marked.strip() for block in blocks):
            return False
        if not _is_one_line(blocks) and (
            len(cells) < 2 or layout.size_of(cell) > largest or any(block.box.tag in HEADING_TAGS for block in blocks)
        ):
            return False
    return True


def _is_one_line(blocks: list[Block]) -> bool:
    return len(blocks) < 2 and not any(BREAK in unmarked(block.marked).strip() for block in blocks)


def _columns(rows: list[list[Box]]) -> Iterator[dict[Box, int]]:
    """A cell that spans others stands in the first of them."""
    taken_until: dict[int, int] = {}
    for number, cells in enumerate(rows):
        columns, column = {}, 0
        for cell in cells:
            while taken_until.get(column, 0) > number:
                column += 1
            columns[cell] = column
            width, height = _span(cell, "colspan"), _span(cell, "rowspan")
            end = max(column + 1, min(column + width, _MAX_SPANNED_COLUMNS))
            if height > 1 and column < _MAX_SPANNED_COLUMNS:
                taken_until.update(dict.fromkeys(range(column, end), number + height))
            column = end
        yield columns


def _span(cell: Box, name: str) -> int:
    value = cell.element.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) < 6 else 1
