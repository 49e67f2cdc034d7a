"""The distributions of a run's signals, with the thresholds that judge them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tsuzuri.core.ledger import Ledger
from tsuzuri.judging.criteria import Criterion
from tsuzuri.judging.funnel import criteria_by_kind, criteria_by_unit
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.report.histograms import Histogram, histogram, is_ordered, other_thresholds, rejected_at
from tsuzuri.report.table import Table, percent
from tsuzuri.report.totals import tally
from tsuzuri.signals.catalogue import DESCRIPTIONS

_KEPT = {
    "characters": ("Characters", "Characters in a kept document"),
    "images": ("Images", "Images in a kept document"),
}


class Tuning(NamedTuple):
    criterion: Criterion
    passing: dict[float, int]
    """By threshold, in ascending order and with the one in use."""
    measured: int
    outright: int
    """Further items, which the step rejects at any threshold."""
    in_the_end: dict[str, dict[float, int]]
    """By the kinds of `criteria_by_kind` that the step leads to, then by threshold: the most that would be kept."""


@dataclass
class Distribution:
    unit: str
    signal: str
    description: str
    measured: int
    histogram: Histogram
    tunings: list[Tuning]


def signal_distributions(recipe: RunRecipe, ledger: Ledger) -> Iterator[Distribution]:
    """For each unit: the signals that it is judged by, in the funnel's order, then those that are only measured."""
    by_unit, by_kind = criteria_by_unit(recipe), criteria_by_kind(recipe)
    for unit, criteria in by_unit.items():
        stored = {
            name.partition("/")[2] for name in ledger.histograms if name.startswith(f"{unit}/") and "@" not in name
        }
        unjudged = stored - {each["signal"] for others in by_unit.values() for each in others}
        judged = [each["signal"] for each in criteria if is_ordered(each) and each["signal"] in stored]
        for signal in dict.fromkeys([*judged, *sorted(unjudged)]):
            bins = ledger.histograms[f"{unit}/{signal}"]
            own = [each for each in criteria if each["signal"] == signal]
            if own or len(bins) > 1 or signal not in DESCRIPTIONS:
                tunings = [_tuning(ledger, unit, each, by_kind) for each in own if is_ordered(each)]
                description = DESCRIPTIONS.get(signal, "A signal of your own")
                yield Distribution(unit, signal, description, bins.total(), histogram(bins, own), tunings)


def kept_distributions(ledger: Ledger) -> list[Distribution]:
    return [
        Distribution("kept", title, description, bins.total(), histogram(bins), [])
        for name, (title, description) in _KEPT.items()
        if (bins := ledger.histograms.get(f"kept/{name}"))
    ]


def _tuning(ledger: Ledger, unit: str, criterion: Criterion, by_kind: Mapping[str, list[Criterion]]) -> Tuning:
    name = f"{unit}/{criterion['signal']}"
    # A criterion that only some of the measured items reach has a histogram of its own.
    bins = ledger.histograms.get(f"{name}@{criterion['name']}", ledger.histograms[name])
    step = ledger.step(unit, criterion["name"])
    # The threshold in use may lie inside a bin, so its count is the step's own.
    failing = other_thresholds(bins, criterion) | {criterion["threshold"]: step.failed - step.failed_outright}
    passing = {threshold: bins.total() - failing[threshold] for threshold in sorted(failing)}
    in_the_end = {
        kind: {threshold: _kept_in_the_end(ledger, kind, criterion, threshold) for threshold in passing}
        for kind, criteria in by_kind.items()
        if criterion in criteria
    }
    return Tuning(criterion, passing, bins.total(), step.failed_outright, in_the_end)


def _kept_in_the_end(ledger: Ledger, kind: str, criterion: Criterion, threshold: float) -> int:
    """From the histograms of `judging.threshold_effects`."""
    kept_now = tally(ledger, "kept_at_threshold")[kind]
    if threshold == criterion["threshold"]:
        return kept_now
    kept = ledger.histograms.get(f"kept_{kind}/{criterion['signal']}", Counter())
    near = ledger.histograms.get(f"near_{kind}/{criterion['name']}", Counter())
    won = sum(near.values()) - rejected_at(near, criterion, threshold)
    return kept_now + won - rejected_at(kept, criterion, threshold)


def thresholds_table(distributions: list[Distribution]) -> Table:
    kinds = list(dict.fromkeys(kind for each in distributions for tuning in each.tunings for kind in tuning.in_the_end))
    rows = [
        (
            criterion["name"],
            each.unit,
            criterion["reject_if"],
            threshold,
            "yes" if threshold == criterion["threshold"] else "",
            count,
            percent(count, measured),
            *(in_the_end.get(kind, {}).get(threshold) for kind in kinds),
        )
        for each in distributions
        for criterion, passing, measured, _, in_the_end in each.tunings
        for threshold, count in passing.items()
    ]
    return Table(
        "thresholds",
        ["Step", "Unit", "Reject if", "Threshold", "In use", "Pass", "Pass (%)", *(f"Kept: {kind}" for kind in kinds)],
        rows,
    )
