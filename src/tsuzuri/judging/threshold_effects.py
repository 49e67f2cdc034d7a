"""The histograms from which the report tells what an export would hold at other thresholds.

`kept_<kind>/<signal>` is of the items that are kept, which a stricter threshold would lose. `near_<kind>/<step>` is of
those that fail only that step, which a looser one may win. A kind is "text", "interleaved" or "images".
"""

from tsuzuri.core.documents import Signals
from tsuzuri.core.ledger import Ledger
from tsuzuri.judging.final_verdicts import FinalVerdict
from tsuzuri.judging.funnel import criteria_by_kind
from tsuzuri.judging.recipe import Population, RunRecipe


class ThresholdEffects:
    def __init__(self, recipe: RunRecipe, ledger: Ledger) -> None:
        self._ledger, self._needs_pictures = ledger, recipe["with_images"]
        self._signal_of = {
            kind: {each["name"]: each["signal"] for each in criteria}
            for kind, criteria in criteria_by_kind(recipe).items()
        }
        self._signals = {kind: sorted({*signal_of.values()}) for kind, signal_of in self._signal_of.items()}

    def enter(self, verdict: FinalVerdict) -> None:
        if verdict.withdrawn or not verdict.page.extracted:
            return
        for population in ("text", "interleaved"):
            if population in self._signal_of and (failed := self._failed(verdict, population)) is not None:
                self._observe(population, failed, verdict.page.signals | verdict.picture_signals)
        for image in verdict.images:
            self._observe("images", image.rejected_by, image.signals)

    def _failed(self, verdict: FinalVerdict, population: Population) -> list[str] | None:
        """None if no one threshold stands between the page and the export."""
        first, route = verdict.first, verdict.routes.get(population)
        if route:
            return None if route.failed_corpus else route.failed_later
        if len(first.failed) > 1:
            return None
        if population == "text":
            return [*first.failed, *first.failed_texts]
        return first.failed if not self._needs_pictures or verdict.page.image_urls() else None

    def _observe(self, kind: str, failed: list[str], signals: Signals) -> None:
        if not failed:
            self._ledger.tally("kept_at_threshold", kind)
            for signal in self._signals[kind]:
                self._ledger.observe(f"kept_{kind}/{signal}", signals.get(signal))
        elif len(failed) == 1 and (signal := self._signal_of[kind].get(failed[0], "")):
            self._ledger.observe(f"near_{kind}/{failed[0]}", signals.get(signal))
