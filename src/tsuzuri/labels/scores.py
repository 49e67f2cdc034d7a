"""How well a recipe agrees with the labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tsuzuri.core.intervals import wilson_interval
from tsuzuri.dedup.likeness import DUPLICATE_STEPS
from tsuzuri.judging.recipe import Population, RunRecipe
from tsuzuri.labels.matching import Found, Matches
from tsuzuri.report.routes import losing_step, steps_off_route


class Share(NamedTuple):
    value: float
    low: float
    high: float
    """The ends of the 95% interval."""


class Step(NamedTuple):
    name: str
    documents: int
    """Labelled good, and rejected here first."""
    share: float
    """Of all good documents, weighted."""


@dataclass
class Score:
    good_kept: Share | None
    kept_good: Share | None
    """None where no labelled document is good, or none is kept."""
    good_kept_with_copies: Share | None
    """As `good_kept`, but a document that gave way to its copy counts as kept."""
    labelled: int
    good: int
    kept: int
    lost_by: list[Step]


class _Outcome(NamedTuple):
    weight: float
    is_good: bool
    lost_at: str | None


def score(matches: Matches, recipe: RunRecipe, export: Population | None) -> Score:
    """Without `export`, a document is kept when any export has it."""
    off_route = steps_off_route(recipe, export)
    outcomes = [
        _Outcome(label.weight, bool(label.is_good), _lost_at(captures, export, off_route))
        for label, captures in matches.found.items()
    ]
    good, kept = [each for each in outcomes if each.is_good], [each for each in outcomes if not each.lost_at]
    copies = {None, *DUPLICATE_STEPS.values(), *recipe["corpora"]}
    return Score(
        good_kept=_recall(outcomes, {None}),
        kept_good=_share([(each.weight, each.is_good) for each in kept], [each.weight for each in kept]),
        good_kept_with_copies=_recall(outcomes, copies),
        labelled=len(outcomes),
        good=len(good),
        kept=len(kept),
        lost_by=_losses(good),
    )


def _lost_at(captures: Sequence[Found], export: Population | None, off_route: set[str]) -> str | None:
    for each in captures:
        if (each.in_text and export != "interleaved") or (each.in_interleaved and export != "text"):
            return None
    # An older capture that only gave way to a newer one does not say why the page was lost.
    steps = [losing_step(each.rejected_by, off_route) for each in captures]
    return min(steps, key=lambda step: step in DUPLICATE_STEPS.values())


def _recall(outcomes: Sequence[_Outcome], counted_as_kept: set[str | None]) -> Share | None:
    good = [(each.weight, each.lost_at in counted_as_kept) for each in outcomes if each.is_good]
    return _share(good, [each.weight for each in outcomes])


def _losses(good: Sequence[_Outcome]) -> list[Step]:
    counts = Counter(each.lost_at for each in good if each.lost_at)
    whole = sum(each.weight for each in good)
    steps = [Step(name, n, sum(e.weight for e in good if e.lost_at == name) / whole) for name, n in counts.items()]
    return sorted(steps, key=lambda step: (-step.share, step.name))


def _share(trials: Sequence[tuple[float, bool]], possible_weights: Sequence[float]) -> Share | None:
    """The weighted share of hits among trials, each given with its weight.

    Hits and misses often come from strata of very different weights. So Wilson's interval is taken on the effective
    number of each (Kish's), and its odds are then scaled by their weights. With equal weights it is Wilson's own.
    """
    if not trials:
        return None
    heaviest = max(possible_weights)
    hits, hit_weight = _effective([weight for weight, is_hit in trials if is_hit], heaviest)
    misses, miss_weight = _effective([weight for weight, is_hit in trials if not is_hit], heaviest)

    def weighted(share: float) -> float:
        return share * hit_weight / (share * hit_weight + (1 - share) * miss_weight)

    value = sum(weight for weight, is_hit in trials if is_hit) / sum(weight for weight, _ in trials)
    return Share(value, *map(weighted, wilson_interval(hits, hits + misses)))


def _effective(weights: Sequence[float], if_unseen: float) -> tuple[float, float]:
    """How many trials of one weight would tell as much as these, and that weight."""
    if not weights:
        return 0, if_unseen
    weight = sum(each**2 for each in weights) / sum(weights)
    return sum(weights) / weight, weight
