"""Chooses a page's main text and its pictures."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import compress, filterfalse
from pathlib import Path

from lxml.html import HtmlElement

from tsuzuri.extraction.captions import Captions, find_captions
from tsuzuri.extraction.fast.false_pictures import is_false_picture
from tsuzuri.extraction.fast.names import Name
from tsuzuri.extraction.fast.network import Network
from tsuzuri.extraction.fast.outline import Flags, Outline, outline_of
from tsuzuri.extraction.fast.picture_choice import choose_pictures
from tsuzuri.extraction.fast.picture_features import picture_features
from tsuzuri.extraction.fast.text_choice import choose_text
from tsuzuri.extraction.fast.text_features import text_features
from tsuzuri.extraction.layout import IMAGE, Block, Box, Layout
from tsuzuri.extraction.steps import Steps
from tsuzuri.extraction.tables import Row

TEXT_NETWORK = Path(__file__).with_name("text_network.json")
PICTURE_NETWORK = Path(__file__).with_name("picture_network.json")


@dataclass(frozen=True)
class Networks:
    text: Network
    pictures: Network


@cache
def trained_networks() -> Networks:
    return Networks(Network.load(TEXT_NETWORK), Network.load(PICTURE_NETWORK))


def main_content(
    layout: Layout, rows: dict[Box, Row], title: str, tables: bool, networks: Networks
) -> Steps[tuple[dict[int, Block], Captions]]:
    """The blocks by index, in order, each cut down to what is kept of its text and images, and their captions."""
    if not layout.size_before[-1]:
        return {}, {}
    outline = outline_of(layout)
    yield
    kept = yield from main_text(outline, rows, title, networks.text)
    left_out = set() if tables else _in_tables(layout)
    if left_out:
        kept &= [block.box not in left_out for block in outline.blocks]
    if not kept.any():
        return {}, {}
    texts = set(compress(outline.blocks, kept.tolist()))
    captions = find_captions(layout, texts)
    pictures: set[HtmlElement] = set()
    yield
    if found := picture_features(outline, kept):
        is_kept = choose_pictures(found, networks.pictures.chances(found.numbers, found.flags))
        pictures.update(compress(found.images, is_kept))
        unbarred = set(compress(found.images, found.names & Name.FIXTURE.value == 0))
        pictures.update(*map(unbarred.intersection, captions.values()))
        pictures = set(filterfalse(is_false_picture, pictures))
    shown = {}
    for index, block in enumerate(layout.blocks):
        if block.images and block.box not in left_out:
            if block in texts or not pictures.isdisjoint(block.images):
                shown[index] = _cut_down(block, block in texts, pictures)
        elif block in texts:
            shown[index] = block
    return shown, captions


def main_text(outline: Outline, rows: dict[Box, Row], title: str, network: Network) -> Steps[Flags]:
    chances = network.chances(*text_features(outline, title))
    yield
    return choose_text(outline, chances, title, rows)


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
