"""A page's <meta> tags, by which it may opt out."""

import re

from lxml import etree
from lxml.html import HtmlElement

MetaTags = list[tuple[str, str]]
"""The name, or the header that a tag stands for, and the content."""

_META_TAG = re.compile(r"<meta[\s/][^<>]{0,2000}+>", re.IGNORECASE)


def meta_tags_of(root: HtmlElement) -> MetaTags:
    return [
        (name, meta.get("content", ""))
        for meta in root.iter("meta")
        if (name := meta.get("name") or meta.get("http-equiv") or meta.get("property"))
    ]


def meta_tags_in(html: str) -> MetaTags:
    """Reads the tags alone, for a page whose tree cannot be built. One in a comment or a script counts too.

    >>> meta_tags_in("<div>" * 5000 + "<META content=noai name='robots'>")
    [('robots', 'noai')]
    """
    tags = "".join(["<html>", *_META_TAG.findall(html)]).encode(errors="replace")
    return meta_tags_of(etree.fromstring(tags, etree.HTMLParser(encoding="utf-8")))
