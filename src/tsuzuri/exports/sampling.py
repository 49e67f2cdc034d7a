"""Which documents go to validation, and which training documents make a subset."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from hashlib import sha256
from itertools import accumulate

from tsuzuri.core.urls import host_of

Place = tuple[int, str, int]
"""A document's place in the draw: its rank, then its shard and row, which part two captures with one id."""
_BUCKET_SHIFT = 48


def split_of(url: str, validation_share: float) -> str:
    """By the host alone, so that no site is on both sides, in any run or recipe."""
    if validation_share and _uniform(host_of(url).removeprefix("www.")) < validation_share * 2**64:
        return "validation"
    return "train"


def place_of(doc_id: str, shard: str, row: int, seed: int) -> Place:
    return _uniform(f"{seed} {doc_id}"), shard, row


def last_drawn(places: Callable[[], Iterable[Place]], size: int) -> tuple[Place | None, int]:
    """The place of the `size`th document, or None if there are fewer, and how many there are.

    Two passes: the first finds the one in 65,536 ranges of ranks that holds it, and the second sorts only that.
    """
    counts = [0] * (1 << 64 - _BUCKET_SHIFT)
    for rank, _, _ in places():
        counts[rank >> _BUCKET_SHIFT] += 1
    ends = list(accumulate(counts))
    if ends[-1] < size:
        return None, ends[-1]
    bucket = bisect_left(ends, size)
    near = sorted(place for place in places() if place[0] >> _BUCKET_SHIFT == bucket)
    return near[size - ends[bucket] - 1], ends[-1]


def _uniform(text: str) -> int:
    return int.from_bytes(sha256(text.encode()).digest()[:8], "big")
