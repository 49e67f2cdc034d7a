"""Says what each block is: a heading, a list item, a quotation, code or a formula."""

import re
from collections.abc import Collection
from typing import NamedTuple

from tsuzuri.core.documents import Role
from tsuzuri.extraction.layout import HEADING_TAGS, Block, Box, unmarked

_CHANGES_CONTEXT = frozenset({"li", "blockquote", *HEADING_TAGS})
_DEEPEST_LIST = 8
_FORMULA = re.compile(r"\\\[(?:(?!\\\]).)++\\\]|\$\$[^$]++\$\$", re.DOTALL)


class Form(NamedTuple):
    role: Role = "paragraph"
    level: int = 0
    number: int | None = None


PARAGRAPH = Form()


class _Context(NamedTuple):
    """What a box passes on to those inside it."""

    heading: int = 0
    is_quoted: bool = False
    depth: int = 0
    item: Box | None = None
    code: Box | None = None


def _entered(context: _Context, box: Box) -> _Context:
    heading, is_quoted, depth, item, code = context
    if box.tag in HEADING_TAGS:
        heading = HEADING_TAGS[box.tag]
    elif box.tag == "li":
        item, depth = box, min(depth + 1, _DEEPEST_LIST)
    elif box.tag == "blockquote":
        is_quoted = True
    elif box.preformatted:
        code = code or box
    elif box.tag in ("p", "ul", "ol") and box.parent and box.start > box.parent.start:
        heading = 0  # The heading was left open.
    return _Context(heading, is_quoted, depth, item, code)


class Roles:
    """Ask for the blocks in the page's order. `frames` only arrange the page, and give no role to what they hold."""

    def __init__(self, frames: Collection[Box] = ()) -> None:
        self._contexts: dict[Box | None, _Context] = dict.fromkeys([None, *frames], _Context())
        self._numbers: dict[Box, int | None] = {}
        self._last_numbers: dict[Box | None, int] = {}

    def of(self, block: Block) -> Form:
        context = self._context(block.box)
        if context.code:
            return Form("code")
        if ("\\[" in block.marked or "$$" in block.marked) and _FORMULA.fullmatch(unmarked(block.marked).strip()):
            return Form("formula")
        if context.heading:
            return Form("heading", context.heading)
        if context.is_quoted:
            return Form("quotation")
        if context.item is None:
            return PARAGRAPH
        if context.item in self._numbers:
            return Form("paragraph", context.depth)
        self._numbers[context.item] = number = self._number(context.item)
        return Form("list_item", context.depth, number)

    def code_box(self, block: Block) -> Box | None:
        """The outermost preformatted box around it, whose blocks are lines of one piece of code."""
        return self._context(block.box).code if block.box.preformatted else None

    def _context(self, box: Box | None) -> _Context:
        unknown = []
        while box is not None and box not in self._contexts:
            unknown.append(box)
            box = box.parent
        context = self._contexts[box]
        for inner in reversed(unknown):
            if inner.tag in _CHANGES_CONTEXT or inner.preformatted or context.heading:
                context = _entered(context, inner)
            self._contexts[inner] = context
        return context

    def _number(self, item: Box) -> int | None:
        if item.parent is None or item.parent.tag != "ol":
            return None
        last = self._last_numbers.get(item.parent)
        given = item.element.get("value") or (item.parent.element.get("start", "") if last is None else "")
        number = int(given) if given.isdecimal() and len(given) < 7 else (last or 0) + 1
        self._last_numbers[item.parent] = number
        return number
