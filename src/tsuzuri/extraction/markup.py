"""What a page says of itself in its markup and its address, and what stands around its main text."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lxml.html import HtmlElement

from tsuzuri.extraction.layout import Block, Layout
from tsuzuri.text.prose import READ_MORE

# The classes that WordPress and Hatena Blog give <body>, and schema.org's types.
_ARTICLE = frozenset(
    {"single", "single-post", "page-entry"}
    | {"Article", "BlogPosting", "NewsArticle", "TechArticle", "Recipe", "HowTo", "QAPage", "DiscussionForumPosting"}
)
_LISTING = frozenset(
    {"archive", "paged", "search-results", "page-archive", "page-index", "CollectionPage", "SearchResultsPage"}
)
_BLOG_FRONT = frozenset({"home", "blog"})
"""Weaker evidence: a company's theme often puts its own text there."""
_STUB = frozenset({"error404", "attachment", "search-no-results"})
_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*(?:\[\s*)?"(\w+)"')

_ARTICLE_ADDRESS = re.compile(r"entry[-/]\d|/(?:archives|articles?)/\d{5}|/20\d\d/\d\d/(?!page/)[^/?]{3}|[?&]p=\d{3}")
_LISTING_ADDRESS = re.compile(
    r"/(?:tags?|categor(?:y|ies)|author|archives?|search)/?(?:$|\?)|/(?:tags?|categor(?:y|ies)|author)/[^/.]+/?$"
    r"|/page/\d{1,3}/?$|/(?:19|20)\d\d(?:/[01]\d)?/?$|[?&](?:cat|tag|paged|s|author)="
)
_LONGEST_ADDRESS = 2000

_HEADINGS = frozenset({"h1", "h2", "h3", "h4"})
_BLOCKS_AROUND = 2
_END_OF_LINK = 80


class Declarations(NamedTuple):
    names: set[str]
    """The body's classes and the JSON-LD types."""
    canonical: str
    """The address that the page gives as its own."""


def measure_markup(
    layout: Layout, chosen: Mapping[int, Block], url: str, declarations: Declarations
) -> dict[str, float]:
    """`chosen` holds the blocks of the main text. signals/markup.py describes the names."""
    declared, canonical = declarations
    addresses = (url[:_LONGEST_ADDRESS], canonical[:_LONGEST_ADDRESS])
    is_archive = bool(declared & _LISTING) or any(map(_LISTING_ADDRESS.search, addresses))
    page_size = max(layout.size_before[-1], 1)
    # A listing's entries have links to their pages, whether or not the extractor keeps those.
    span = layout.blocks[max(min(chosen) - _BLOCKS_AROUND, 0) : max(chosen) + 1 + _BLOCKS_AROUND] if chosen else []
    links = [block for block in span if block.linked]
    headings = sum(block.box.tag in _HEADINGS and 2 * block.linked > block.size for block in links)
    read_more = sum(1 for block in links if READ_MORE.search(block.marked[-_END_OF_LINK:]))
    return {
        "declares_article": float(bool(declared & _ARTICLE) or any(map(_ARTICLE_ADDRESS.search, addresses))),
        "declares_listing": float(is_archive or declared >= _BLOG_FRONT),
        "declares_stub": float(bool(declared & _STUB)),
        "page_link_share": layout.linked_before[-1] / page_size,
        "main_text_share": sum(block.size for block in chosen.values()) / page_size,
        "linked_headings": headings,
        "read_more_links": read_more,
        "archive_entries": max(headings, read_more) if is_archive else 0,
    }


def declarations_of(root: HtmlElement) -> Declarations:
    declared: set[str] = set()
    canonical = ""
    for element in root.iter("body", "script", "link"):
        if element.tag == "body":
            declared.update(element.get("class", "").split())
        elif element.get("type") == "application/ld+json":
            declared.update(_SCHEMA_TYPE.findall(element.text or ""))
        elif element.get("rel") == "canonical":
            canonical = element.get("href", "")
    return Declarations(declared, canonical)
