"""Tells a hidden part of the text, such as a collapsed answer, from a dialog that a script may lay over the page."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import accumulate

from lxml.html import HtmlElement

from tsuzuri.extraction.layout import Box, Layout
from tsuzuri.extraction.names import DIALOG_ATTRIBUTES, Name, first_class, names_of
from tsuzuri.extraction.visibility import LONGEST_NAME
from tsuzuri.text.prose import READ_MORE

_OPENER_ATTRIBUTES = frozenset({"aria-expanded", "aria-controls", "onclick", "data-toggle", "data-bs-toggle"})
_SHUTTING_ATTRIBUTES = DIALOG_ATTRIBUTES | {"x-cloak", "x-show", "v-show", "v-if"}
_QUESTION_NAME = re.compile(r"(?<![a-zA-Z])(?:[qQ](?![-\w])|[qQ]uestion)")
_QUESTION_ENDS = ("?", "？", "か。", "すか", "教えてください", "教えてください。")
_DIALOG_WORD = re.compile("modal|pop-?up|dialog", re.IGNORECASE)
_DIALOG_NAME = re.compile(
    r"""(?<!\S) (?!(?:has|is|no|with|open|show|btn|link)[-_])  # Those only call one.
    (?:[\w-]{0,30}?(?:modal|pop-?up|dialog) | pum) (?:[-_]*(?:window|wrap|wrapper|overlay|container|box))? (?!\S)""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSE = re.compile("(?:[×✕✖x]|閉じる|とじる|close|キャンセル|同意する|ok){1,2}", re.IGNORECASE)
_HIDDEN, _DIALOG, _FOLDED = map(int, (Name.HIDDEN, Name.DIALOG, Name.FOLDED))
_TEXT = int(Name.BODY | Name.ARTICLE)
_SHOWN_IN_TURN = int(Name.SLIDER | Name.FOLDED | Name.BUTTON)
_FEWEST_PANELS = 3
_SMALLEST_TEXT = 200
"""In bytes of prose. A page with less beside a hidden box may show that box once it has loaded."""


def closed_dialogs(layout: Layout, boxes: list[tuple[Box, int]]) -> set[Box]:
    """`boxes` are given with their names. A dialog is no part of the text, however much prose it holds."""
    large = ((box, names | _HIDDEN * _is_unspoken(box)) for box, names in boxes if layout.size_of(box) > 100)
    suspects = [(box, names) for box, names in large if names & (_HIDDEN | _DIALOG)]
    dialogs = [box for box, names in suspects if box.tag != "body" and _is_closed_dialog(layout, box, names)]
    if not dialogs:
        return set()
    prose = list(accumulate((max(block.size - 2 * block.linked - 30, 0) for block in layout.blocks), initial=0))
    # A site that has several of one form, such as one for each product, tells its own story in them.
    forms = Counter((box.tag, first_class(box.element)) for box, _ in suspects)
    panels = [box for box, _ in suspects if forms[box.tag, first_class(box.element)] >= _FEWEST_PANELS]
    starts = [box.start for box in panels]
    has_dialog_panels = any(_DIALOG_WORD.search(first_class(box.element)) for box in panels)
    closed = set()
    for box in dialogs:
        own = prose[box.end] - prose[box.start]
        is_panel = bisect_left(starts, box.start) < bisect_left(starts, box.end)
        if prose[-1] - own >= _SMALLEST_TEXT and not is_panel and not (has_dialog_panels and 2 * own < prose[-1]):
            closed.add(box)
    return closed


def _is_unspoken(box: Box) -> bool:
    """What a style sheet hides is often hidden from screen readers too."""
    return bool(box.element.get("aria-hidden") == "true")


def _is_closed_dialog(layout: Layout, box: Box, names: int) -> bool:
    element = box.element
    if box.tag == "dialog" or element.get("role") in ("dialog", "alertdialog"):
        return element.get("open") is None
    if next(element.iter("main"), None) is not None:
        return False
    if not names & _HIDDEN:
        is_named = _DIALOG_NAME.search(f"{element.get('class')} {element.get('id')}"[:LONGEST_NAME]) is not None
        is_shut = not _SHUTTING_ATTRIBUTES.isdisjoint(element.keys())
        return (is_named or is_shut) and next(element.iter("h1"), None) is None
    if names & _DIALOG:
        return next(element.iter("h1"), None) is None or layout.size_before[box.start] > _SMALLEST_TEXT
    if names & _FOLDED or unfolds(box):
        return False
    edges = (layout.blocks[box.start], layout.blocks[box.end - 1])
    return any(_CLOSE.fullmatch(block.letters) for block in edges) or _stands_apart(box)


def _stands_apart(box: Box) -> bool:
    """It is not the rest of an article, one of a row of tabs or slides, or a page that is still loading."""
    name = first_class(box.element)
    beside = (other for other in (box.element.getprevious(), box.element.getnext()) if other is not None)
    if (name and name in map(first_class, beside)) or next(box.element.iter("h1", "article"), None) is not None:
        return False
    if box.element.get("id", "").startswith("S:"):  # React streams a part of the page so.
        return False
    after = box.element.getnext()
    if names_of(box.element, box.tag) & _TEXT or (after is not None and _opens(after)):
        return False
    outer: Box | None = box
    while outer is not None and outer.tag != "body":
        if names_of(outer.element, outer.tag) & _SHOWN_IN_TURN:
            return False
        outer = outer.parent
    return True


def unfolds(box: Box) -> bool:
    """Whether a hidden box is an answer or a panel, which a click on what stands before it opens."""
    around = filter(None, [box.parent, box.parent and box.parent.parent])
    if box.tag == "dd" or box.element.get("aria-labelledby"):
        return True
    if any(outer.tag != "body" and names_of(outer.element, outer.tag) & _FOLDED for outer in around):
        return True
    opener = box.element.getprevious()
    return opener is not None and (_opens(opener) or any(map(_asks, (opener, *opener[:2]))))


def _opens(control: HtmlElement) -> bool:
    return any(
        element.tag == "button"
        or names_of(element, element.tag) & _FOLDED
        or not _OPENER_ATTRIBUTES.isdisjoint(element.keys())
        or READ_MORE.search((element.text or "").rstrip()[-20:])
        for element in (control, *control[:2])
    )


def _asks(element: HtmlElement) -> bool:
    words = (element.text or "").strip()
    is_named = _QUESTION_NAME.search(element.get("class", "")[:LONGEST_NAME]) is not None
    return is_named or words.endswith(_QUESTION_ENDS) or words.startswith(("Q", "Ｑ"))
