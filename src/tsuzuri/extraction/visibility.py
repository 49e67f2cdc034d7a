"""Whether an element is shown on a desktop screen, as far as its own attributes say."""

import re
from functools import lru_cache

from lxml.html import HtmlElement

_HIDING_STYLE = re.compile(
    r"""(?<![\w-])(?:
        display\s*+:\s*+none | visibility\s*+:\s*+hidden | (?:left|top)\s*+:\s*+-\d{4}
        | clip\s*+:\s*+rect\(\s*+[01](?:px)?[\s,]++[01](?:px)?[\s,]++[01]\D
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_HIDING_CLASS = re.compile(
    r"""(?<!\S)(?:[a-z]{1,3}[-_]{1,2})?(?:
        hidden | hide | d-none | display[-_]?none | sr[-_]?only | visually[-_]?hidden | screen-reader-(?:text|only)
        | offscreen | assistive-text | show-for-sr
    )(?!\S)""",
    re.IGNORECASE | re.VERBOSE,
)
_ON_SMALL_SCREENS = re.compile(r"(?<!\S)(?:sp|xs|sm|tab|no)[-_]", re.IGNORECASE)
_SHOWN_ON_LARGE_SCREENS = re.compile(r"(?<!\S)(?:d-(?:sm|md|lg|xl)-|(?:sm|md|lg|xl):)(?:block|flex|inline|grid|table)")
LONGEST_NAME = 300
"""How much of an attribute is read."""


def is_hidden(element: HtmlElement) -> bool:
    return any(hides(name, value) for name, value in element.items())


def hides(attribute: str, value: str) -> bool:
    if attribute == "class":
        return _class_hides(value[:LONGEST_NAME])
    return attribute == "hidden" or (attribute == "style" and _HIDING_STYLE.search(value) is not None)


@lru_cache(8192)
def _class_hides(names: str) -> bool:
    hiding = _HIDING_CLASS.search(names)
    return bool(hiding and not _ON_SMALL_SCREENS.match(hiding[0]) and not _SHOWN_ON_LARGE_SCREENS.search(names))
