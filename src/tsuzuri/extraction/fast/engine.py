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
from tsuzuri.extraction.fast.picture_choice import choose_pictures
from tsuzuri.extraction.fast.text_choice import choose_text
from tsuzuri.extraction.fast.text_features import text_features
from tsuzuri.extraction.fast.weights import PICTURE_NETWORK, TEXT_NETWORK
from tsuzuri.extraction.layout import IMAGE, Block, Box, Layout
from tsuzuri.extraction.rendering import render
from tsuzuri.extraction.tables import Row, find_rows
from tsuzuri.extraction.truncation import reaches_the_cut, without_cut_sentence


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
    kept = main_text(outline, rows, title, networks.text)
    left_out = set() if tables else _in_tables(layout)
    if left_out:
        kept &= [block.box not in left_out for block in outline.blocks]
    if not kept.any():
        return Extracted([], {})
    texts = set(compress(outline.blocks, kept.tolist()))
    captions = find_captions(layout, texts)
    pictures = choose_pictures(outline, kept, captions, networks.pictures)
    shown = {}
    for index, block in enumerate(layout.blocks):
        if block.images and block.box not in left_out:
            if block in texts or not pictures.isdisjoint(block.images):
                shown[index] = _cut_down(block, block in texts, pictures)
        elif block in texts:
            shown[index] = block
    chosen = {index: block for index, block in shown.items() if block.size}
    segments = render(shown, rows, captions, base, exact_code=True)
    if truncated and reaches_the_cut(layout, chosen):
        segments = without_cut_sentence(segments)
    return Extracted(segments, chosen)


def main_text(outline: Outline, rows: dict[Box, Row], title: str, network: Network) -> Flags:
    return choose_text(outline, network.probabilities(text_features(outline, title)), rows)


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


def _in_tables(layout: Layout) -> set[Box]:
    inside: set[Box] = set()
    for box in layout.boxes:
        if box.tag == "table" or box.parent in inside:
            inside.add(box)
    return inside
