"""Chooses a page's main text and its pictures."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import compress

from lxml.html import HtmlElement

from tsuzuri.extraction.captions import find_captions
from tsuzuri.extraction.declarations import Declarations
from tsuzuri.extraction.extracted import Extracted
from tsuzuri.extraction.fast.network import Network
from tsuzuri.extraction.fast.outline import Flags, Outline, outline_of
from tsuzuri.extraction.fast.paywall import before_paywall, find_paywall
from tsuzuri.extraction.fast.picture_choice import choose_pictures
from tsuzuri.extraction.fast.post_text import choose_posts, frames_of_posts, without_head
from tsuzuri.extraction.fast.text_choice import choose_text
from tsuzuri.extraction.fast.text_features import text_features
from tsuzuri.extraction.fast.threads import Discussion, find_discussion
from tsuzuri.extraction.fast.weights import PICTURE_NETWORK, TEXT_NETWORK
from tsuzuri.extraction.layout import IMAGE, Block, Box, Layout
from tsuzuri.extraction.rendering import render
from tsuzuri.extraction.tables import Row, find_rows
from tsuzuri.extraction.truncation import ends_with_ellipsis, reaches_the_cut, without_cut_sentence
from tsuzuri.text.debris import without_debris

_LIKELY_BESIDE_POSTS = 0.3


@dataclass(frozen=True)
class Networks:
    text: Network
    pictures: Network


@cache
def trained_networks() -> Networks:
    return Networks(Network.load(TEXT_NETWORK), Network.load(PICTURE_NETWORK))


def extract(
    layout: Layout,
    title: str,
    declarations: Declarations,
    base: str,
    tables: bool,
    truncated: bool,
    networks: Networks | None = None,
) -> Extracted:
    """`base` is the URL against which those of the images are resolved."""
    if not layout.size_before[-1]:
        return Extracted([], {})
    networks = networks or trained_networks()
    outline, rows = outline_of(layout), find_rows(layout, as_grid=tables)
    kept, discussion = main_text(outline, rows, title, declarations, networks.text)
    frames = frames_of_posts(outline, discussion, kept) if discussion.thread else set()
    rows = {box: row for box, row in rows.items() if row.box not in frames} if frames else rows
    left_out = set() if tables else _in_tables(layout, frames)
    if left_out:
        kept &= [block.box not in left_out for block in outline.blocks]
    if not kept.any():
        return Extracted([], {})

    texts = {block: block for block in compress(outline.blocks, kept.tolist())}
    for index in discussion.heads if discussion.thread else ():
        if kept[index] and (words := without_head(outline.blocks[index])).size:
            texts[outline.blocks[index]] = words
    if paywall := find_paywall(outline, kept):
        texts = before_paywall(texts, outline, *paywall)
        kept &= [block in texts for block in outline.blocks]
    captions = find_captions(layout, texts)
    pictures = choose_pictures(outline, kept, captions, networks.pictures)
    shown = {
        index: _cut_down(texts.get(block, block), block in texts, pictures) if block.images else texts[block]
        for index, block in enumerate(layout.blocks)
        if block in texts or (block.images and block.box not in left_out and not pictures.isdisjoint(block.images))
    }
    chosen = {index: block for index, block in shown.items() if block.size}

    segments = render(shown, rows, captions, base, exact_code=True, frames=frames)
    segments = without_debris(segments, cache(lambda: _code_samples(layout)))
    is_paywalled = paywall is not None or (declarations.is_paid and ends_with_ellipsis(segments))
    if is_paywalled or (truncated and reaches_the_cut(layout, chosen)):
        segments = without_cut_sentence(segments)
    return Extracted(segments, chosen, discussion.posts, is_paywalled)


def main_text(
    outline: Outline, rows: dict[Box, Row], title: str, declarations: Declarations, network: Network
) -> tuple[Flags, Discussion]:
    """Whether each text block is kept, and the page's posts, if it has any."""
    probabilities = network.probabilities(text_features(outline, title))
    kept = choose_text(outline, probabilities, rows)
    discussion = find_discussion(outline, kept, title, declarations.names)
    if any(kept[span].any() for span in discussion.comments):
        kept = choose_text(outline, probabilities, rows, discussion.comments)
    if discussion.thread:
        kept = choose_posts(outline, kept & (probabilities > _LIKELY_BESIDE_POSTS), discussion, title)
    return kept, discussion


def _code_samples(layout: Layout) -> list[str]:
    return ["".join(code.itertext()) for code in layout.boxes[0].element.iter("pre", "code", "kbd", "samp", "tt")]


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
