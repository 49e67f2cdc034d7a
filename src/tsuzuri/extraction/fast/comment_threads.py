"""Readers' comments in markup that does not name them. They are prose, and often longer than the post."""

import re
from collections.abc import Iterator

from tsuzuri.extraction.fast.outline import Outline
from tsuzuri.extraction.fast.phrases import Phrase

_HEADING = re.compile(
    r"""\W{0,3}(?:
        (?P<plain>コメント|comments?) | この(?:記事|エントリー?)(?:への|に対する|の)コメント(?:一覧)? | コメント一覧
        | \d+件のコメント | (?:コメント|comments?)[(（]\d+件?[)）] | \d+comments?
    )\W{0,3}""",
    re.VERBOSE | re.IGNORECASE,
)
_SIGNATURE = re.compile(
    r"postedby|(?:投稿者?|名前|より)[:：]|\|url\||\[(?:編集|edit)\]|返信(?:する)?\W?$", re.IGNORECASE
)
_LONGEST_SIGNATURE = 100
_SECTION_RANK = 3


def comment_threads(outline: Outline) -> Iterator[slice]:
    """A section after some prose that is headed as comments, and whose entries are signed."""
    may_open = (
        (outline.phrases & Phrase.COMMENTS.value > 0) & (outline.linked == 0) & (outline.prose.cumsum() > outline.prose)
    )
    end = 0
    for opening in may_open.nonzero()[0].tolist():
        heading = _HEADING.fullmatch(outline.blocks[opening].letters)
        if opening < end or not heading:
            continue
        end, group_end = opening + 1, outline.ends[outline.group_of[opening]]
        while end < group_end and not 0 < outline.rank[end] <= (outline.rank[opening] or _SECTION_RANK):
            end += 1
        signatures = sum(
            len(block.letters) < _LONGEST_SIGNATURE and _SIGNATURE.search(block.letters) is not None
            for block in outline.blocks[opening:end]
        )
        # A news story heads an actor's words with コメント too, and the story's own byline may follow.
        if signatures > bool(heading["plain"]):
            yield slice(opening, end)
