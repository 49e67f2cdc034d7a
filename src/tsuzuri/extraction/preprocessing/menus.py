"""Collapses each plain menu, sidebar and footer into one link, which spares judging a quarter of a page's blocks."""

import re
from functools import lru_cache

from lxml import etree
from lxml.html import HtmlElement

from tsuzuri.extraction.names import PLAIN_FURNITURE, Name, names_of
from tsuzuri.extraction.rendering import one_line
from tsuzuri.extraction.visibility import LONGEST_NAME

_TAGS = frozenset({"nav", "aside", "footer"})
_WRAPPER_TAGS = frozenset({"div", "header", "section", "ul", "center", "form", "main"})
_NAME = re.compile(
    r"""(?<!\S)(?:[lpc]-|(?:site|global|main|sp|header|footer|right|left)[-_]{0,2})?
    (?:side[-_]?(?:bar|menu|navi?)\d?|side|secondary|footer|g?navi?|navigation|gmenu|drawer|widget-area)(?!\S)""",
    re.VERBOSE,
)
_HOLDS_TEXT = int(Name.BODY | Name.ARTICLE)
_APART = int(Name.APART)
_DEPTH = 6
_FEWEST_LINKS = 3
_LARGEST_SHARE = 0.35
_TEXT_FOR_A_LINK = 40
_LINKS = etree.XPath("count(descendant::a)", regexp=False)
_TEXTS = etree.XPath("descendant::text()", smart_strings=False, regexp=False)
_CONTENT_TAGS = ("h1", "main")
_CODE_TAGS = ("script", "style", "option")


def collapse_menus(body: HtmlElement) -> None:
    """Only what has links, and either little other text or few of the page's sentences."""
    sentences = None
    for element in _candidates(body, _DEPTH):
        if (links := _LINKS(element)) < _FEWEST_LINKS or next(element.iter(_CONTENT_TAGS), None) is not None:
            continue
        for code in element.iter(_CODE_TAGS):  # never read, in any box
            code.text = None
        text = one_line(" ".join(_TEXTS(element)))
        if len(text) > _TEXT_FOR_A_LINK * links:
            sentences = _text(body).count("。") if sentences is None else sentences
            if text.count("。") >= _LARGEST_SHARE * sentences:
                continue
        element.clear(keep_tail=True)
        element.set("class", PLAIN_FURNITURE)
        etree.SubElement(element, "a", href="").text = text


def _candidates(wrapper: HtmlElement, depth: int) -> list[HtmlElement]:
    found = []
    for element in wrapper:
        if (tag := element.tag) in _TAGS:
            if names_of(element, tag) & _APART:
                found.append(element)
        elif tag in _WRAPPER_TAGS and len(element):
            if _is_named(element.get("id", "")[:LONGEST_NAME]) or _is_named(element.get("class", "")[:LONGEST_NAME]):
                found.append(element)
            elif depth and tag != "ul" and tag != "section" and not names_of(element, tag) & _HOLDS_TEXT:
                found += _candidates(element, depth - 1)
    return found


@lru_cache(8192)
def _is_named(names: str) -> bool:
    return _NAME.search(names.lower()) is not None


def _text(element: HtmlElement) -> str:
    text: str = etree.tostring(element, method="text", encoding=str, with_tail=False)
    return text
