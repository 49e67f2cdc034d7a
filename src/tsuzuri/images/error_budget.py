"""Failing a job when bugs cost it too many pictures."""

from tsuzuri.core.ledger import Ledger


class ErrorBudget:
    """It has a ledger of its own, as the funnel counts each error later, for every document that uses the picture."""

    def __init__(self, stage: str) -> None:
        self._stage, self._ledger = stage, Ledger()

    def count(self, error: str | None) -> None:
        step = self._ledger.step("images", self._stage)
        if error:
            step.error_reasons[error] += 1
        else:
            step.kept += 1

    def check(self, share: float) -> None:
        self._ledger.check_error_budget("images", self._stage, share)
