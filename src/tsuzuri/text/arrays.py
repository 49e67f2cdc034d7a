"""Text as NumPy arrays, for work that would be slow character by character."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def window_hashes(values: NDArray[Any], width: int) -> NDArray[np.uint64]:
    """A hash for each run of `width` consecutive values.

    >>> first, second, third = window_hashes(code_points("猫と猫と"), 2)
    >>> bool(first == third != second)
    True
    """
    values = values.astype(np.uint64)
    count = max(len(values) - width + 1, 0)
    hashes = np.zeros(count, np.uint64)
    for offset in range(width):
        hashes += values[offset : offset + count]
        hashes *= _MULTIPLIER
    return hashes


def longest_run(values: NDArray[Any]) -> int:
    """
    >>> longest_run(code_points("あいいいうう"))
    3
    """
    changes = np.ones(len(values) + 1, bool)
    changes[1:-1] = values[1:] != values[:-1]
    edges = changes.nonzero()[0]
    return int((edges[1:] - edges[:-1]).max(initial=0))
