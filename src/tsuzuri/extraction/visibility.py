"""Whether an element is shown on a desktop screen, as far as its own attributes say."""

import re
from functools import lru_cache

from lxml.html import HtmlElement

_HIDING_STYLE = re.compile(
    r"""display\s*+:\s*+none | visibility\s*+:\s*+hidden | (?:left|top)\s*+:\s*+-\d{4}
    | opacity\s*+:\s*+0\s*+;.*pointer-events\s*+:\s*+none | pointer-events\s*+:\s*+none.*opacity\s*+:\s*+0(?![.\d])
    | clip\s*+:\s*+rect\(\s*+[01](?:px)?[\s,]++[01](?:px)?[\s,]++[01]\D""",
    re.VERBOSE,
)
# With any prefix but one for small screens.
_HIDING_CLASS = re.compile(
    r"""(?:(?!sp|xs|sm|tab|no)(?:[a-z]{1,3}|lity|fancybox)[-_]{1,2})?(?:
        hidden | hide | invisible | d-none | display[-_]?none | sr[-_]?only | visually[-_]?hidden
        | screen-reader-(?:text|only) | offscreen | assistive-text | show-for-sr
    )""",
    re.VERBOSE,
)
_SHOWN_ON_LARGE_SCREENS = re.compile(
    r"(?<!\S)(?:d-(?:sm|md|lg|xl)-|(?:sm|md|lg|xl):)(?:block|flex|inline|grid|table|visible)"
)
_MAY_HIDE = frozenset({"class", "style", "hidden"})
LONGEST_NAME = 300
"""How much of an attribute is read."""


def is_hidden(element: HtmlElement) -> bool:
    return any(hides(name, element.get(name)) for name in _MAY_HIDE.intersection(element.keys()))


def hides(attribute: str, value: str) -> bool:
    if attribute == "class":
        return _class_hides(value[:LONGEST_NAME])
    return attribute == "hidden" or (attribute == "style" and _style_hides(value[-LONGEST_NAME:]))


@lru_cache(8192)
def _style_hides(style: str) -> bool:
    return _HIDING_STYLE.search(style.lower()) is not None


@lru_cache(8192)
def _class_hides(names: str) -> bool:
    return any(map(_is_hiding_class, names.split())) and not _SHOWN_ON_LARGE_SCREENS.search(names)


@lru_cache(8192)
def _is_hiding_class(name: str) -> bool:
    return _HIDING_CLASS.fullmatch(name.lower()) is not None
