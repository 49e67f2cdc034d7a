"""What a picture looks like from afar: its perceptual hashes, and how blank it is."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

CELLS = 128
"""Along the longer side. A black line of one pixel still shows in its cell when that is 4,000 pixels long."""
FEWEST_CELLS = 48
SAME_COLOUR = 4
"""Levels out of 255."""
FAINTEST_WAVE = 0.03
"""A wave of one grey level measures 0.25."""
PLAIN_LINE = 8
"""A row or column of cells that stays within this many levels may be part of a border."""
LINE_ENDS = 2
"""These cells do not count, as they may be partly of the border around them."""
HASH_BYTES = 40
"""64 bits from the lowest 8 × 8 frequencies, then 256 bits from the lowest 16 × 16."""
COARSE_BYTES = 8

Span = tuple[float, float]
"""From where to where along one side, as shares of its length."""
Window = tuple[Span, Span]
"""Down and across."""
WHOLE: Window = (0.0, 1.0), (0.0, 1.0)


class Cells:
    """A picture averaged into cells."""

    def __init__(self, picture: Image.Image) -> None:
        # Square cells are the quickest to average, but a banner needs enough of them across its short side.
        across, down = (min(ceil(max(picture.size) / CELLS), ceil(side / FEWEST_CELLS)) for side in picture.size)
        self._colours = picture.reduce((across, down))
        self._grey = np.asarray(self._colours.convert("L"))
        self._sides = _Side(picture.height, down), _Side(picture.width, across)

    def hashes(self, windows: Sequence[Window]) -> list[bytes]:
        """For each window, the hash that it would have as a picture of its own."""
        grey, (height, width) = self._grey.astype(np.float32), self._sides
        found = {}
        for down, across in set(windows):
            frequencies = _cosines(height, down) @ grey @ _cosines(width, across).T
            found[down, across] = _bits(frequencies[:8, :8]) + _bits(frequencies)
        return [found[window] for window in windows]

    def inside_borders(self, plain: int = PLAIN_LINE) -> Window:
        """What is left when plain lines are peeled off every side, whatever their colours."""
        top, left, (bottom, right) = 0, 0, self._grey.shape
        while min((inside := self._grey[top:bottom, left:right]).shape) > 2 * LINE_ENDS:
            rows = np.flatnonzero(np.ptp(inside[:, LINE_ENDS:-LINE_ENDS], 1) > plain)
            columns = np.flatnonzero(np.ptp(inside[LINE_ENDS:-LINE_ENDS], 0) > plain)
            if not (rows.size and columns.size):
                break
            top, bottom, left, right = top + rows[0], top + rows[-1] + 1, left + columns[0], left + columns[-1] + 1
            if inside.shape == (bottom - top, right - left):
                break
        return self._sides[0].span(top, bottom), self._sides[1].span(left, right)

    def blankness(self) -> float:
        """The share of cells at the median level, in the channel where that is least."""
        count = fewest = self._grey.size
        histogram = self._colours.histogram()
        for levels in (histogram[:256], histogram[256:512], histogram[512:]):
            median = bisect_left(list(accumulate(levels)), count / 2)
            fewest = min(fewest, sum(levels[max(0, median - SAME_COLOUR) : median + SAME_COLOUR + 1]))
        return round(fewest / count, 5)


class _Side(NamedTuple):
    pixels: int
    cell: int

    def span(self, first_cell: int, end_cell: int) -> Span:
        """Without a cell next to a border, which is partly border itself."""
        start, end = first_cell * self.cell, end_cell * self.cell
        if end_cell - first_cell > 2:
            start, end = start + self.cell * (start > 0), end - self.cell * (end < self.pixels)
        return float(start / self.pixels), float(min(1, end / self.pixels))


@lru_cache(maxsize=2048)
def _cosines(side: _Side, span: Span) -> NDArray[np.float32]:
    """Each wave's integral over each cell, so that neither the picture's size nor a narrow last cell matters."""
    start, end = span
    edges = np.append(np.arange(0, side.pixels, side.cell), side.pixels) / side.pixels
    edges = ((edges - start) / (end - start)).clip(0, 1)
    return np.diff(edges * np.sinc(np.outer(np.arange(16), edges))).astype(np.float32)


def _bits(frequencies: NDArray[np.float32]) -> bytes:
    """Which waves are clearly positive. In a flat or symmetric picture most are zero, and their signs are noise."""
    typical = np.sort(np.abs(frequencies), axis=None)[frequencies.size // 2]
    return np.packbits(frequencies > max(FAINTEST_WAVE, typical / 3)).tobytes()
