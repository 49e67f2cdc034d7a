"""Finds an extractor's output in the page that it came from."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

from tsuzuri.extraction.layout import BREAK, EDGE, IMAGE, Block, letters

_CERTAIN_MATCH = 200
_MAX_RIVALS = 16


def locate(pieces: Iterable[str], blocks: list[Block]) -> tuple[dict[int, Block], float]:
    """The blocks that hold the pieces, by index and cut down to them, and the share of the pieces that was found.

    An extractor keeps or drops each run of text between two tags as a whole, so its output is a chain of runs.
    """
    runs = [(index, run) for index, block in enumerate(blocks) for run in block.marked.split(EDGE)]
    keys = [letters(run) for _, run in runs]
    worded = [position for position, key in enumerate(keys) if key]
    found, share = _Matcher([keys[position] for position in worded], [letters(piece) for piece in pieces]).match()
    kept = {worded[position] for position in found}
    texts: dict[int, list[str]] = {runs[position][0]: [] for position in kept}
    for position, (index, run) in enumerate(runs):
        if index in texts:
            dropped = keys[position] and position not in kept
            texts[index].append("".join(c for c in run if c in (IMAGE, BREAK)) if dropped else run)
    return {index: replace(blocks[index], marked="".join(text)) for index, text in texts.items()}, share


class _Matcher:
    def __init__(self, runs: list[str], pieces: list[str]) -> None:
        self.runs = runs
        self.output = "".join(pieces)
        self.piece_ends = list(accumulate(map(len, pieces)))
        self.places: dict[str, list[int]] = defaultdict(list)
        self.lengths: dict[str, set[int]] = defaultdict(set)
        for place, run in enumerate(runs):
            self.places[run].append(place)
            self.lengths[run[0]].add(len(run))

    def match(self) -> tuple[set[int], float]:
        found: set[int] = set()
        offset = cursor = missed = 0
        while offset < len(self.output):
            piece_end = self.piece_ends[bisect_right(self.piece_ends, offset)]
            place = self._best_place(offset, piece_end, cursor)
            if place is None:
                missed += piece_end - offset
                offset = piece_end
            else:
                found.add(place)
                offset += len(self.runs[place])
                cursor = place + 1
        return found, 1 - missed / max(len(self.output), 1)

    def _best_place(self, offset: int, piece_end: int, cursor: int) -> int | None:
        """Of the runs that fit here, the one from which page and output agree longest, then the next in the page."""
        rivals: list[int] = []
        for length in self.lengths.get(self.output[offset], ()):
            if offset + length <= piece_end and (places := self.places.get(self.output[offset : offset + length])):
                ahead = bisect_left(places, cursor)
                rivals += places[ahead : ahead + _MAX_RIVALS] or places[-1:]
        if len(rivals) < 2:
            return rivals[0] if rivals else None
        return max(rivals, key=lambda place: (self._agreement(place, offset), place >= cursor, -place))

    def _agreement(self, place: int, offset: int) -> int:
        end = offset
        while (
            place < len(self.runs) and end - offset < _CERTAIN_MATCH and self.output.startswith(self.runs[place], end)
        ):
            end += len(self.runs[place])
            place += 1
        return min(end - offset, _CERTAIN_MATCH)
