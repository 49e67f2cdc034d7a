"""Lets Trafilatura choose the text."""

import warnings
from copy import copy
from functools import cache

from lxml import etree

from tsuzuri.core.documents import text_segment
from tsuzuri.core.errors import ItemError
from tsuzuri.extraction.captions import find_captions
from tsuzuri.extraction.engines import Extracted, LaidOutPage
from tsuzuri.extraction.layout import BREAK, EDGE, IMAGE, IMAGE_TAGS, UNREAD_TAGS, Layout
from tsuzuri.extraction.rendering import one_line, render
from tsuzuri.extraction.tables import find_rows
from tsuzuri.extraction.with_trafilatura.alignment import locate
from tsuzuri.extraction.with_trafilatura.furniture import find_furniture
from tsuzuri.extraction.with_trafilatura.pictures import with_pictures

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # for Trafilatura's downloader, which is never used
    from trafilatura.core import bare_extraction
    from trafilatura.settings import Document, Extractor
    from trafilatura.utils import trim

    from tsuzuri.extraction.with_trafilatura.selectors import speed_up_selectors

speed_up_selectors()

MAX_TAGS_IN_LINE = 5000
MAX_NESTED_BYTES = 150_000_000


def extract(page: LaidOutPage) -> Extracted:
    layout, tables = page.layout, page.tables
    pieces = _main_text(layout, tables)
    located, share_found = locate(pieces, layout.blocks)
    if share_found < 0.5:
        # The text comes from embedded JSON, so it has no place among the page's images.
        return Extracted([text_segment(line) for line in map(one_line, pieces) if line], {})
    shown = with_pictures(layout, located, find_furniture(layout), tables)
    captions = find_captions(layout, {layout.blocks[index] for index in shown})
    segments = render(shown, find_rows(layout, as_grid=tables), captions, page.base, exact_code=False)
    return Extracted(segments, {index: block for index, block in shown.items() if block.size})


def _main_text(layout: Layout, tables: bool) -> list[str]:
    """The pieces of the main text, in Trafilatura's order."""
    _check_limits(layout)
    tree = copy(layout.boxes[0].element)
    # Trafilatura copies and searches the tree many times, so what it never reads goes first. It does read JSON-LD.
    for script in tree.iter("script"):
        if script.get("type") != "application/ld+json":
            script.tag = "style"
    etree.strip_elements(tree, *UNREAD_TAGS - {"head", "script"}, "link", "meta", with_tail=False)
    etree.strip_tags(tree, *IMAGE_TAGS, "source", "embed", "track")
    for caption in tree.iter("figcaption"):
        caption.tag = "p" if caption.find("p") is None else "div"
    try:
        document = bare_extraction(tree, options=_options(tables))
    except RecursionError:
        raise ItemError("too_deep") from None
    finally:
        trim.cache_clear()  # it would hold on to the text of earlier pages
    return list(document.body.itertext()) if isinstance(document, Document) else []


def _check_limits(layout: Layout) -> None:
    """Trafilatura joins a line's pieces in quadratic time that no signal interrupts, and caches each box's text."""
    for block in layout.blocks:
        if len(block.marked) > MAX_TAGS_IN_LINE and any(
            line.count(EDGE) + line.count(IMAGE) > MAX_TAGS_IN_LINE for line in block.marked.split(BREAK)
        ):
            raise ItemError("too_many_tags")
    if sum(map(layout.size_of, layout.boxes)) > MAX_NESTED_BYTES:
        raise ItemError("too_deep")


@cache
def _options(tables: bool) -> Extractor:
    # The tree has no images left. `images` only stops Trafilatura from dropping figures and captions.
    return Extractor(output_format="python", fast=True, comments=False, formatting=False, tables=tables, images=True)
