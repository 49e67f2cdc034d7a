"""What a ledger says of the crawler's language guesses, and the loss that follows from it."""

from collections import Counter
from typing import NamedTuple

from tsuzuri.core.intervals import wilson_interval
from tsuzuri.core.ledger import Ledger

STEP = "language_hints"
"""The first step of `documents`. It rejects the responses that were not inflated."""
TALLY = "language_hints"
SAMPLED, MISSED, DISTRUSTED = "sampled", "missed", "distrusted_files"
"""The tally's labels: pages read in spite of their guess, the Japanese ones among them, and files read on in full."""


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
