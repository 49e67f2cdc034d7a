"""Chooses a page's main text and its pictures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from typing import NamedTuple

from lxml.html import HtmlElement

from tsuzuri.extraction.captions import Captions, find_captions
from tsuzuri.extraction.engines import Extracted, LaidOutPage
from tsuzuri.extraction.fast.network import Floats, Network
from tsuzuri.extraction.fast.outline import Flags, LinkKind, Outline, outline_of
from tsuzuri.extraction.fast.paywall import before_paywall, find_paywall
from tsuzuri.extraction.fast.picture_choice import choose_pictures
from tsuzuri.extraction.fast.post_text import beside_heads, choose_posts, frames_of_posts
from tsuzuri.extraction.fast.text_choice import choose_text
from tsuzuri.extraction.fast.text_features import text_features
from tsuzuri.extraction.fast.threads import find_discussion
from tsuzuri.extraction.fast.weights import PICTURE_NETWORK, TEXT_NETWORK
from tsuzuri.extraction.layout import IMAGE, Block, Box, Layout
from tsuzuri.extraction.names import Name
from tsuzuri.extraction.rendering import render
from tsuzuri.extraction.tables import Row, find_rows
from tsuzuri.extraction.truncation import ends_with_ellipsis, reaches_the_cut, without_cut_sentence
from tsuzuri.text.debris import without_debris

_LIKELY_BESIDE_POSTS = 0.3
_MENU, _MENU_REACH = int(Name.MENU), 6


@dataclass(frozen=True)
class Networks:
    text: Network
    pictures: Network


@cache
def trained_networks() -> Networks:
    return Networks(Network.load(TEXT_NETWORK), Network.load(PICTURE_NETWORK))


class ChosenText(NamedTuple):
    kept: Flags
    """For each of the outline's blocks."""
    blocks: dict[Block, Block]
    """What is kept of each of those."""
    rows: dict[Box, Row]
    frames: set[Box]
    """The boxes that only arrange a thread's posts."""
    left_out: set[Box]
    """Tables, if they are not wanted."""
    posts: int
    openings: dict[Block, int]
    """The number of the post that each of these opens."""
    paywalled: bool


def extract(pages: Sequence[LaidOutPage], networks: Networks) -> list[Extracted]:
    with_text = [page for page in pages if page.layout.size_before[-1]]
    outlines = [outline_of(page.layout) for page in with_text]
    judged = [
        networks.text.probabilities(text_features(outline, page.title))
        for page, outline in zip(with_text, outlines, strict=True)
    ]
    texts = list(map(main_text, with_text, outlines, judged))
    captions = [find_captions(page.layout, text.blocks) for page, text in zip(with_text, texts, strict=True)]
    pictures = [
        choose_pictures(outline, text.kept, its_captions, networks.pictures)
        for outline, text, its_captions in zip(outlines, texts, captions, strict=True)
    ]
    written = map(_written, with_text, texts, map(_without_dishes, outlines, captions), pictures)
    return [next(written) if page.layout.size_before[-1] else Extracted([], {}) for page in pages]


def main_text(page: LaidOutPage, outline: Outline, probabilities: Floats) -> ChosenText:
    rows = find_rows(page.layout, as_grid=page.tables)
    kept = choose_text(outline, probabilities, rows)
    discussion = find_discussion(outline, kept, page.title, page.declarations.names)
    if any(kept[span].any() for span in discussion.comments):
        kept = choose_text(outline, probabilities, rows, discussion.comments)
    frames: set[Box] = set()
    openings: list[int] = []
    rest: dict[int, Block] = {}
    if discussion.thread:
        rest = beside_heads(discussion)
        likely = kept & (probabilities > _LIKELY_BESIDE_POSTS)
        kept, openings = choose_posts(outline, likely, discussion, rest, page.title)
        frames = frames_of_posts(outline, discussion, kept)
        rows = {box: row for box, row in rows.items() if row.box not in frames}
    if left_out := set() if page.tables else _in_tables(page.layout, frames):
        kept &= [block.box not in left_out for block in outline.blocks]

    blocks = {block: block for block in compress(outline.blocks, kept.tolist())}
    # A button or an anchor over kept prose opens it. It is a question or a label, and no link to elsewhere.
    is_opener = (outline.link_kind >= LinkKind.ANCHOR) & (outline.linked >= outline.size) & kept
    for index in (is_opener[:-1] & kept[1:] & (outline.prose[1:] > 0)).nonzero()[0].tolist():
        blocks[outline.blocks[index]] = replace(outline.blocks[index], linked=0)
    blocks |= {outline.blocks[index]: words for index, words in rest.items() if kept[index] and words.size}
    if paywall := find_paywall(outline, kept):
        blocks = before_paywall(blocks, outline, *paywall)
        kept &= [block in blocks for block in outline.blocks]
    numbers = {outline.blocks[index]: number for number, index in enumerate(openings, 1)}
    return ChosenText(kept, blocks, rows, frames, left_out, discussion.posts, numbers, paywall is not None)


def _without_dishes(outline: Outline, captions: Captions) -> Captions:
    """On a restaurant's menu, the words under a picture are the text itself, and must not go with the picture."""
    blocks = outline.layout.blocks
    return {index: images for index, images in captions.items() if not _is_on_menu(outline, blocks[index].box)}


def _is_on_menu(outline: Outline, box: Box | None, reach: int = _MENU_REACH) -> bool:
    if box is None or reach == 0:
        return False
    return bool(outline.named[box].own & _MENU) or _is_on_menu(outline, box.parent, reach - 1)


def _written(page: LaidOutPage, text: ChosenText, captions: Captions, pictures: set[HtmlElement]) -> Extracted:
    shown = {}
    for index, block in enumerate(page.layout.blocks):
        if block in text.blocks:
            shown[index] = _cut_down(text.blocks[block], True, pictures) if block.images else text.blocks[block]
        elif block.images and block.box not in text.left_out and not pictures.isdisjoint(block.images):
            shown[index] = _cut_down(block, False, pictures)
    chosen = {index: block for index, block in shown.items() if block.size}
    posts = {index: number for index in shown if (number := text.openings.get(page.layout.blocks[index]))}
    segments = render(shown, text.rows, captions, page.base, exact_code=True, frames=text.frames, posts=posts)
    segments = without_debris(segments, cache(lambda: _code_samples(page.layout)))
    paywalled = text.paywalled or (page.declarations.is_paid and ends_with_ellipsis(segments))
    if paywalled or (page.truncated and reaches_the_cut(page.layout, chosen)):
        segments = without_cut_sentence(segments)
    return Extracted(segments, chosen, text.posts, paywalled)


def _code_samples(layout: Layout) -> str:
    """The code inside the lines of text. It is empty only if the page has no block of code either."""
    inline = layout.boxes[0].element.xpath("(.//code | .//kbd | .//samp | .//tt)[not(ancestor::pre)]")
    samples = ["".join(code.itertext()) for code in inline]
    return "\n".join(samples) + "\n" * any(box.preformatted for box in layout.boxes)


def _cut_down(block: Block, with_text: bool, pictures: set[HtmlElement]) -> Block:
    is_kept = [image in pictures for image in block.images]
    if all(is_kept) and (with_text or not block.size):
        return block
    images = list(compress(block.images, is_kept))
    if not with_text:
        return replace(block, marked=IMAGE * len(images), images=images, size=0, linked=0)
    first, *rest = block.marked.split(IMAGE)
    marked = first + "".join(IMAGE * stays + part for stays, part in zip(is_kept, rest, strict=True))
    return replace(block, marked=marked, images=images)


def _in_tables(layout: Layout, frames: set[Box]) -> set[Box]:
    inside: set[Box] = set()
    for box in layout.boxes:
        if (box.tag == "table" and box not in frames) or box.parent in inside:
            inside.add(box)
    return inside
