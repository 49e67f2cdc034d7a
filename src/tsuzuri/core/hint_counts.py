"""What a ledger says of the crawler's language guesses, and the loss that follows from it."""

import math
from collections import Counter
from typing import NamedTuple

from tsuzuri.core.ledger import Ledger

STEP = "language_hints"
"""The first step of `documents`. It rejects the responses that were not inflated."""
TALLY = "language_hints"
SAMPLED, MISSED, DISTRUSTED = "sampled", "missed", "distrusted_files"
"""The tally's labels: pages read in spite of their guess, the Japanese ones among them, and files read on in full."""
_Z_95 = 1.96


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
    centre = (missed + _Z_95**2 / 2) / (sampled + _Z_95**2)
    reach = _Z_95 * math.sqrt(missed * (1 - share) + _Z_95**2 / 4) / (sampled + _Z_95**2)
    low, high = centre - reach if missed else 0.0, min(1.0, centre + reach)
    return HintLoss(skipped, sampled, missed, distrusted, share * skipped, low * skipped, high * skipped)
