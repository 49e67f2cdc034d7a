"""What a ledger says of the crawler's language guesses: whether to trust them, and the loss that follows."""

import math
from collections import Counter
from typing import NamedTuple

from tsuzuri.core.intervals import wilson_interval
from tsuzuri.core.ledger import Ledger

STEP = "language_hints"
"""The first step of `documents`. It rejects the responses that were not inflated."""
TALLY = "language_hints"
SAMPLED, MISSED, DISTRUSTED = "sampled", "missed", "distrusted_files"
"""The tally's labels: pages read in spite of their guess, the Japanese ones among them, and files read on in full."""
FIRST_FILES = 16
"""The samples of so many files of a crawl together decide whether the guesses are trusted in its others."""
TOLERATED_MISS_RATE = 0.001
_CHANCE_OF_A_FALSE_ALARM = 0.0005


def guesses_are_wrong(sampled: int, missed: int) -> bool:
    """Whether the tolerated rate would hardly ever give so many misses, by Poisson's distribution.

    >>> guesses_are_wrong(1, 1), guesses_are_wrong(20, 2), guesses_are_wrong(850, 2), guesses_are_wrong(16 * 850, 32)
    (False, True, False, True)
    """
    expected = sampled * TOLERATED_MISS_RATE
    fewer = sum(math.exp(count * math.log(expected) - expected - math.lgamma(count + 1)) for count in range(missed))
    return 1 - fewer < _CHANCE_OF_A_FALSE_ALARM


class HintLoss(NamedTuple):
    skipped: int
    sampled: int
    missed: int
    distrusted_files: int
    estimate: float
    """Japanese pages among those skipped."""
    low: float
    high: float
    """Wilson's 95% interval."""


def hint_loss(ledger: Ledger) -> HintLoss | None:
    """None if the guesses played no part."""
    step, tally = ledger.steps.get("documents", {}).get(STEP), ledger.tallies.get(TALLY, Counter())
    skipped = step.rejected if step else 0
    sampled, missed, distrusted = (tally[label] for label in (SAMPLED, MISSED, DISTRUSTED))
    if not skipped and not distrusted:
        return None
    share = missed / sampled if sampled else 0.0
    low, high = wilson_interval(missed, sampled)
    return HintLoss(skipped, sampled, missed, distrusted, share * skipped, low * skipped, high * skipped)
