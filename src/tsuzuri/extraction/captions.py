"""Finds the captions among the blocks, and the images that each describes."""

import re
from collections.abc import Container
from functools import lru_cache

from lxml.html import HtmlElement

from tsuzuri.extraction.layout import BREAK, EDGE, HEADING_TAGS, IMAGE, Block, Box, Layout, letters
from tsuzuri.extraction.visibility import LONGEST_NAME

_CAPTION_NAME = re.compile(
    r"caption|(?<![a-z])(?:cap|capt|cutline)(?![a-z])|(?:img|image|photo|pic)[-_]*(?:cap|credit)", re.I
)
_FRAME_NAME = re.compile(
    r"(?<![a-z])(?:photo|image|img|pic|picture|fig|figure|thumbinner)(?:[-_]?(?:box|wrap))?(?!\S)", re.I
)
_SMALL_PRINT = frozenset({"em", "i", "small", "cite"})
_LARGEST_DECLARED = 900
_LARGEST_INFERRED = 180
"""In bytes: 60 Japanese characters."""
_REACH = 4
_MAX_PICTURES = 24
_MAX_BLOCKS = 64


Captions = dict[int, list[HtmlElement]]
"""The images of each caption, by the index of its block."""


def find_captions(layout: Layout, among: Container[Block]) -> Captions:
    """A caption stands next to its images, or in their figure."""
    blocks = layout.blocks
    near_images = {
        near for index, block in enumerate(blocks) if block.images for near in range(index - 1, index + _REACH)
    }
    found = {}
    for index in sorted(near_images):
        if 0 <= index < len(blocks) and blocks[index] in among and 0 < blocks[index].size <= _LARGEST_DECLARED:
            images = _described(layout, index)
            if 0 < len(images) <= _MAX_PICTURES:
                found[index] = images
    return found


def _described(layout: Layout, index: int) -> list[HtmlElement]:
    block = layout.blocks[index]
    if block.box.tag in HEADING_TAGS or block.box.preformatted:
        return []
    if block.images:
        return block.images if _captions_own_image(block) else []
    if caption := _declared_caption(layout, block):
        return _images_beside(layout, caption)
    frame = block.box if block.box.start < index else block.box.parent
    is_framed = (
        frame is not None
        and frame.end == index + 1
        and layout.size_of(frame) == block.size <= _LARGEST_INFERRED
        and (frame.tag == "figure" or _names(frame.element)[1])
    )
    return _images_in(layout, frame) if frame and is_framed else []


def _captions_own_image(block: Block) -> bool:
    """As in `<p><img><br><em>…</em></p>`, where the words follow the picture and are set apart."""
    before, _, words = block.marked.rpartition(IMAGE)
    if letters(before):
        return False
    if _names(block.lead)[0] or (block.box.tag == "figure" and block.size <= _LARGEST_INFERRED):
        return block.lead is block.box.element or letters(words) == letters("".join(block.lead.itertext()))
    is_apart = block.lead.tag in _SMALL_PRINT and words.strip(EDGE + " ").startswith((BREAK, "\n"))
    return is_apart and block.size <= _LARGEST_INFERRED and letters(words) == letters("".join(block.lead.itertext()))


def _declared_caption(layout: Layout, block: Block) -> Box | None:
    found = block.box if _names(block.lead)[0] and block.size == layout.size_of(block.box) else None
    box: Box | None = block.box
    for _ in range(_REACH):
        if box is None or layout.size_of(box) > _LARGEST_DECLARED or box.end - box.start > _REACH:
            break
        if box.tag == "figcaption" or _names(box.element)[0]:
            inside = layout.blocks[box.start : box.end]
            if any(inner.box.tag in HEADING_TAGS for inner in inside):
                return None  # A slide's or a card's text is often called a caption.
            if any(inner.images for inner in inside):
                return found or block.box
            found = box
        box = box.parent
    return found


def _images_beside(layout: Layout, caption: Box) -> list[HtmlElement]:
    frame = caption
    for _ in range(_REACH):
        if frame.parent is None:
            break
        outer = frame.parent
        if outer.tag == "figure" and caption.tag == "figcaption":
            # One that holds a table, a quotation or code is about that.
            rest = layout.blocks[outer.start : min(outer.end, outer.start + _MAX_BLOCKS)]
            is_text = any(block.box.tag in ("td", "th", "pre", "blockquote") for block in rest)
            return [] if is_text else _images_in(layout, outer)
        if layout.size_of(outer) > layout.size_of(caption):
            break
        if images := _images_in(layout, frame := outer):
            return images
    before = layout.blocks[caption.start - 1]
    is_sibling = frame.parent is not None and frame.parent.start < caption.start
    return before.images if caption.start and is_sibling and not before.size else []


def _images_in(layout: Layout, box: Box) -> list[HtmlElement]:
    if box.end - box.start > _MAX_BLOCKS:
        return []
    return [image for block in layout.blocks[box.start : box.end] for image in block.images]


def _names(element: HtmlElement) -> tuple[bool, bool]:
    """Whether its class calls it a caption, and whether a picture's frame."""
    return _read_names(element.get("class", "")[:LONGEST_NAME])


@lru_cache(8192)
def _read_names(names: str) -> tuple[bool, bool]:
    return _CAPTION_NAME.search(names) is not None, _FRAME_NAME.search(names) is not None
