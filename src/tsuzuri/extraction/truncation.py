"""Ends the text of a page that was cut off at its last whole sentence."""

import re
from collections.abc import Mapping

from tsuzuri.core.documents import Segment, opens_post
from tsuzuri.extraction.layout import Block, Layout

_SENTENCE_END = re.compile(r"(?:[。｡！？!?]|(?<![\d０-９])．|(?<=[a-z\"')])\.(?=\s|$))[。｡！？!?」』）)\"'”’]*+")
ELLIPSES = ("…", "‥", "...", "・・・", "[…]", "[...]")
_MAX_LINES = 8
"""Over how many paragraphs a blog may break one sentence."""


def reaches_the_cut(layout: Layout, chosen: Mapping[int, Block]) -> bool:
    """Whether the main text runs to the end of the page, but for a stump of a block that was too short to be chosen."""
    if not chosen:
        return False
    after = sum(block.size > 0 for block in layout.blocks[max(chosen) + 1 :])
    container = chosen[max(chosen)].box.parent
    return not after or (after == 1 and container is not None and container.end == len(layout.blocks))


def ends_with_ellipsis(segments: list[Segment]) -> bool:
    last = next((segment["text"] for segment in reversed(segments) if segment["kind"] == "text"), "")
    return last.endswith(ELLIPSES)


def without_cut_sentence(segments: list[Segment]) -> list[Segment]:
    """What is not prose, such as a heading or a table row, goes only if the cut fell in it. So does a post."""
    lines = 0
    for index in reversed(range(len(segments))):
        segment = segments[index]
        if segment["kind"] == "image":
            continue
        is_prose = segment["role"] in ("paragraph", "quotation")
        if lines and (not is_prose or lines > _MAX_LINES):
            return segments[: index + 1]
        text = segment["text"]
        end = max((match.end() for match in _SENTENCE_END.finditer(text)), default=0)
        if segment["role"] == "code":
            end = len(text.rpartition("\n")[0].rstrip())
        if end == len(text):
            return segments[: index + 1] if lines else segments
        if end and segment["role"] != "table_row":
            return [*segments[:index], {**segment, "text": text[:end], "linked": min(segment["linked"], end)}]
        if segment["joiner"] is None:
            if not is_prose or opens_post(segment):
                return segments[:index]
            lines += 1
    return []
