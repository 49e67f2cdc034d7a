"""The numbers by which the network judges a text block. Train it again after any change here."""

import re

import numpy as np

from tsuzuri.extraction.fast.network import Features, Floats, features_from
from tsuzuri.extraction.fast.outline import (
    LABEL_SIZE,
    Flags,
    Integers,
    LinkKind,
    Outline,
    bits,
    row_names,
    running_sums,
)
from tsuzuri.extraction.fast.phrases import JUDGED_PHRASES, Phrase
from tsuzuri.extraction.layout import letters
from tsuzuri.extraction.names import FURNITURE, JUDGED_NAMES, Name

_TAG_KINDS = {"p": 1, "li": 2, "td": 4, "th": 4, "dt": 8, "dd": 8, "figcaption": 16, "caption": 16, "h1": 32}
_CHARACTER_KINDS = ["ぁん", "09０９", "AZaz", "、、､､，，,,", "……", "。。｡｡．．！！？？!!??.."]
"""Hiragana, digits, Latin letters, commas, ellipses and full stops, each as pairs of a first and a last character."""
_KIND_OF = np.zeros(0x10000, np.int64)
for _kind, _ranges in enumerate(_CHARACTER_KINDS, 1):
    for _first, _last in zip(_ranges[::2], _ranges[1::2], strict=True):
        _KIND_OF[ord(_first) : ord(_last) + 1] = _kind
_STOP = len(_CHARACTER_KINDS)
_TITLE_BREAK = re.compile(r"\s[-–—:/]\s|[|｜]")
_PHRASES = len(JUDGED_PHRASES)
_WHOLE_PAGE_NAMES = np.array([[Name.BODY], [Name.ARTICLE], [Name.MAIN]])
_TELLING = np.array([[Phrase.DATE], [Phrase.MORE], [Phrase.CONTACT]])
_RELATED = int(Phrase.RELATED | Phrase.OPENS_LINKS)
_FAR = 100

_CHARACTER_ROWS = row_names(["share"], ["hiragana", "digits", "latin", "commas", "ellipses", "stops"])
_WINDOW_ROWS = row_names(
    ["blocks", "prose", "linked", "size", "stops", "headings", "furniture", "dates", "more", "contact"],
    ["group", "group2", "group3", "branch", "before", "after"],
)
_PAGE_ROWS = row_names(["page"], ["prose", "core_links", "in_body", "in_article", "in_main", "is_japanese"])
_NAME_ROWS = row_names(["name"], JUDGED_NAMES)
_PHRASE_ROWS = row_names(["phrase", "label", "heading", "opening"], JUDGED_PHRASES)
_ELEMENT_ROWS = row_names(["tag"], ["p", "li", "td", "dd", "caption", "h1"]) + row_names(["link"], LinkKind.NAMES)


def text_features(outline: Outline, title: str) -> Features:
    blocks, size, linked, names = outline.blocks, outline.size, outline.linked, outline.names
    count = len(blocks)
    place = np.arange(count)
    texts = [block.letters for block in blocks]
    length, kinds, last_kind = _characters(texts)
    stops, is_heading, is_furniture = kinds[-1], outline.rank > 0, names & FURNITURE > 0
    first_places: dict[str, int] = {}
    first_place = np.array([first_places.setdefault(text, index) for index, text in enumerate(texts)])
    likeness = _title_likeness(texts, title)

    # The core is the innermost group that has nearly the best balance of text against links and furniture.
    worth = outline.sums(np.where(is_furniture, -0.4 * size, size - 2 * linked - 4))
    widest = worth.argmax()
    core = int((worth >= worth[widest] - 0.15 * abs(worth[widest])).nonzero()[0][-1])
    core_start, core_end = outline.starts[core], outline.ends[core]
    as_headline = ((outline.rank == 1) + 1.0 * is_heading + 2 * (likeness > 0.3)) * (1 + (place < core_end))
    headline = (as_headline * (1 - 0.5 * is_furniture - 0.3 * (linked > 0)) - abs(place - core_start) / 1e4).argmax()

    prose = np.where(is_furniture, 0.05, 1) * outline.prose
    total_prose = prose.sum() + 1
    counted = [np.ones(count), prose / total_prose, linked, size, stops, is_heading, is_furniture]
    totals = running_sums(np.array([*counted, *(outline.phrases & _TELLING > 0)]))

    # Around each block: its three smallest groups, its branch, and the three blocks before it and after it.
    parent = outline.group_of
    groups = np.array([parent, outline.parents[parent], outline.parents[outline.parents[parent]]])
    branch_start, branch_end = outline.branches(core)
    starts = np.array(
        [*outline.starts[groups], branch_start, np.maximum(place - 3, 0), np.minimum(place + 1, count - 1)]
    )
    ends = np.array([*outline.ends[groups], branch_end, np.maximum(place, 1), np.minimum(place + 4, count)])
    sums = totals.take(ends, axis=1) - totals.take(starts, axis=1)
    is_minor = sums[1, :4] < 0.5
    sums[2] /= sums[3]
    sums[3:] /= sums[0]

    phrases = outline.phrases & (1 << _PHRASES) - 1
    labels = np.where(size < 2 * LABEL_SIZE, phrases, 0)
    heading = np.maximum.accumulate(np.where(is_heading | (labels & _RELATED > 0), place, 0))
    openings = np.bitwise_or.reduce((labels[starts[:4]] | labels[np.minimum(starts[:4] + 1, ends[:4] - 1)]) * is_minor)
    whole_page = [
        total_prose,
        linked[core_start:core_end].sum() / size[core_start:core_end].sum(),
        *((names & _WHOLE_PAGE_NAMES > 0) @ prose / total_prose),
        kinds[0].sum() > 0.05 * length.sum(),
    ]
    return features_from(
        count,
        numbers={
            "size": size,
            "link_share": linked / size,
            "unlinked": size - linked,
            "heading_rank": outline.rank,
            "stops": stops,
            "title_likeness": likeness,
            _CHARACTER_ROWS: kinds / length,
            "repeats": np.bincount(first_place)[first_place],
            "furniture_share": [outline.named[block.box].furniture_share for block in blocks],
            "prose_before": totals[1, :-1],
            "prose_after": totals[1, -1] - totals[1, 1:],
            ("from_sentence", "to_sentence"): _distances((prose > 20) & (stops > 0)),
            "from_heading": place - heading,
            "from_headline": place - headline,
            "from_group_start": place - starts[0],
            "to_group_end": ends[0] - place,
            ("after_core", "before_core"): np.maximum([place - core_end + 1, core_start - place], 0),
            _WINDOW_ROWS: sums.reshape(-1, count),
            ("worth.group", "worth.group2", "worth.group3"): worth[groups] / (abs(worth[widest]) + 1),
            _PAGE_ROWS: np.array(whole_page)[:, None],
        },
        flags={
            "ends_with_stop": last_kind == _STOP,
            "is_repeat": first_place < place,
            "is_furniture": is_furniture,
            "is_heading": is_heading,
            "is_headline": place == headline,
            "before_headline": place < headline,
            "under_linked_heading": linked[heading] > 0,
            "in_core": (place >= core_start) & (place < core_end),
            "in_widest": (place >= outline.starts[widest]) & (place < outline.ends[widest]),
            "is_url": [text.startswith("http") for text in texts],
            _NAME_ROWS: bits(names, len(JUDGED_NAMES)),
            _PHRASE_ROWS: bits(
                phrases | labels << _PHRASES | labels[heading] << 2 * _PHRASES | openings << 3 * _PHRASES, 4 * _PHRASES
            ),
            _ELEMENT_ROWS: bits(
                np.array([_TAG_KINDS.get(block.box.tag, 0) for block in blocks]) | 64 << outline.link_kind, 11
            ),
        },
    )


def _title_likeness(texts: list[str], title: str) -> Floats:
    """1 for a text that is or holds the title's first part, and else the share of the title that the text is."""
    whole, start = letters(title), letters(_TITLE_BREAK.split(title, 1)[0])
    start = start if len(start) > 3 else " "
    likeness = np.zeros(len(texts))
    for index, text in enumerate(texts):
        if start in text and len(text) < 2 * len(start):
            likeness[index] = 1
        elif text in whole:
            likeness[index] = len(text) / len(whole)
    return likeness


def _distances(is_marked: Flags) -> Integers:
    """From each block to the nearest other marked one, before and after."""
    place = np.arange(len(is_marked))
    marked = np.concatenate([[-_FAR], is_marked.nonzero()[0], [len(place) + _FAR]])
    before, after = marked[marked.searchsorted(place) - 1], marked[marked.searchsorted(place, "right")]
    return np.minimum([place - before, after - place], _FAR)


def _characters(texts: list[str]) -> tuple[Integers, Integers, Integers]:
    """Each text's length, its count of each kind of character, and the kind of its last."""
    length = np.array([len(text) for text in texts])
    kind = _KIND_OF.take(np.frombuffer("".join(texts).encode("utf-32-le"), "<u4"), mode="clip")
    kinds = len(_CHARACTER_KINDS) + 1
    counts = np.bincount(np.repeat(np.arange(len(texts)) * kinds, length) + kind, minlength=len(texts) * kinds)
    return length, counts.reshape(-1, kinds).T[1:], kind[length.cumsum() - 1]
