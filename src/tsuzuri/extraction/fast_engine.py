"""Chooses the main text from the layout alone.

Prose counts for a box, and links and furniture count against it. The box with the best balance is the article, and its
furniture and lists of links are then taken out. A page with next to no prose is read again as a listing, whose entries
are links.
"""

import re
from itertools import accumulate

from tsuzuri.extraction.layout import Block, Box, Layout

_LINK_WORTH = -1.0
_LINK_WORTH_IN_LISTING = 0.5
_SMALLEST_ARTICLE = 450
_FURNITURE_COST = 0.5
_BLOCK_COST = 2
_INNER_SHARE = 0.85
_NAMED_BODY_SHARE = 0.3
_SMALLEST_BODY = 50
_MAX_LINK_SHARE = 0.7
_HEADLINE_REACH = 600
_CONTAINERS = frozenset({"article", "div", "main", "section", "td"})
_BODY_NAME = re.compile(r"(?:article|entry|post|story)[-_]{0,2}(?:body|content|text)", re.IGNORECASE)
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


def main_blocks(layout: Layout, furniture: set[Box], tables: bool) -> dict[int, Block]:
    """The blocks of the main text, by index."""
    excluded = furniture if tables else furniture | _tables(layout)
    article = _find_article(layout, excluded, _LINK_WORTH)
    is_listing = layout.size_of(article) < _SMALLEST_ARTICLE and not _is_named_body(article)
    if is_listing:
        article = _find_article(layout, excluded, _LINK_WORTH_IN_LISTING)
    else:
        excluded = excluded | _lists_of_links(layout, article)
    chosen = {}
    for index in range(article.start, article.end):
        block = layout.blocks[index]
        if block.size and block.box not in excluded and (is_listing or _reads_as_text(block, layout)):
            chosen[index] = block
    # A last heading introduced something that has been taken out.
    while len(chosen) > 1 and chosen[next(reversed(chosen))].box.tag in _HEADINGS:
        chosen.popitem()
    return _headline(layout, next(iter(chosen)), excluded) | chosen if chosen else {}


def _tables(layout: Layout) -> set[Box]:
    inside: set[Box] = set()
    for box in layout.boxes:
        if box.tag == "table" or box.parent in inside:
            inside.add(box)
    return inside


def _find_article(layout: Layout, excluded: set[Box], link_worth: float) -> Box:
    def balance(block: Block) -> float:
        if block.box in excluded:
            return -_FURNITURE_COST * block.size
        return block.size and block.size - (1 - link_worth) * block.linked - _BLOCK_COST

    before = list(accumulate(map(balance, layout.blocks), initial=0.0))
    worth = {box: before[box.end] - before[box.start] for box in layout.boxes}
    article = max(reversed(worth), key=worth.__getitem__)
    if worth[article] <= 0:
        return layout.boxes[0]
    # What a wrapper adds to a container that holds nearly all its worth is mostly dates, notices and addresses.
    best = worth[article]
    for box, value in worth.items():
        if value >= _INNER_SHARE * best and box.tag in _CONTAINERS and layout.is_within(box, article):
            article = box
    # Only a page's sole named body is trusted: several are the posts of a blog's front page, or an article's parts.
    named = [box for box, value in worth.items() if value > _SMALLEST_BODY and _is_named_body(box)]
    if named and all(layout.is_within(box, named[0]) for box in named) and worth[named[0]] >= _NAMED_BODY_SHARE * best:
        return article if layout.is_within(article, named[0]) else named[0]
    return article


def _is_named_body(box: Box) -> bool:
    return box.tag in _CONTAINERS and any(
        _BODY_NAME.search(box.element.get(name, "")) for name in ("class", "id", "itemprop")
    )


def _lists_of_links(layout: Layout, article: Box) -> set[Box]:
    """Boxes inside the article that are mostly links, so that their headings and dates go too."""
    texts_before = list(accumulate((block.size > 0 for block in layout.blocks), initial=0))
    found: set[Box] = set()
    for box in layout.boxes:
        if box.parent in found or (
            texts_before[box.end] - texts_before[box.start] > 2
            and layout.is_within(box, article)
            and layout.size_of(box) < layout.size_of(article) / 2
            and layout.link_share(box) > _MAX_LINK_SHARE
        ):
            found.add(box)
    return found


def _reads_as_text(block: Block, layout: Layout) -> bool:
    if block.box.tag in ("td", "th") and block.box.parent:
        return layout.link_share(block.box.parent) <= _MAX_LINK_SHARE
    return block.linked <= _MAX_LINK_SHARE * block.size or block.box.tag in _HEADINGS


def _headline(layout: Layout, first: int, excluded: set[Box]) -> dict[int, Block]:
    """The <h1> shortly before the first block of text, if there is one."""
    for index in range(first, -1, -1):
        if layout.size_before[first] - layout.size_before[index + 1] > _HEADLINE_REACH:
            break
        block = layout.blocks[index]
        if block.box.tag == "h1" and block.size and block.box not in excluded:
            return {index: block}
    return {}
