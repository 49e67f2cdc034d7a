"""A page as a reader meets it: a flat list of blocks, each inside nested boxes."""

from dataclasses import dataclass
from itertools import accumulate

from lxml import etree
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
_CONTROL_TAGS = frozenset({"a", "button", "label"})
_PREFORMATTED_TAGS = frozenset({"listing", "plaintext", "pre", "xmp"})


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
    text = "".join(unmarked(marked).split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def lay_out(root: HtmlElement, max_depth: int) -> Layout:
    box = Box(root, "html", None, 0, 0, False)
    boxes = [box]
    blocks: list[Block] = []
    parts: list[str] = []
    images: list[HtmlElement] = []
    controls: list[HtmlElement] = []
    lead = link = None
    depth = linked = 0

    def end_block() -> None:
        nonlocal images, linked, lead, link
        marked = "".join(parts)
        text = letters(marked)
        if text or images:
            blocks.append(
                Block(
                    marked, text, images, len(text.encode()), linked, box, box.element if lead is None else lead, link
                )
            )
            images, linked = [], 0
        lead = link = None
        parts.clear()

    # This loop is most of the fast engine's time, hence one function with local variables.
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if event == "start":
            depth += 1
            if depth > max_depth:
                raise ItemError("too_deep")
            if tag in BOX_TAGS:
                if parts:
                    end_block()
                box = Box(element, tag, box, len(blocks), 0, box.preformatted or tag in _PREFORMATTED_TAGS)
                boxes.append(box)
            elif tag in _CONTROL_TAGS:
                if tag != "a" or element.get("href") is not None:
                    controls.append(element)
            elif tag == "br":
                parts.append(BREAK)
            elif tag in IMAGE_TAGS:
                parts.append(IMAGE)
                images.append(element)
            elif tag in UNREAD_TAGS:
                walk.skip_subtree()
                if tag == "noscript" and element.getparent().tag != "noscript":
                    for image in element.iter(IMAGE_TAGS):
                        parts.append(IMAGE)
                        images.append(image)
                continue
            if parts and tag not in IMAGE_TAGS:
                parts.append(EDGE)
            text = element.text
        else:
            depth -= 1
            if tag in BOX_TAGS:
                if parts:
                    end_block()
                box.end = len(blocks)
                box = box.parent or box
            elif tag not in IMAGE_TAGS:
                if controls and controls[-1] is element:
                    controls.pop()
                if parts:
                    parts.append(EDGE)
            text = element.tail
        if not text:
            continue
        if not text.isspace():
            parts.append(text)
            if lead is None:
                lead = element if event == "start" else element.getparent()
            if controls:
                linked += len(letters(text).encode())
                link = controls[-1] if link is None else link
        elif parts or box.preformatted:
            parts.append(text)
    end_block()
    box.end = len(blocks)
    size_before = list(accumulate([block.size for block in blocks], initial=0))
    return Layout(blocks, boxes, size_before, list(accumulate([block.linked for block in blocks], initial=0)))
