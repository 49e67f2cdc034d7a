"""What a page says of itself in its markup, and what stands around its main text."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from tsuzuri.extraction.layout import Block, Layout

# The classes that WordPress and Hatena Blog give <body>, and schema.org's types.
_ARTICLE = frozenset(
    {"single", "single-post", "page-entry"}
    | {"Article", "BlogPosting", "NewsArticle", "TechArticle", "Recipe", "HowTo", "QAPage", "DiscussionForumPosting"}
)
_LISTING = frozenset(
    {"archive", "paged", "search-results", "page-archive", "page-index", "CollectionPage", "SearchResultsPage"}
)
_STUB = frozenset({"error404", "attachment", "search-no-results"})
_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)"')
_LISTING_ADDRESS = re.compile(
    r"/(?:tags?|categor(?:y|ies)|author|archives?|search)/?$|/(?:tags?|categor(?:y|ies)|author)/[^/.]+/?$"
    r"|/page/\d{1,3}/?$|/(?:19|20)\d\d(?:/[01]\d)?/?$|[?&](?:cat|tag|paged|s|author)="
)
_HOME_PATH = re.compile(r"/?(?:index\.\w+)?")
_HEADINGS = frozenset({"h1", "h2", "h3", "h4"})


def measure_markup(layout: Layout, chosen: Mapping[int, Block], url: str) -> dict[str, float]:
    """`chosen` holds the blocks of the main text. The names are described in signals/markup.py."""
    root = layout.boxes[0].element
    declared, canonical = _declarations(root)
    address = _path_and_query(canonical or url)
    page_size = max(layout.size_before[-1], 1)
    return {
        "declares_article": float(not declared.isdisjoint(_ARTICLE)),
        "declares_listing": float(not declared.isdisjoint(_LISTING) or {"home", "blog"} <= declared),
        "declares_stub": float(not declared.isdisjoint(_STUB)),
        "listing_address": float(bool(_LISTING_ADDRESS.search(address))),
        "home_page": float("home" in declared or bool(_HOME_PATH.fullmatch(address))),
        "page_link_share": layout.linked_before[-1] / page_size,
        "main_text_share": sum(block.size for block in chosen.values()) / page_size,
        "linked_headings": _linked_headings(layout, chosen),
    }


def _declarations(root: HtmlElement) -> tuple[set[str], str]:
    """The body's classes with the JSON-LD types, and the address that the page gives as its own."""
    declared: set[str] = set()
    canonical = ""
    for element in root.iter("body", "script", "link"):
        if element.tag == "body":
            declared.update(element.get("class", "").split())
        elif element.get("type") == "application/ld+json":
            declared.update(_SCHEMA_TYPE.findall(element.text or ""))
        elif element.get("rel") == "canonical":
            canonical = element.get("href", "")
    return declared, canonical


def _path_and_query(url: str) -> str:
    try:
        parts = urlsplit(url[:2000])
    except ValueError:
        return "?"
    return f"{parts.path}?{parts.query}" if parts.query else parts.path


def _linked_headings(layout: Layout, chosen: Mapping[int, Block]) -> float:
    """An entry of a listing has a heading that leads to its page, whether or not the extractor keeps that."""
    if not chosen:
        return 0.0
    span = layout.blocks[max(min(chosen) - 2, 0) : max(chosen) + 1]
    return float(sum(block.box.tag in _HEADINGS and 2 * block.linked > block.size for block in span))
