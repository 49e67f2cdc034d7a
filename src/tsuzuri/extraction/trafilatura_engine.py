"""Lets Trafilatura choose the text."""

import warnings
from copy import copy
from functools import cache

from lxml import etree

from tsuzuri.core.errors import ItemError
from tsuzuri.extraction.layout import BREAK, EDGE, IMAGE, IMAGE_TAGS, UNREAD_TAGS, Layout

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # for Trafilatura's downloader, which is never used
    from trafilatura.core import bare_extraction
    from trafilatura.settings import Document, Extractor
    from trafilatura.utils import trim

    from tsuzuri.extraction.trafilatura_selectors import speed_up_selectors

speed_up_selectors()

MAX_TAGS_IN_LINE = 5000
MAX_NESTED_BYTES = 150_000_000


def main_text(layout: Layout, tables: bool) -> list[str]:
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
