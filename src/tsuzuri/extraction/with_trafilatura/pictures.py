"""Decides which images outside the chosen text belong with it."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate

from tsuzuri.extraction.layout import IMAGE, Block, Box, Layout

_REACH = 100
"""How much other text may lie between an image and the start or end of the chosen text."""


def with_pictures(layout: Layout, chosen: Mapping[int, Block], furniture: set[Box], tables: bool) -> dict[int, Block]:
    """The chosen blocks (given by index) and the images that go with them, in the page's order."""
    if not chosen:
        return {}
    blocks = layout.blocks
    first, last = min(chosen), max(chosen)
    chosen_before = list(accumulate((index in chosen for index in range(len(blocks))), initial=0))

    def has_chosen(box: Box) -> bool:
        return chosen_before[box.end] > chosen_before[box.start]

    articles = [box for box in layout.boxes if box.tag == "article" and has_chosen(box)]
    # The innermost <article> elements around the first and last text also hold the lead and closing images.
    opening = max((box.start for box in articles if box.start <= first < box.end), default=first)
    closing = min((box.end for box in articles if box.start <= last < box.end), default=last)

    def belongs(index: int) -> bool:
        """An image shares the fate of its closest box with text. Amid the article, only links count against it."""
        box = blocks[index].box
        if box in furniture and not has_chosen(box):
            return False
        while not layout.size_of(box) and box.parent is not None:
            if box.tag == "table" and not tables:
                return False
            box = box.parent
        if opening <= index < closing:
            return has_chosen(box) or layout.link_share(box) < 0.5
        start, end = (index, first) if index < first else (last + 1, index + 1)
        return has_chosen(box) and layout.size_before[end] - layout.size_before[start] <= _REACH

    return {
        index: chosen[index] if index in chosen else replace(block, marked=IMAGE * len(block.images), size=0, linked=0)
        for index, block in enumerate(blocks)
        if index in chosen or (block.images and belongs(index))
    }
