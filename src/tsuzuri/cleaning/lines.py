"""A document's lines, each with what the markup says of it."""

import re
from itertools import pairwise
from typing import NamedTuple

from tsuzuri.core.documents import CELL_BREAK, Role, Segment, opens_post, text_blocks

_MARKDOWN_MARK = re.compile(r"(?P<list_item>[-*] +(?=\S))|(?P<heading>#{1,6} +(?=\S))|(?P<table_row>(?=\|.*\|.*\|$))")
_MARKDOWN_ROLES: dict[str | None, Role] = {"list_item": "list_item", "heading": "heading", "table_row": "table_row"}
_WHOLE_LINK = 0.7


class Line(NamedTuple):
    text: str
    """As it stands in the document."""
    words: str
    """Without the white space around it, and without the mark of a Markdown list or heading."""
    role: Role
    link_share: float
    """Of its paragraph."""
    continues: bool
    """It follows a line break inside a paragraph of a page."""
    has_markup: bool
    """Its document came from a page, so the lack of a link or a role means something."""
    is_headline: bool
    before_picture: bool
    """A picture follows its paragraph."""
    after_picture: bool
    is_link: bool
    """Most of its paragraph is."""
    opens_post: bool
    """Its paragraph is the first of a post in a thread."""


def lines_of(segments: list[Segment]) -> list[Line]:
    r"""The lines of `plain_text(segments)` that are not blank. A text without markup may show roles as Markdown does.

    >>> from tsuzuri.core.documents import text_segment
    >>> [(line.words, line.role) for line in lines_of([text_segment("# 港\n\n- 朝\n```\nls\n```")])][:4]
    [('港', 'heading'), ('朝', 'list_item'), ('```', 'code'), ('ls', 'code')]
    """
    blocks = text_blocks(segments)
    has_markup = len(blocks) > 1
    before_pictures = {text["text"] for text, after in pairwise(segments) if after["kind"] == "image"}
    after_pictures = {text["text"] for before, text in pairwise(segments) if before["kind"] == "image"}
    lines = []
    for block in blocks:
        link_share = min(block["linked"] / max(len(block["text"]), 1), 1.0)
        is_headline = block["role"] == "heading" and block["level"] == 1
        markup = (
            is_headline,
            block["text"] in before_pictures,
            block["text"] in after_pictures,
            link_share > _WHOLE_LINK,
            opens_post(block),
        )
        is_plain, in_fence, continues = block["role"] == "paragraph", False, False
        for text in block["text"].split("\n"):
            if not (words := text.strip()):
                continue
            role = block["role"]
            if is_plain:
                is_fence = words.startswith("```")
                in_fence ^= is_fence and words.count("```") == 1
                if in_fence or is_fence:
                    role = "code"
                elif CELL_BREAK in words:
                    role = "table_row"
                elif words[0] in "-*#|" and (mark := _MARKDOWN_MARK.match(words)):
                    role, words = _MARKDOWN_ROLES[mark.lastgroup], words[mark.end() :]
            lines.append(Line(text, words, role, link_share, continues, has_markup, *markup))
            continues = has_markup
    return lines
