"""Trafilatura's XPaths take two fifths of its time. Spelt differently, they find the same elements sooner."""

import re

from lxml.etree import XPath
from trafilatura import xpaths

SELECTORS = (
    xpaths.BODY_XPATH,
    xpaths.OVERALL_DISCARD_XPATH,
    xpaths.RAW_TREE_PRUNE_XPATH,
    xpaths.REMOVE_COMMENTS_AND_LISTS_XPATH,
    xpaths.TEASER_DISCARD_XPATH,
)
"""Those that our options use. Each `.//*` in them wants an element that has one of the attributes named."""
_ANY_ELEMENT = re.compile(r"\.//\*(?:\[(self::[^]]*)\])?(\[.*?\])(?=\)\[1\]|\s*$)", re.DOTALL)


def speed_up_selectors() -> None:
    for selectors in SELECTORS:
        selectors[:] = [
            XPath(respelt(each.path), namespaces={"re": xpaths.REGEXP_NS}, smart_strings=False) for each in selectors
        ]


def respelt(path: str) -> str:
    """libxml2 finds a tag far faster than it tests `self::`.

    >>> respelt("(.//*[self::p or self::div][@id='a'])[1]")
    "(descendant::p[@*][@id='a']|descendant::div[@*][@id='a'])[1]"
    """

    def by_tag(step: re.Match[str]) -> str:
        tags, tests = step.groups()
        if tags:
            return "|".join(f"descendant::{tag}[@*]{tests}" for tag in re.findall(r"self::(\w+)", tags))
        attributes = dict.fromkeys(re.findall(r"@[\w-]+", tests))
        return f"descendant::*[{' or '.join(attributes)}]{tests}"

    return _ANY_ELEMENT.sub(by_tag, path)
