"""The marks of a listing or a table: links, dates, excerpts, figures, and the title."""

import re

from tsuzuri.signals.family import Family, Reading, ratio
from tsuzuri.signals.prose import read_prose

_SHORTEST_EXCERPT = 30
_READ_MORE = r"(?:続き|つづき|もっと|記事|全文|詳細)を?(?:読む|よむ|見る|みる|表示)|(?i:read ?more|continue reading)"
_CUT = re.compile(rf"(?:…|\.\.|{_READ_MORE})[]\s»>→)）]*$")
_CUT_REACH = 24
_DATE = re.compile(r"(?:19|20)\d\d\s?[-./年]\s?\d\d?\s?[-./月]\s?\d|(?<![\d.])[01]\d[./][0-3]\d(?![\d.])")
_DATE_REACH = 24
_FIGURE = re.compile(r"\d(?:[:：]\d\d|円|,\d{3}|-\d{3,4}|丁目|時[～〜~])|[〒¥￥]|徒歩\s?\d|^[^ぁ-ゖ]*\d[^ぁ-ゖ]*$")
_LONGEST_FIGURE_LINE = 80
_ENOUGH_PROSE = 400
_LISTING_TITLE = re.compile(
    r"一覧|アーカイブ|カテゴリ|タグ\s?[:：]|検索結果|新着|サイトマップ|リンク集|バックナンバー|ページ\s?\d|\dページ目"
    r"|^\d{4}年\s?(?:\d\d?月)?\s?(?:$|[-|–｜])|(?i:archives?\b|category|\btags?\b|\bpage \d)"
)


def _measure(reading: Reading) -> dict[str, float]:
    prose = reading.shared(read_prose)
    lines = [line for block in prose.blocks for line in block["text"].split("\n")]
    long_lines = [line for line in lines if len(line) >= _SHORTEST_EXCERPT]
    excerpts = [line for line in long_lines if _CUT.search(line[-_CUT_REACH:])]
    figures = sum(len(line) for line in lines if len(line) <= _LONGEST_FIGURE_LINE and _FIGURE.search(line))
    figure_share = ratio(figures, prose.characters)
    return {
        "link_share": min(ratio(sum(block["linked"] for block in prose.blocks), prose.characters), 1),
        "excerpt_share": ratio(sum(map(len, excerpts)), sum(map(len, long_lines))),
        "dated_line_share": ratio(sum(1 for line in lines if _DATE.search(line, 0, _DATE_REACH)), len(lines)),
        "figure_share": figure_share,
        "bare_figure_share": figure_share if (reading.signals["prose_characters"] or 0) < _ENOUGH_PROSE else 0,
        "listing_title": bool(_LISTING_TITLE.search(reading.document["title"])),
        "headline_length": _headline_length(reading),
    }


def _headline_length(reading: Reading) -> int:
    """An article's title is its headline, often with the site's name. A listing's is a word or two."""
    title = "".join(reading.document["title"].split())
    openings = ("".join(block["text"].split()) for block in reading.shared(read_prose).blocks[:4])
    return max((len(opening) for opening in openings if opening[:30] in title), default=0)


FAMILY = Family(
    on="document",
    signals={
        "link_share": "Share of the text that is in links",
        "excerpt_share": "Share of the long lines' text that breaks off in an ellipsis or 'read more'",
        "dated_line_share": "Share of lines that open with a date",
        "figure_share": "Share of the text in short lines of prices, hours, addresses or other numbers",
        "bare_figure_share": "The same on a page with under 400 characters of prose, else 0",
        "listing_title": "1 when the title names a list, an archive, a category, a search or a page number, else 0",
        "headline_length": "Characters of the opening line that the title repeats, or 0",
    },
    prepare=lambda _: _measure,
    needs=("prose_characters",),
)
