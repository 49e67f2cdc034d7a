"""A page's text blocks and the boxes around them, as arrays. Images leave no trace, so they cannot sway the text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from lxml.html import HtmlElement
from numpy.typing import NDArray

from tsuzuri.extraction.fast.hidden_boxes import closed_dialogs, unfolds
from tsuzuri.extraction.fast.network import Floats
from tsuzuri.extraction.fast.phrases import phrases_in
from tsuzuri.extraction.layout import HEADING_TAGS, Block, Box, Layout
from tsuzuri.extraction.names import FURNITURE, Name, names_of

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

LABEL_SIZE = 30
"""A block no larger than this is a label, not prose."""
_PASSED_ON = int(Name.MAIN | Name.ARTICLE | Name.BODY)
_APART, _HIDDEN, _FOLDED, _BOILERPLATE, _DIALOG = map(
    int, (Name.APART, Name.HIDDEN, Name.FOLDED, Name.BOILERPLATE, Name.DIALOG)
)
_SLIDER = int(Name.SLIDER)
_LARGEST_STAND_IN = 3
"""A hidden box of more blocks than this may be a tab or a slide that a script shows."""
_APART_WEIGHT = 0.05


class LinkKind:
    NONE, NEW_WINDOW, PAGE, ANCHOR, ACTION = range(5)
    NAMES = ("none", "new_window", "page", "anchor", "action")


@dataclass(slots=True)
class Named:
    """What a box and those around it call themselves."""

    own: int
    near: int
    """Of the boxes that hold under half of the page's prose. A wider one's name says little about its parts."""
    furniture_share: float
    """How much of the page's prose the innermost box with a name of furniture holds. -1 if there is none."""
    group: int


@dataclass(slots=True)
class Outline:
    """A group is a run of several text blocks that some box holds. Group 0 is the page, and parents come first."""

    layout: Layout
    texts_before: list[int]
    """How many text blocks precede each of the layout's blocks."""
    named: dict[Box, Named]
    named_boxes: list[Box]
    """Those that have a name of their own."""
    # For each text block:
    blocks: list[Block]
    size: Floats
    linked: Floats
    prose: Floats
    names: Integers
    phrases: Integers
    rank: Integers
    """As a heading, else 0."""
    link_kind: Integers
    group_of: Integers
    # For each group:
    starts: Integers
    ends: Integers
    parents: Integers

    def sums(self, values: Floats) -> Floats:
        """For each group, from a value for each block."""
        before = running_sums(values)
        return before[self.ends] - before[self.starts]

    def span(self, box: Box) -> slice:
        return slice(self.texts_before[box.start], self.texts_before[box.end])

    def branches(self, core: int) -> tuple[Integers, Integers]:
        """The start and end of the largest group around each block that does not hold the core, or of the block."""
        count = len(self.blocks)
        holds_core = (self.starts <= self.starts[core]) & (self.ends >= self.ends[core])
        is_branch = holds_core[self.parents] & ~holds_core
        inside = np.zeros(count + 1, np.int64)
        inside[self.starts[is_branch] + 1] += 1
        inside[self.ends[is_branch]] -= 1
        is_start = inside.cumsum() == 0
        edges, number = is_start.nonzero()[0], is_start[:count].cumsum()
        return edges[number - 1], edges[number]


def running_sums(values: Floats) -> Floats:
    """The sum before each index, and the total."""
    before = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    values.cumsum(axis=-1, out=before[..., 1:])
    return before


def bits(flags: Sequence[int] | Integers, count: int) -> NDArray[np.uint8]:
    """A row for each of the lowest `count` bits."""
    as_bytes = np.asarray(flags, "<i8").reshape(-1, 1).view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, count=count, bitorder="little").T


def row_names(kinds: Sequence[str], parts: Sequence[str]) -> tuple[str, ...]:
    """
    >>> row_names(["size", "links"], ["before", "after"])
    ('size.before', 'size.after', 'links.before', 'links.after')
    """
    return tuple(f"{kind}.{part}" for kind in kinds for part in parts)


def link_kind(link: HtmlElement | None) -> int:
    if link is None:
        return LinkKind.NONE
    target = link.get("href")
    if target is None or target.startswith(("tel:", "javascript:")):
        return LinkKind.ACTION
    if target.startswith("#"):
        return LinkKind.ANCHOR
    return LinkKind.NEW_WINDOW if link.get("target") == "_blank" else LinkKind.PAGE


def outline_of(layout: Layout) -> Outline:
    """For a page that has some text."""
    blocks = [block for block in layout.blocks if block.size]
    texts_before = list(accumulate([block.size > 0 for block in layout.blocks], initial=0))
    size, linked = np.array([[block.size for block in blocks], [block.linked for block in blocks]], float)
    prose = np.maximum(size - 2 * linked - LABEL_SIZE, 0)
    # The small share of the size decides on a page that has no prose.
    named, groups = _name_boxes(layout, texts_before, prose + size / 100)
    around = [named[block.box] for block in blocks]
    names, phrases, rank, kind, group_of = np.array(
        [
            [
                box.near if block.lead is block.box.element else box.near | _inline_names(block)
                for box, block in zip(around, blocks, strict=True)
            ],
            phrases_in([block.letters for block in blocks]),
            [HEADING_TAGS.get(block.box.tag, 0) for block in blocks],
            [block.linked and link_kind(block.link) for block in blocks],
            [box.group for box in around],
        ]
    )
    starts, ends, parents = np.array(groups).T
    return Outline(
        layout=layout,
        texts_before=texts_before,
        named=named,
        named_boxes=[box for box, names in named.items() if names.own],
        blocks=blocks,
        size=size,
        linked=linked,
        prose=prose,
        names=names,
        phrases=phrases,
        rank=rank,
        link_kind=kind,
        group_of=group_of,
        starts=starts,
        ends=ends,
        parents=parents,
    )


def _inline_names(block: Block) -> int:
    """Of the link that is most of a block, and of the element that opens a label."""
    names = 0
    if block.link is not None and 2 * block.linked > block.size:
        names = names_of(block.link, block.link.tag)
    is_label = block.size < 2 * LABEL_SIZE and block.box.tag not in HEADING_TAGS and not block.box.preformatted
    if is_label and block.lead is not block.box.element and block.lead is not block.link:
        names |= names_of(block.lead, block.lead.tag) & ~_BOILERPLATE
    return names & ~_HIDDEN


def _name_boxes(
    layout: Layout, texts_before: list[int], weight: Floats
) -> tuple[dict[Box, Named], list[tuple[int, int, int]]]:
    """Also gives each group's start, end and parent."""
    boxes = [(box, names_of(box.element, box.tag)) for box in layout.boxes[1:] if box.start < box.end]
    closed, discounted_until = closed_dialogs(layout, boxes), 0
    for box, own in boxes:
        is_apart = (own & _APART and not own & _PASSED_ON and box.tag != "body") or box in closed
        if is_apart and box.start >= discounted_until:
            weight[texts_before[box.start] : texts_before[box.end]] *= _APART_WEIGHT
            discounted_until = box.end
    weight_before = running_sums(weight)
    share_before = (weight_before / weight_before[-1]).tolist()
    groups = [(0, len(weight), 0)]
    page = Named(0, 0, -1.0, 0)
    named = {layout.boxes[0]: page}
    for box, own in boxes:
        if box.parent is None or (box.tag == "body" and box.parent.parent is None):  # libxml2 lets a second one nest.
            named[box] = page
            continue
        outer = named[box.parent]
        near, furniture_share, group = outer.near, outer.furniture_share, outer.group
        start, end = texts_before[box.start], texts_before[box.end]
        if 1 < end - start < groups[group][1] - groups[group][0]:
            groups.append((start, end, group))
            group = len(groups) - 1
        if own or box in closed:
            if box in closed:
                own |= _BOILERPLATE | _DIALOG | _HIDDEN
                near |= own & ~_PASSED_ON
            elif own & _HIDDEN:
                if end > start and (own & _FOLDED or unfolds(box)):
                    own = own & ~_HIDDEN | _FOLDED
                elif end == start and (own | near) & _SLIDER:
                    own &= ~_HIDDEN  # A script shows the slides in turn.
                elif end - start <= _LARGEST_STAND_IN and not own & _DIALOG:
                    own |= _BOILERPLATE
            share = share_before[end] - share_before[start]
            near |= own if share < 0.5 else own & _PASSED_ON
            if own & FURNITURE:
                furniture_share = share
        elif not outer.own and group == outer.group:
            named[box] = outer
            continue
        named[box] = Named(own, near, furniture_share, group)
    return named, groups
