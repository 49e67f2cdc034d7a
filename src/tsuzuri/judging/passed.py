"""What the rows of a `text` export have passed, so that they need not pass it again when they come back as input.

They were judged with their headings, lists, tables and code marked as such. The export's plain text has lost those
marks, so measuring it again would take a good article's code and tables for fragments.
"""

import json
from collections.abc import Iterable
from functools import cache

from tsuzuri.judging.criteria import OPERATORS, Criterion
from tsuzuri.judging.recipe import PageRules
from tsuzuri.signals import catalogue, word_scores

# The user's word lists may have changed since.
_OF_THE_TEXT_ALONE = catalogue.CHEAP - word_scores.FAMILY.signals.keys()


def passed_under(recipe: PageRules) -> str:
    """As JSON, for the export's files."""
    criteria = [each for each in recipe["documents"] + recipe["texts"] if each["signal"] in _OF_THE_TEXT_ALONE]
    limits = {f"{each['signal']} {each['reject_if']}": each["threshold"] for each in criteria}
    return json.dumps({"limits": limits, "junk_lines": recipe["junk_lines"]}, sort_keys=True)


def still_to_pass(criteria: Iterable[Criterion], passed: str | None) -> Iterable[Criterion]:
    """Without those that are no stricter than one which the document has passed."""
    if not passed:
        return criteria
    return [each for each in criteria if not _is_implied(each, _limits(passed))]


@cache
def _limits(passed: str) -> dict[str, float]:
    return json.loads(passed)["limits"]


def _is_implied(criterion: Criterion, limits: dict[str, float]) -> bool:
    operator, threshold = criterion["reject_if"], criterion["threshold"]
    if (limit := limits.get(f"{criterion['signal']} {operator}")) is None:
        return False
    return limit == threshold or (operator not in ("==", "!=") and not OPERATORS[operator](limit, threshold))
