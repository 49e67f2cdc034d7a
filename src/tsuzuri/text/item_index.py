"""Finding which of many items a text shares a run of characters with, whatever their width, case and white space."""

import os
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice

import numpy as np
from numpy.typing import NDArray

from tsuzuri.text.arrays import code_points, window_hashes
from tsuzuri.text.normalisation import squeezed
from tsuzuri.text.stock_phrases import stock_spans
from tsuzuri.text.terms import TermFinder

SHORTEST_RUN = 24
ENOUGH_WEIGHT = 30
"""A run of this weight is enough for any text. A character weighs 1, and nothing within stock wording."""
_ENOUGH_SHARE = 0.8
"""So is this share of a shorter text's weight."""
_ASCII_WEIGHT = 0.5
_FEWEST_LETTERS = 12
_LONGEST_TEMPLATE = 100
"""Longer wording that many items share is a passage with its questions."""
_QUESTION_ENDINGS = ("?", "か。")
# These bound the work for each character of a text.
_PLACES_PER_WINDOW = 3
_LONGEST_EXTENSION = 150
_RUNS_COMPARED = 100


class ItemIndex:
    """`items` holds each item's name and its texts. A name starts with that of the item's file, and a colon."""

    def __init__(self, items: Iterable[tuple[str, list[str]]]) -> None:
        distinct: dict[tuple[str, ...], str] = {}
        for name, written in items:
            distinct.setdefault(tuple(text for text in map(_plain, written) if _is_telling(text)), name)
        texts = [text for item in distinct for text in item]
        self._names = [name for item, name in distinct.items() for _ in item]
        self._starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
        self._text = "".join(f"{text}\n" for text in texts)

        characters = code_points(self._text)
        hashes = window_hashes(characters, SHORTEST_RUN)
        places = np.flatnonzero(~_windows_with(characters == ord("\n"))).astype(np.int32)
        places = places[np.argsort(hashes[places], kind="stable")]
        item_at = np.repeat(
            np.arange(len(distinct), dtype=np.int32), [sum(map(len, item)) + len(item) for item in distinct]
        )
        files = [name.partition(":")[0] for name in distinct.values()]
        sizes = Counter(files)
        template_items = np.array([_template_items(sizes[file]) for file in files], np.int32)
        stock = _template_mask(hashes[places], places, item_at, template_items)
        for start, end in stock_spans(self._text):
            stock[start:end] = True
        stock[characters == ord("\n")] = True
        self._weights = np.where(characters < 128, np.float16(_ASCII_WEIGHT), np.float16(1)) * ~stock
        weights = np.add.reduceat(self._weights, self._starts[:-1], dtype=np.float32) if texts else np.zeros(0)
        self._needed = np.minimum(weights * _ENOUGH_SHARE, ENOUGH_WEIGHT)

        # A question that is nearly all template is told from its siblings only as a whole.
        is_light = weights < _FEWEST_LETTERS
        uses = Counter(texts)
        light = [
            number
            for number in np.flatnonzero(is_light)
            if uses[texts[number]] < template_items[item_at[self._starts[number]]]
            or texts[number].endswith(_QUESTION_ENDINGS)
        ]
        self._whole = {texts[number]: self._names[number] for number in reversed(light)}
        self._whole_finder = TermFinder(self._whole)

        own = ~stock & np.repeat(~is_light, np.diff(self._starts))
        self._places = places[_windows_with(own)[places]]
        self._hashes = hashes[self._places]
        # One look-up by a hash's first bits spares most windows the binary search.
        bits = len(self._hashes).bit_length() + 3
        self._shift, self._may_hold = np.uint64(64 - bits), np.zeros(1 << bits, bool)
        self._may_hold[self._hashes >> self._shift] = True

    def find(self, text: str) -> str | None:
        """The name of the item that shares the longest run with the text, if any shares enough."""
        text = _plain(text)
        whole = ((len(found), self._whole[found]) for found, _, _ in self._whole_finder.find(text))
        runs = [*islice(whole, _RUNS_COMPARED), *islice(self._runs(text), _RUNS_COMPARED)]
        return max(runs, key=lambda run: run[0])[1] if runs else None

    def _runs(self, text: str) -> Iterator[tuple[int, str]]:
        hashes = window_hashes(code_points(text), SHORTEST_RUN)
        candidates = np.flatnonzero(self._may_hold[hashes >> self._shift])
        firsts = np.searchsorted(self._hashes, hashes[candidates])
        is_held = self._hashes.take(firsts, mode="clip") == hashes[candidates]
        seen_until: dict[int, int] = {}
        for at, first in zip(candidates[is_held].tolist(), firsts[is_held].tolist(), strict=True):
            for place in self._places[first : first + _PLACES_PER_WINDOW].tolist():
                if at < seen_until.get(place - at, 0):
                    continue
                before = _shared_length(_before(text, at), _before(self._text, place))
                after = _shared_length(_after(text, at), _after(self._text, place))
                seen_until[place - at] = at + after
                number = bisect_right(self._starts, place) - 1
                if (
                    after >= SHORTEST_RUN
                    and self._weights[place - before : place + after].sum() >= self._needed[number]
                ):
                    yield before + after, self._names[number]


def _plain(text: str) -> str:
    # JSON can spell half of a surrogate pair, which is no character.
    return squeezed(text.encode(errors="replace").decode()).lower()


def _is_telling(text: str) -> bool:
    """Not a short answer, a date, a number, a URL or a stock phrase."""
    if len(text) < SHORTEST_RUN:
        return False
    stock = "".join(text[start:end] for start, end in stock_spans(text))
    return sum(map(str.isalpha, text)) - sum(map(str.isalpha, stock)) >= _FEWEST_LETTERS


def _windows_with(marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each window of `SHORTEST_RUN` characters, whether one of them is marked."""
    counts = np.cumsum(np.concatenate([[False], marked]), dtype=np.int32)
    return counts[SHORTEST_RUN:] > counts[:-SHORTEST_RUN]


def _template_items(items: int) -> int:
    """How many of a file's items must share wording for it to be their template, such as an instruction.

    That is nearly all, or in a large file with several tasks a good part. A question stands in fewer, once for each
    of its answers.

    >>> [_template_items(items) for items in (3, 20, 100, 10_000)]
    [4, 18, 50, 500]
    """
    return max(4, min(items * 9 // 10, max(50, items // 20)))


def _template_mask(
    hashes: NDArray[np.uint64], places: NDArray[np.int32], item_at: NDArray[np.int32], template_items: NDArray[np.int32]
) -> NDArray[np.bool_]:
    """Which characters lie in a template. The windows are sorted by hash, then by place."""
    new_hash = np.ones(len(hashes), bool)
    new_hash[1:] = hashes[1:] != hashes[:-1]
    group = np.cumsum(new_hash, dtype=np.int32) - 1
    items = np.bincount(group[new_hash | (np.diff(item_at[places], prepend=0) != 0)])
    begins = np.zeros(len(item_at) + SHORTEST_RUN - 1, bool)
    begins[places[items[group] >= template_items[item_at[places]]] + SHORTEST_RUN - 1] = True
    mask = _windows_with(begins)
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
    for start, end in edges[edges[:, 1] - edges[:, 0] > _LONGEST_TEMPLATE]:
        mask[start:end] = False
    return mask


def _before(text: str, at: int) -> str:
    return text[max(at - _LONGEST_EXTENSION, 0) : at][::-1]


def _after(text: str, at: int) -> str:
    return text[at : at + _LONGEST_EXTENSION]


def _shared_length(first: str, second: str) -> int:
    return len(os.path.commonprefix([first, second]))  # noqa: RUF071 (these are no paths)
