"""Frees code from its line numbers, and from the tables and boxes that highlighters set it in."""

import re
from functools import lru_cache
from itertools import pairwise

from lxml.html import HtmlElement

from tsuzuri.extraction.preprocessing.elements import each, replace_by_text

_NUMBERS_NAME = re.compile(
    r"line[-_]?(?:no|nr|num)|gutter|\b(?:lnt?|nums|blob-num|ln-n|ln-numbers)\b|user-select: *none", re.IGNORECASE
)
_NUMBERS = re.compile(r"[0-9\s.:|]*")
_CODE_CELL = re.compile(r"code|highlight|source", re.IGNORECASE)


def remove_line_numbers(body: HtmlElement) -> None:
    for row in each(body, "tr"):
        if len(row) == 2 and _is_gutter(row[0], row[1]):
            row[0].clear()
            # Either each line is a row, or one cell holds them all.
            table = next(row.iterancestors("table"), row)
            if row[1].find(".//pre") is None or len(row.getparent()[:2]) > 1:
                table.tag = "pre"
    for code in each(body, "pre"):
        if next(code.iterancestors("pre"), None) is not None:
            continue
        for element in each(code, "span", "div", "a", "code", "button"):
            if element.tag == "button" or (_is_named_gutter(element) and _only_numbers(element)):
                replace_by_text(element)
        for beside in (code.getprevious(), code.getnext()):
            if beside is not None and _is_named_gutter(beside) and _only_numbers(beside):
                replace_by_text(beside)


def _is_gutter(cell: HtmlElement, beside: HtmlElement) -> bool:
    is_named = _is_named_gutter(cell)
    if is_named and _CODE_CELL.search(beside.get("class", "")):
        return _only_numbers(cell)
    if not len(beside) or beside[0].tag not in ("pre", "code", "div") or not _only_numbers(cell):
        return False
    numbers = " ".join(cell.itertext()).split()
    counts_lines = all(number.isdecimal() and len(number) < 8 for number in numbers) and all(
        int(after) == int(before) + 1 for before, after in pairwise(numbers)
    )
    is_set_as_code = is_named or len(numbers) > 1 or beside[0].tag == "pre" or cell.find(".//pre") is not None
    return counts_lines and is_set_as_code and next(beside.iter("pre", "code"), None) is not None


def _only_numbers(element: HtmlElement) -> bool:
    return all(map(_NUMBERS.fullmatch, element.itertext()))


def _is_named_gutter(element: HtmlElement) -> bool:
    return _names_gutter(f"{element.get('class', '')} {element.get('style', '')}"[:200])


@lru_cache(1024)
def _names_gutter(names: str) -> bool:
    return _NUMBERS_NAME.search(names) is not None
