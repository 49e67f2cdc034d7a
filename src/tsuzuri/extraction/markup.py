"""What a page says of itself in its markup and its address, and what stands around its main text."""

import re

from tsuzuri.extraction.declarations import Declarations
from tsuzuri.extraction.engines import Extracted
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

_ARTICLE_ADDRESS = re.compile(r"entry[-/]\d|/(?:archives|articles?)/\d{5}|/20\d\d/\d\d/(?!page/)[^/?]{3}|[?&]p=\d{3}")
_LISTING_ADDRESS = re.compile(
    r"/(?:tags?|categor(?:y|ies)|author|archives?|search)/?(?:$|\?)|/(?:tags?|categor(?:y|ies)|author)/[^/.]+/?$"
    r"|/page/\d{1,3}/?$|/(?:19|20)\d\d(?:/[01]\d)?/?$|[?&](?:cat|tag|paged|s|author)="
)
_LONGEST_ADDRESS = 2000

_HEADINGS = frozenset({"h1", "h2", "h3", "h4"})
_BLOCKS_AROUND = 2
_END_OF_LINK = 80
_HOST = re.compile(r"(?:https?:)?//[^/]*|")
_FEWEST_TEASERS = 3
_LARGEST_TEASER = 900
"""In bytes: 300 Japanese characters."""


def measure_markup(layout: Layout, found: Extracted, url: str, declarations: Declarations) -> dict[str, float]:
    """signals/markup.py describes the names."""
    chosen, declared, canonical = found.text_blocks, declarations.names, declarations.canonical
    addresses = (url[:_LONGEST_ADDRESS], canonical[:_LONGEST_ADDRESS])
    is_archive = bool(declared & _LISTING) or any(map(_LISTING_ADDRESS.search, addresses))
    page_size = max(layout.size_before[-1], 1)
    # A listing's entries have links to their pages, whether or not the extractor keeps those.
    span = layout.blocks[max(min(chosen) - _BLOCKS_AROUND, 0) : max(chosen) + 1 + _BLOCKS_AROUND] if chosen else []
    links = [block for block in span if block.linked]
    headings = sum(block.box.tag in _HEADINGS and _target(block) is not None for block in links)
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
        "teaser_share": _teaser_share(list(chosen.values())) if headings >= _FEWEST_TEASERS else 0,
        "thread_posts": found.posts,
    }


def _target(block: Block) -> str | None:
    """Where a block leads that is mostly a link. A manual's headings link to themselves, and a FAQ's open answers."""
    href: str | None = block.link.get("href") if block.link is not None and 2 * block.linked > block.size else None
    return None if href is None or href.startswith("javascript:") or "#" in href else href


def _teaser_share(blocks: list[Block]) -> float:
    """Only headings that lead to one host count. An article that recommends shops links to many."""
    sections: list[tuple[str | None, list[int]]] = [(None, [])]
    for block in blocks:
        if block.box.tag in _HEADINGS:
            sections.append((_target(block), []))
        else:
            sections[-1][1].append(block.size)
    teasers: dict[str, list[int]] = {}
    for target, sizes in sections:
        if target is not None and 0 < sum(sizes) < _LARGEST_TEASER and (host := _HOST.match(target)):
            teasers.setdefault(host[0], []).append(sum(sizes))
    largest = max((sum(sizes) for sizes in teasers.values() if len(sizes) >= _FEWEST_TEASERS), default=0)
    return largest / max(sum(sum(sizes) for _, sizes in sections), 1)
