"""A page as a reader meets it: a flat list of blocks, each inside nested boxes."""

import re
from dataclasses import dataclass
from itertools import accumulate

from lxml.html import HtmlElement

from tsuzuri.core.errors import ItemError

# Marks inside a block's text. No parsed text holds a lone surrogate, so a page cannot forge the first two.
IMAGE = "\ud800"
EDGE = "\ud801"
"""The start or end of an inline element."""
BREAK = "\u2028"

BOX_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog", "dir", "div"}
    | {"dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header"}
    | {"hgroup", "hr", "legend", "li", "listing", "main", "menu", "nav", "ol", "p", "plaintext", "pre", "section"}
    | {"summary", "table", "td", "th", "tr", "ul", "xmp"}
)
UNREAD_TAGS = frozenset(
    {"applet", "audio", "canvas", "datalist", "head", "iframe", "noembed", "noframes", "noscript", "rp", "rt", "rtc"}
    | {"script", "select", "style", "svg", "template", "textarea", "title", "video"}
)
"""Elements whose text is no part of the page's running text."""
IMAGE_TAGS = ("img", "amp-img")
HEADING_TAGS = {f"h{level}": level for level in range(1, 7)}
_INLINE, _BOX, _CONTROL, _BREAK, _IMAGE, _UNREAD = range(6)
_KINDS = {
    **dict.fromkeys(BOX_TAGS, _BOX),
    **dict.fromkeys(("a", "button", "label"), _CONTROL),
    **dict.fromkeys(IMAGE_TAGS, _IMAGE),
    **dict.fromkeys(UNREAD_TAGS, _UNREAD),
    "br": _BREAK,
}
_PREFORMATTED_TAGS = frozenset({"listing", "plaintext", "pre", "xmp"})
_PHONE = r"[0０]\d{1,4}[-‐−－ー()（） ]{0,2}\d{1,4}[-‐−－ー)） ]?\d{3,4}"
_ENDS_WITH_PHONE = re.compile(rf"(?<!\d)(?=(?:\D{{0,2}}\d){{10}}){_PHONE}\Z|\+81[-\d ()]{{9,16}}\Z")
_STARTS_WITH_PHONE = re.compile(rf"(?=(?:\D{{0,2}}\d){{10}}){_PHONE}(?!\d)")


@dataclass(slots=True, eq=False)
class Box:
    """A block-level element, which holds `blocks[start:end]`."""

    element: HtmlElement
    tag: str
    parent: "Box | None"
    start: int
    end: int
    preformatted: bool


@dataclass(slots=True, eq=False)
class Block:
    """What stands between two box boundaries.

    `size` counts the UTF-8 bytes of its letters, which weighs Japanese and English about alike for what they say.
    `linked` is the part of that inside links and buttons.
    """

    marked: str
    letters: str
    images: list[HtmlElement]
    size: int
    linked: int
    box: Box
    lead: HtmlElement
    """The innermost element around its first words."""
    link: HtmlElement | None
    """The link or button around its first linked words."""


@dataclass(slots=True)
class Layout:
    blocks: list[Block]
    boxes: list[Box]
    """In document order, so a parent comes before its children. The first is the whole page."""
    size_before: list[int]
    """The total size of the blocks before each index."""
    linked_before: list[int]

    def size_of(self, box: Box) -> int:
        return self.size_before[box.end] - self.size_before[box.start]

    def is_within(self, box: Box, outer: Box) -> bool:
        """Judged by text alone, so that images make no difference."""
        before = self.size_before
        return before[outer.start] <= before[box.start] and before[box.end] <= before[outer.end]

    def link_share(self, box: Box) -> float:
        return (self.linked_before[box.end] - self.linked_before[box.start]) / max(self.size_of(box), 1)


def unmarked(marked: str) -> str:
    return marked.replace(EDGE, "").replace(IMAGE, "")


def letters(marked: str) -> str:
    """The printable characters other than white space, which no extractor changes."""
    text = "".join(marked.split())
    if text.isprintable() or (text := unmarked(text)).isprintable():
        return text
    return "".join(filter(str.isprintable, text))


def _runs_into_a_phone_number(parts: list[str], digits: str) -> bool:
    """As in `<a>03-1111-0020</a><span>9:00`, which a style sheet sets apart. Masking must see where the number ends."""
    if not parts[-1][-1].isdecimal():
        return False
    before = "".join([part[-20:] for part in parts[-5:]])
    return bool(_ENDS_WITH_PHONE.search(before) or _STARTS_WITH_PHONE.match(digits))


def lay_out(root: HtmlElement, max_depth: int, with_edges: bool) -> Layout:
    box = Box(root, "html", None, 0, 0, False)
    boxes = [box]
    blocks: list[Block] = []
    parts: list[str] = []
    images: list[HtmlElement] = []
    lead = link = control = None
    linked = 0

    def end_block() -> None:
        nonlocal images, linked, lead, link
        marked = "".join(parts)
        text = "" if lead is None else letters(marked)
        if text or images:
            first = box.element if lead is None else lead
            blocks.append(Block(marked, text, images, len(text.encode()), linked, box, first, link))
            images, linked = [], 0
        lead = link = None
        parts.clear()

    # Much of the fast engine's time goes here, hence one function with local variables, and no recursion.
    parent, element = root, next(iter(root), None)
    open_elements: list[tuple[HtmlElement, int]] = []
    while True:
        if element is not None:
            kind = _KINDS.get(tag := element.tag, _INLINE)
            if kind == _BOX:
                if parts:
                    end_block()
                box = Box(element, tag, box, len(blocks), 0, box.preformatted or tag in _PREFORMATTED_TAGS)
                boxes.append(box)
            elif kind == _CONTROL:
                if control is None and (tag != "a" or element.get("href") is not None):
                    control = element
            elif kind == _BREAK:
                parts.append(BREAK)
            elif kind == _IMAGE:
                parts.append(IMAGE)
                images.append(element)
            elif tag == "noscript" and parent.tag != "noscript":
                for image in element.iter(IMAGE_TAGS):
                    parts.append(IMAGE)
                    images.append(image)
            if kind == _UNREAD:
                text, element = element.tail, element.getnext()
            else:
                open_elements.append((parent, kind))
                if len(open_elements) >= max_depth:
                    raise ItemError("too_deep")
                parent, text, element = element, element.text, element[0] if len(element) else None
        elif open_elements:
            closed = parent
            parent, kind = open_elements.pop()
            if kind == _BOX:
                if parts:
                    end_block()
                box.end = len(blocks)
                box = box.parent or box
            elif closed is control:
                control = None
            text, element = closed.tail, closed.getnext()
        else:
            break
        if with_edges and parts and kind != _IMAGE:
            parts.append(EDGE)
        if not text:
            continue
        if not text.isspace():
            if text[0].isdecimal() and parts and _runs_into_a_phone_number(parts, text):
                parts.append(" ")
            parts.append(text)
            if lead is None:
                lead = parent
            if control is not None:
                linked += len(letters(text).encode())
                link = control if link is None else link
        elif parts or box.preformatted:
            parts.append(text)
    end_block()
    box.end = len(blocks)
    size_before = list(accumulate([block.size for block in blocks], initial=0))
    return Layout(blocks, boxes, size_before, list(accumulate([block.linked for block in blocks], initial=0)))
