"""The numbers by which a line is judged: its wording, its shape, its markup and its place among the other lines."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import numpy as np
from numpy.typing import NDArray

from tsuzuri.cleaning.lines import Line
from tsuzuri.core.documents import Role
from tsuzuri.text.arrays import code_points, window_hashes

if TYPE_CHECKING:
    from ahocorasick_rs import AhoCorasick

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]

CUES: dict[str, str] = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
GRAM_BITS = 17
GRAM_WIDTHS = (1, 2, 3)
_EDGE = 36
"""Of a long line, only so many characters at each end are read."""
_START, _END = "\x02", "\x03"
_LAST_CODE = 0xFFFF

# A character belongs to the first kind that names it.
_KINDS = {
    "edge": _START + _END,
    "hiragana": "ぁ-ゖ",
    "katakana": "ァ-ヺーｦ-ﾟ",
    "kanji": "一-鿿々",
    "digit": "0",
    "latin": "a-z",
    "space": " ",
    "stop": "。｡",
    "exclamation": "!?♪",
    "comma": "、,､",
    "dot": ".…‥",
    "quote": '「」『』｢｣"“”',
    "bracket": r"()\[\]【】《》〈〉",
    "arrow": "<>«»≪≫←-⇿▶▷►▸▼▽◀➔-➿⬅-⬇",
    "bullet": "・･●○◎■□◆◇★☆※*①-⑳",
    "colon": ":",
    "slash": r"/|\\│",
    "dash": r"\-‐-―─━=_~〜",
    "other": "\0-\uffff",
}
_IS_TERM_LETTER = np.array([kind in ("kanji", "katakana", "latin") for kind in _KINDS])
_ROLES = get_args(Role)

_MARKUP = ("link_share", "continues", "has_markup", "is_headline", "before_picture", "after_picture", "is_link")
"""The fields of a line that are inputs as they stand."""

OWN = (
    *("length", "hiragana_count", "repeats", *_MARKUP),
    "leading_zero",
    *(f"role_{role}" for role in _ROLES),
    *(f"{place}_{kind}" for place in ("share", "first", "last") for kind in _KINDS),
    *(f"cue_{name}" for name in CUES),
)
WORDING = ("wording", "strongest_wording")
PLACE = (
    *("prose_before", "prose_after", "since_prose", "until_prose", "is_prose", "is_first", "is_last"),
    *(
        "run_wording",
        "run_length",
        "under_others",
        "since_others",
        "like_previous",
        "on_topic",
        "same_pattern",
        "in_series",
        "lone_link",
    ),
)
INPUTS = (*OWN, *WORDING, *PLACE)
NEIGHBOURS = ("itself", "previous", "next", "second_previous", "second_next", "list_heading")
_OFFSETS = np.array([0, -1, 1, -2, 2, 0])

_AT = {name: column for column, name in enumerate(INPUTS)}
_ROLE_AT = {role: _AT[f"role_{role}"] for role in _ROLES}
_PROSE_HIRAGANA = 12
_TERM_BITS = 14
_PATTERNS = 1021


@dataclass
class Described:
    """What does not depend on a line's neighbours."""

    own: Floats
    """A row for each line, and a column for each name in `OWN`."""
    grams: Indices
    """The hash of each character n-gram: a row for each width, and a column for each character that was read."""
    starts: Indices
    """Each line's first column in `grams`."""
    sizes: Indices
    terms: Indices
    """The hashes of the pairs of kanji, katakana or Latin letters, which tell what a line is about."""
    term_lines: Indices
    """The line of each."""
    patterns: Indices
    """For each line, a hash that is equal for lines which differ only in their digits."""


def describe(lines: list[Line]) -> Described:
    read = [line.words if len(line.words) <= 2 * _EDGE else line.words[:_EDGE] + line.words[-_EDGE:] for line in lines]
    sizes = np.array([len(words) + 2 for words in read])
    ends = sizes.cumsum()
    starts = ends - sizes
    folding, kind_of = _character_tables()
    # One more mark at each end gives every character a whole window.
    raw = code_points(_END + _START + (_END + _START).join(read) + _END + _START)
    padded = folding[np.minimum(raw, _LAST_CODE)]
    codes, count = padded[1:-1], len(lines)
    line_of, kinds, rows = np.arange(count).repeat(sizes), kind_of[codes].astype(np.intp), np.arange(count)

    own = np.zeros((count, len(OWN)), np.float32)
    field = dict(zip(Line._fields, zip(*lines, strict=True), strict=True))
    words, roles = field["words"], field["role"]
    repeats = Counter(words)
    own[:, _AT["length"]], own[:, _AT["repeats"]] = list(map(len, words)), [repeats[each] for each in words]
    own[:, 3 : 3 + len(_MARKUP)] = np.array([field[name] for name in _MARKUP], np.float32).T
    own[rows, [_ROLE_AT[role] for role in roles]] = 1
    own[:, _AT["leading_zero"]] = raw[starts + 2] == ord("0")
    shares = np.bincount(line_of * len(_KINDS) + kinds, minlength=count * len(_KINDS)).reshape(count, -1)
    shares = shares / sizes[:, None]
    own[:, _AT["hiragana_count"]] = shares[:, 1] * own[:, _AT["length"]]
    own[:, :3] = np.log1p(own[:, :3])
    own[:, _AT["share_edge"] : _AT["first_edge"]] = np.sqrt(shares)
    own[rows, _AT["first_edge"] + kinds[starts + 1]] = 1
    own[rows, _AT["last_edge"] + kinds[ends - 2]] = 1
    finder, column_of = _cue_finder()
    if found := finder.find_matches_as_indexes(codes.tobytes().decode("utf-16-le"), overlapping=True):
        cue, start, _ = np.array(found).T
        own[line_of[start], column_of[cue]] = 1

    hashes = [window_hashes(padded, width)[width < 3 :][: len(codes)] for width in GRAM_WIDTHS]
    grams = (np.stack(hashes) >> np.uint64(64 - GRAM_BITS)).astype(np.intp)
    is_letter = _IS_TERM_LETTER[kinds]
    in_term = np.flatnonzero(is_letter[:-1] & is_letter[1:])
    patterns = np.add.reduceat(grams[1] * (codes != padded[2:]), starts) % _PATTERNS
    return Described(own, grams, starts, sizes, grams[1, in_term], line_of[in_term], patterns)


def with_wording(described: Described, weights: Floats) -> Floats:
    """The columns of `OWN` and `WORDING`. `weights` has one for each hash of an n-gram."""
    by_character = weights.take(described.grams).sum(axis=0)
    wording = np.add.reduceat(by_character, described.starts) / np.sqrt(described.sizes, dtype=np.float32)
    return np.column_stack([described.own, wording, np.maximum.reduceat(by_character, described.starts)])


def in_context(described: Described, worded: Floats, stays: NDArray[np.bool_]) -> tuple[Floats, Indices]:
    """The columns of `INPUTS` and the rows of the `NEIGHBOURS` of the lines that stay, as if there were no others.

    A run is the lines between two lines of prose. A line at the document's edge is its own neighbour there.
    """
    alone, patterns = worded[stays], described.patterns[stays]
    count, column = len(alone), alone.T
    rows, wording = np.arange(count), column[_AT["wording"]]
    is_item = (column[_AT["role_list_item"]] + column[_AT["first_bullet"]] > 0) | (column[_AT["share_dash"]] > 0.55)
    hiragana = np.expm1(column[_AT["hiragana_count"]]) * ((wording < 0) & (column[_AT["cue_cut"]] == 0))
    is_prose = ((hiragana >= _PROSE_HIRAGANA) & ~is_item) | (hiragana * column[_AT["last_stop"]] >= 3)
    opens_others = column[_AT["cue_others"]] * (column[_AT["length"]] < 3.3) > 0
    last_prose, from_the_end, last_others, list_heading = _last_row_of(
        [is_prose, is_prose[::-1], opens_others, ~is_item]
    )
    neighbours = np.minimum(np.maximum(rows[:, None] + _OFFSETS, 0), count - 1)
    neighbours[:, -1] = np.maximum(list_heading, 0)
    prose, run = (hiragana * is_prose).cumsum() / 20, 2 * (last_prose + 1) - is_prose
    run_size = np.bincount(run)[run]
    shape, is_link = alone[:, _AT["share_edge"] : _AT["first_edge"]], column[_AT["is_link"]]
    same_pattern = np.log1p(np.bincount(patterns)[patterns])
    place = [
        *np.log1p([prose, prose[-1] - prose, rows - last_prose, count - 1 - from_the_end[::-1] - rows]),
        *(is_prose, rows == 0, rows == count - 1, np.bincount(run, wording)[run] / run_size, np.log(run_size)),
        *(last_others > last_prose, (last_others >= 0) / np.sqrt(1 + rows - last_others)),
        np.abs(shape - shape[neighbours[:, 1]]).sum(axis=1),
        _on_topic(described, stays, is_prose),
        *(same_pattern, same_pattern > column[_AT["repeats"]] + 0.001),
        is_link * (np.convolve(is_link, [1, 1, 1])[1:-1] == 1),
    ]
    return np.concatenate([alone, np.array(place, np.float32).T], axis=1), neighbours


def _on_topic(described: Described, stays: NDArray[np.bool_], is_prose: NDArray[np.bool_]) -> Floats:
    """The share of each line's terms that stand in other lines of prose. A heading has many, another article few."""
    count, lines = len(stays), described.term_lines
    in_prose = np.zeros(count)
    in_prose[stays] = is_prose
    terms = described.terms >> (GRAM_BITS - _TERM_BITS)
    is_shared = np.bincount(terms, in_prose[lines])[terms] > in_prose[lines]
    return ((np.bincount(lines, is_shared, count) + 0.3) / (np.bincount(lines, minlength=count) + 1))[stays]


def _last_row_of(flags: list[NDArray[np.bool_]]) -> Indices:
    """For each set of flags and each row, the latest row up to it whose flag is set, or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags[0])), -1), axis=1)


@cache
def _character_tables() -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """By code point: its folded form, and the index of its kind."""
    folding = np.arange(_LAST_CODE + 1, dtype="<u2")
    folding[0xFF01:0xFF5F] -= 0xFEE0
    folding[ord("．")] = ord("。")
    folding[[0x3000, 0xA0, 0x09]] = ord(" ")
    folding[0xD800:0xE000] = _LAST_CODE
    folding[(folding >= ord("A")) & (folding <= ord("Z"))] += ord("a") - ord("A")
    folding[(folding >= ord("0")) & (folding <= ord("9"))] = ord("0")
    every = folding.tobytes().decode("utf-16-le")
    kinds = np.zeros(_LAST_CODE + 1, np.uint8)
    for index, members in reversed(list(enumerate(_KINDS.values()))):
        for run in re.finditer(f"[{members}]+", every):
            kinds[run.start() : run.end()] = index
    return folding, kinds


@cache
def _cue_finder() -> tuple["AhoCorasick", Indices]:
    from ahocorasick_rs import AhoCorasick, Implementation

    marks = str.maketrans({"^": _START, "$": _END, "_": " "})
    cues = [(cue.translate(marks), _AT[f"cue_{name}"]) for name, group in CUES.items() for cue in group.split()]
    finder = AhoCorasick([cue for cue, _ in cues], implementation=Implementation.DFA)
    return finder, np.array([column for _, column in cues])
