"""Deciding: one function applies any list of criteria to a document, a URL or an image."""

import operator
from collections.abc import Iterable, Mapping
from typing import TypedDict

from tsuzuri.core.errors import TsuzuriError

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


def failed_criteria(criteria: Iterable[Criterion], signals: Mapping[str, float | None]) -> list[str]:
    """The name of every criterion that rejects. A signal that is None for this item rejects nothing.

    >>> short = {"name": "too_short", "signal": "characters", "reject_if": "<", "threshold": 400}
    >>> [failed_criteria([short], {"characters": value}) for value in (399, 400, None)]
    [['too_short'], [], []]
    """
    try:
        return [
            criterion["name"]
            for criterion in criteria
            if (value := signals[criterion["signal"]]) is not None
            and OPERATORS[criterion["reject_if"]](value, criterion["threshold"])
        ]
    except KeyError as missing:
        raise TsuzuriError(
            f"A criterion judges `{missing.args[0]}`, which the stored tables do not hold. "
            "Compute it with `--forcerun measure` for a document's signal, or `--forcerun inspect` for an image's."
        ) from None


def sql_rejecting(criteria: Iterable[Criterion]) -> str:
    """The same for whole tables: a condition that holds where any criterion rejects. For built-in signals only."""
    tests = [f"{each['signal']} {each['reject_if']} '{each['threshold']}'::DOUBLE" for each in criteria]
    return f"coalesce({' OR '.join(tests) or 'false'}, false)"
