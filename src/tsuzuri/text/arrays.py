"""Text as NumPy arrays, for work that would be slow character by character."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_MULTIPLIER = 0x9E3779B97F4A7C15


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def window_hashes(values: NDArray[Any], width: int) -> NDArray[np.uint64]:
    """A hash for each run of `width` consecutive values.

    >>> first, second, third = window_hashes(code_points("猫と猫と"), 2)
    >>> bool(first == third != second)
    True
    """
    if width == 1:
        return values.astype(np.uint64) * np.uint64(_MULTIPLIER)
    # A polynomial in the values, put together from those of two shorter runs.
    last = 1 if width % 2 else width // 2
    heads = window_hashes(values, width - last)
    tails = window_hashes(values, last) if width % 2 else heads
    return heads[:-last] * np.uint64(pow(_MULTIPLIER, last, 1 << 64)) + tails[width - last :]


def longest_run(values: NDArray[Any]) -> int:
    """
    >>> longest_run(code_points("あいいいうう"))
    3
    """
    changes = np.ones(len(values) + 1, bool)
    changes[1:-1] = values[1:] != values[:-1]
    edges = changes.nonzero()[0]
    return int((edges[1:] - edges[:-1]).max(initial=0))
