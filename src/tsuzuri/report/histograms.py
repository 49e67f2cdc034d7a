"""A ledger's histogram as a few bars to draw, and what other thresholds would do to its items."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tsuzuri.core.ledger import EDGES
from tsuzuri.judging.criteria import OPERATORS, Criterion
from tsuzuri.report.table import short

MAX_BARS = 30
OTHER_THRESHOLDS = 3
"""On each side of the one in use."""

_ROUND_SHARES = {0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99}
_ROUND = [edge for edge in EDGES if abs(edge) >= 1 or abs(edge) in _ROUND_SHARES]
_WHOLE = [edge for edge in EDGES if edge.is_integer()]
_WIDE = [edge for edge in EDGES if abs(edge) >= 1 or abs(edge) in (0, 0.25, 0.5, 0.75)]

Bins = Mapping[int, int]


class Bar(NamedTuple):
    label: str
    items: int
    passing: int


@dataclass
class Histogram:
    """Bars are one unit wide, and positions count from the left of the first."""

    bars: list[Bar]
    ticks: list[tuple[float, str]]
    thresholds: list[float]

    @property
    def peak(self) -> int:
        return max(bar.items for bar in self.bars)

    def height(self, items: int) -> float:
        """From 0 to 1, on a logarithmic scale: the few items past a threshold would vanish on a linear one."""
        return math.log1p(items) / math.log1p(self.peak)


def histogram(bins: Bins, criteria: Sequence[Criterion] = ()) -> Histogram:
    span = [*map(_inside, bins), *(each["threshold"] for each in criteria if math.isfinite(each["threshold"]))]
    whole = _is_whole(bins, criteria)
    edges = _bar_edges(min(span), max(span), whole)
    items, passing = [0] * (len(edges) - 1), [0] * (len(edges) - 1)
    for index, count in bins.items():
        value = _inside(index)
        bar = min(int(_position(edges, value)), len(items) - 1)
        items[bar] += count
        passing[bar] += 0 if any(_rejects(each, value, each["threshold"]) for each in criteria) else count
    single = [whole and edges[bar + 1] - edges[bar] == 1 for bar in range(len(items))]
    bars = [
        Bar(short(low) if single[bar] else f"{short(low)} to {short(edges[bar + 1])}", items[bar], passing[bar])
        for bar, low in enumerate(edges[:-1])
    ]
    ticks = [(_position(edges, value) + 0.5 * (whole and 0 <= value < 10), short(value)) for value in _ticks(edges)]
    ticks = [tick for tick in ticks if tick[0] <= len(bars)]
    # Between whole numbers, the line belongs after the last bar on one side, not through it.
    lines = [
        _position(edges, each["threshold"] + (whole and each["reject_if"] in (">", "<=")))
        for each in criteria
        if is_ordered(each)
    ]
    return Histogram(bars, ticks, lines)


def is_ordered(criterion: Criterion) -> bool:
    return criterion["reject_if"] not in ("==", "!=")


def other_thresholds(bins: Bins, criterion: Criterion) -> dict[float, int]:
    """Round thresholds near the criterion's, and how many items each would reject. They are bin edges, so exact."""
    threshold = criterion["threshold"]
    ladder = _WHOLE if _is_whole(bins, [criterion]) else _ROUND
    values = [threshold, *map(_inside, bins)]
    lowest = -math.inf if min(values) < 0 else 0
    highest = 1 if max(values) <= 1 and ladder is _ROUND else math.inf
    if threshold >= 1:
        ladder = [edge for edge in ladder if edge in _WIDE]
    below = [edge for edge in ladder if lowest <= edge < threshold][-OTHER_THRESHOLDS:]
    above = [edge for edge in ladder if threshold < edge <= highest][:OTHER_THRESHOLDS]
    return {edge: rejected_at(bins, criterion, edge) for edge in (*below, *above)}


def rejected_at(bins: Bins, criterion: Criterion, edge: float) -> int:
    return sum(count for index, count in bins.items() if _rejects(criterion, _inside(index), edge))


def _rejects(criterion: Criterion, value: float, threshold: float) -> bool:
    return bool(OPERATORS[criterion["reject_if"]](value, threshold))


def _inside(index: int) -> float:
    """A value that `bin_of` puts in this bin."""
    edge, is_exact = divmod(index, 2)
    if is_exact:
        return EDGES[edge]
    if edge in (0, len(EDGES)):
        return 1.1 * EDGES[min(edge, len(EDGES) - 1)]
    return (EDGES[edge - 1] + EDGES[edge]) / 2


def _is_whole(bins: Bins, criteria: Sequence[Criterion]) -> bool:
    """Whether the signal is a count, as far as the bins tell."""
    counts = all(abs(value := _inside(index)) > 10 or (index % 2 and value.is_integer()) for index in bins)
    return counts and all(float(each["threshold"]).is_integer() for each in criteria)


def _bar_edges(low: float, high: float, whole: bool) -> list[float]:
    if not whole and low >= 0 and high <= 1:
        top = min(1, 1.2 * high)
        hundredths, bars = (1, 25) if top <= 0.25 else (2, 25) if top <= 0.5 else (5, 20)
        return [bar * hundredths / 100 for bar in range(bars + 1)]
    ladder = _WHOLE if whole else _WIDE
    first = max(0, min(bisect_right(ladder, low) - 1, len(ladder) - 5))
    last = min(len(ladder) - 1, max(bisect_right(ladder, high), first + 4))
    stride = math.ceil((last - first) / MAX_BARS)
    return [*ladder[first:last:stride], ladder[last]]


def _ticks(edges: list[float]) -> list[float]:
    powers = [10.0**power for power in range(9) if edges[0] <= 10**power <= edges[-1]]
    candidates = powers if len(powers) >= 3 and edges[0] >= 0 else edges
    return candidates[:: math.ceil((len(candidates) - 1) / 5)]


def _position(edges: list[float], value: float) -> float:
    value = min(max(value, edges[0]), edges[-1])
    bar = max(1, bisect_left(edges, value)) - 1
    return bar + (value - edges[bar]) / (edges[bar + 1] - edges[bar])
