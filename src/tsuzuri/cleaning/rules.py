"""What the junk-line model may not decide."""

import re
from collections import Counter

from tsuzuri.cleaning.lines import Line

_ALWAYS_KEPT = frozenset({"code", "formula", "table_row", "caption"})
_LONGEST_JUNK = 140
_HIRAGANA = re.compile("[ぁ-ゖ]")
_NUMBER = re.compile(r"\d+")
_ADDRESS = re.compile(r"h?ttps?://[!-~]+")
_CODE = re.compile(
    r"""[A-Za-z_$][\w.$\[\]'" ]{0,80}\ (?:[-+*:]?=|<-)\ \S.*  # an assignment
    | [A-Za-z_][\w.]*\((?![\d ])[ -~]*\)  # a call, but not `Comments(3)` or `PDF(2MB)`
    | (?:from\ [\w.]+\ )?import\ [\w.*, ]+ | (?:def|class|if|elif|for|while|with)\ .*: | return\ [ -~]+
    | (?://|\#include)\ .* | </?[a-z][ -~]*> | [ -~]*(?:[{}]|[\w)\]"']\ ?;)""",
    re.VERBOSE | re.ASCII,
)
"""A line of a program, in a text that does not mark it as code."""
_REFERENCE = re.compile(rf"{_ADDRESS.pattern}|[>＞≫]+\s?[\d,-]+")
"""To a page, or to another post."""


def must_stay(lines: list[Line]) -> list[bool]:
    """The model reads only the ends of a long line, and furniture there does not make the prose between them junk."""
    if len(lines) == 1:  # It stands around nothing, so the criteria are left to judge it.
        return [True]
    series = _numbered_headings(lines)
    return [
        line.role in _ALWAYS_KEPT
        or line.is_headline
        or line.words in series
        or _CODE.fullmatch(line.words) is not None
        or (line.opens_post and not _REFERENCE.fullmatch(line.words))
        or (len(line.words) > _LONGEST_JUNK and _HIRAGANA.search(line.words) is not None)
        for line in lines
    ]


def _numbered_headings(lines: list[Line]) -> set[str]:
    """Those that differ from another only in their numbers, as a diary's days and a guide's steps do."""
    patterns = {line.words: _NUMBER.sub("0", line.words) for line in lines if line.role == "heading"}
    counts = Counter(patterns.values())
    return {words for words, pattern in patterns.items() if counts[pattern] > 1}


def must_go(lines: list[Line]) -> list[bool]:
    return ["ttp" in line.words and _ADDRESS.fullmatch(line.words) is not None for line in lines]


def ends_with_bare_heading(lines: list[Line]) -> bool:
    """What it headed was furniture. Several headings in a row are a list."""
    is_heading = [line.role == "heading" for line in lines[-2:]]
    return is_heading == [False, True] and lines[-1].has_markup and not lines[-1].before_picture
