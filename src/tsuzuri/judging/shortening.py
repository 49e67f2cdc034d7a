"""Whether a text is still long enough once recurring lines or captions have left it."""

import math
from collections.abc import Iterable

from tsuzuri.core.documents import Segment, Signals, plain_text
from tsuzuri.judging.criteria import Criterion, failed_criteria
from tsuzuri.text.prose import prose_sentences

_LENGTHS = ("characters", "prose_characters")


def length_criteria(criteria: Iterable[Criterion]) -> list[Criterion]:
    return [each for each in criteria if each["signal"] in _LENGTHS and each["reject_if"] in ("<", "<=")]


def least_characters(criteria: Iterable[Criterion]) -> int:
    """No shorter text passes them all.

    >>> least_characters([{"name": "too_short", "signal": "prose_characters", "reject_if": "<=", "threshold": 80}])
    81
    """
    limits = ((min(max(each["threshold"], 0), 2**53), each["reject_if"]) for each in length_criteria(criteria))
    return max([1, *(math.ceil(limit) if below == "<" else math.floor(limit) + 1 for limit, below in limits)])


def too_little_left(segments: list[Segment], criteria: Iterable[Criterion], measured: Signals) -> bool:
    """`measured` are the signals of the whole text."""
    text, lengths = plain_text(segments).strip(), length_criteria(criteria)
    prose = measured.get("prose_characters")
    lost = (measured.get("characters") or math.inf) - len(text)
    # Finding the prose again is slow, and needless where enough would be left had all that was lost been prose.
    left: Signals = {"characters": len(text), "prose_characters": prose and prose - lost}
    if prose and failed_criteria(lengths, left):
        left["prose_characters"] = min(prose, sum(map(len, prose_sentences(text))))
    return not text or bool(failed_criteria(lengths, left))
