"""Deciding: one function applies any list of criteria to a document, a URL or an image."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
ERROR_PREFIX = "error:"
"""In a verdict, before the reason why an item could not be judged."""


class Criterion(TypedDict):
    """Reject an item when `signal reject_if threshold` holds."""

    name: str
    signal: str
    reject_if: str
    threshold: float


def failed_criteria(criteria: Iterable[Criterion], signals: Mapping[str, Any]) -> list[str]:
    """The name of every criterion that rejects. A signal that was not measured rejects nothing.

    >>> short = {"name": "too_short", "signal": "characters", "reject_if": "<", "threshold": 400}
    >>> failed_criteria([short], {"characters": 399}), failed_criteria([short], {"characters": 400})
    (['too_short'], [])
    """
    return [
        criterion["name"]
        for criterion in criteria
        if (value := signals.get(criterion["signal"])) is not None
        and OPERATORS[criterion["reject_if"]](value, criterion["threshold"])
    ]
