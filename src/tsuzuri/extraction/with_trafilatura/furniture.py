"""Tells the boxes that surround an article (menus, footers, adverts) by their tags and names."""

import re
from enum import IntEnum
from itertools import accumulate

from tsuzuri.extraction.layout import Box, Layout
from tsuzuri.extraction.names import COMMON_WORDS, WORD


class _Evidence(IntEnum):
    NONE = 0
    WEAK = 1
    """Also seen on the wrapper of an article, as in `left-side` or a page inside one <form>."""
    STRONG = 2


def _table(weak: str, strong: str) -> dict[str, _Evidence]:
    return dict.fromkeys(weak.split(), _Evidence.WEAK) | dict.fromkeys(strong.split(), _Evidence.STRONG)


_TAGS = _table(weak="fieldset form menu", strong="aside dialog footer nav")
_ROLES = _table(weak="banner menu search", strong="alertdialog complementary contentinfo dialog navigation")
_STRONG_WORDS = "comments consent cookie disqus footer gdpr recommend recommended related respond"
_WORDS = _table(weak=" ".join(COMMON_WORDS), strong=_STRONG_WORDS)
# These classes tell a post's topic or a neighbour, not what the box is. Page builders call every box a widget.
_SAYS_NOTHING = re.compile(r"\b(?:(?:category|has|no|tag|with)[-_]|(?:elementor|siteorigin|so)-widget)\S*+")
_HIDDEN_STYLE = re.compile(r"display\s*+:\s*+none|visibility\s*+:\s*+hidden", re.IGNORECASE)
_NEVER_FURNITURE = frozenset({"html", "body", "main"})

_LABEL_SIZE = 30
_SMALLEST_ARTICLE = 200


def find_furniture(layout: Layout) -> set[Box]:
    """The boxes that look like furniture, and all inside them. A box that seems to hold the article is spared."""
    prose_before = list(
        accumulate((max(block.size - 2 * block.linked - _LABEL_SIZE, 0) for block in layout.blocks), initial=0)
    )
    headlines_before = list(
        accumulate((block.box.tag == "h1" and block.size > 0 for block in layout.blocks), initial=0)
    )
    total = prose_before[-1]
    names: dict[str, _Evidence] = {}
    found: set[Box] = set()
    for box in layout.boxes:
        if box.parent in found:
            found.add(box)
        elif box.end > box.start and box.tag not in _NEVER_FURNITURE and (evidence := _weigh(box, names)):
            prose = prose_before[box.end] - prose_before[box.start]
            has_headline = headlines_before[box.end] > headlines_before[box.start]
            if evidence is _Evidence.STRONG:
                spared = prose > total / 2 and (has_headline or total - prose < _SMALLEST_ARTICLE)
            else:
                spared = prose > total / 2 or (has_headline and (box.tag == "article" or prose > total / 8))
            if not spared:
                found.add(box)
    return found


def _weigh(box: Box, names: dict[str, _Evidence]) -> _Evidence:
    evidence = _TAGS.get(box.tag, _Evidence.NONE)
    for attribute, value in box.element.items():
        if attribute in ("class", "id"):
            if value not in names:
                words = _WORDS.keys() & map(str.lower, WORD.findall(_SAYS_NOTHING.sub("", value)))
                names[value] = max(_WORDS[word] for word in words) if words else _Evidence.NONE
            evidence = max(evidence, names[value])
        elif attribute == "role":
            evidence = max(evidence, _ROLES.get(value, _Evidence.NONE))
        elif attribute == "hidden" or (attribute == "style" and _HIDDEN_STYLE.search(value)):
            return _Evidence.STRONG
    return evidence
