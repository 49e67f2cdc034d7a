"""The marks of a listing or a table of figures: links, excerpts, recurring labels, numbers, and the title."""

import re
from collections import Counter

from tsuzuri.core.documents import Segment, Signals
from tsuzuri.signals.family import Family, Reading, ratio
from tsuzuri.signals.prose import Prose, read_prose
from tsuzuri.text.prose import READ_MORE

# Dots after the end of a clause are a sigh, not a cut.
_CUT = re.compile(rf"(?:(?<![たすねなかがどん….])(?:…+|\.\.+)|{READ_MORE.pattern})[]\s»>→)）]*$")
_END_OF_EXCERPT = 24
_SHORTEST_EXCERPT = 40
_LABEL = 3
_RECURRING = 3
_FIGURE = re.compile(r"\d(?:[:：]\d\d|円|,\d{3}|-\d{3,4}|丁目|時[～〜~])|[〒¥￥]|徒歩\s?\d|^[^ぁ-ゖ\d]*\d[^ぁ-ゖ]*$")
_LONGEST_LINE_OF_FIGURES = 80
_ENOUGH_PROSE = 400
_LISTING_TITLE = re.compile(
    r"一覧|(?:アーカイブ|カテゴリー?|サイトマップ)(?!\w)|タグ\s?[:：]|検索結果|新着(?:記事|情報)|リンク集|バックナンバー"
    r"|ページ\s?\d|\dページ目"
    r"|^\d{4}年\s?(?:\d\d?月)?\s?(?:$|[-|–｜])|(?i:archives?\b|category|\btags?\b|\bpage \d)"
)
_BLOCKS_BEFORE_HEADLINE = 4
_START_OF_HEADLINE = 30


def _measure(reading: Reading) -> Signals:
    prose = reading.shared(read_prose)
    title = reading.document["title"]
    characters = sum(len(block["text"]) for block in prose.blocks)
    labels = Counter([line[:_LABEL] for line in prose.lines])
    return {
        "link_share": min(ratio(sum(block["linked"] for block in prose.blocks), characters), 1),
        "excerpt_share": _excerpt_share(prose),
        "recurring_label_share": ratio(sum(uses for uses in labels.values() if uses >= _RECURRING), len(prose.lines)),
        "bare_figure_share": ratio(_figures(prose.blocks), characters) if prose.size < _ENOUGH_PROSE else 0,
        "listing_title": float(bool(_LISTING_TITLE.search(title))) if title else None,
        "headline_length": _headline_length(title, prose.blocks) if title else None,
    }


def _excerpt_share(prose: Prose) -> float:
    long_lines = [line for line in prose.lines if len(line) >= _SHORTEST_EXCERPT]
    excerpts = sum(len(line) for line in long_lines if _CUT.search(line[-_END_OF_EXCERPT:]))
    return ratio(excerpts, max(sum(map(len, long_lines)), prose.size))


def _figures(blocks: list[Segment]) -> int:
    lines = (line for block in blocks if block["role"] != "heading" for line in block["text"].split("\n"))
    return sum(len(line) for line in lines if len(line) <= _LONGEST_LINE_OF_FIGURES and _FIGURE.search(line))


def _headline_length(title: str, blocks: list[Segment]) -> int:
    """An article's title is its headline, often with the site's name. A listing's is a word or two."""
    title = "".join(title.split())
    openings = ("".join(block["text"].split()) for block in blocks[:_BLOCKS_BEFORE_HEADLINE])
    return max((len(opening) for opening in openings if opening[:_START_OF_HEADLINE] in title), default=0)


FAMILY = Family(
    on="document",
    signals={
        "link_share": "Share of the text that is in links",
        "excerpt_share": "Share of the running text in lines that break off in an ellipsis or 'read more'",
        "recurring_label_share": "Share of lines outside tables that open as two others do",
        "bare_figure_share": "Share of prices, hours, addresses and numbers; 0 with 400 characters of prose",
        "listing_title": "1 when the title names a list, an archive, a category, a search or a page number, else 0",
        "headline_length": "Characters of the opening line that the title repeats, or 0",
    },
    prepare=lambda _: _measure,
)
