"""Fitting a signal to the labelled documents of a run."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from tsuzuri.cleaning.documents import RemovedLines, as_judged, without
from tsuzuri.cleaning.settings import Cleaning
from tsuzuri.core import urls
from tsuzuri.core.documents import Document
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.judging.funnel import withdrawing_steps
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.labels.matching import Matches
from tsuzuri.learning import inputs, taste
from tsuzuri.learning.features import Floats
from tsuzuri.learning.fitting import MOST_EXAMPLES, auc
from tsuzuri.learning.model import Model
from tsuzuri.planning.lists import Lists
from tsuzuri.signals.family import Reading
from tsuzuri.signals.learned import read_features
from tsuzuri.signals.measuring import Measurer
from tsuzuri.signals.sources import setup_from

_FEWEST_OF_A_KIND = 5
_FEWEST_HOSTS = 3
_THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9)

Documents = Callable[[str, Collection[int]], Mapping[int, tuple[Document, RemovedLines]]]
"""Those at some rows of a shard, each with the lines that cleaning removes."""


class AtThreshold(TypedDict):
    threshold: float
    good_kept: float
    kept_good: float | None


class Figures(TypedDict):
    good: int
    poor: int
    not_found: int
    goes_by: str
    held_out_by: Literal["host", "document"]
    auc: float
    thresholds: list[AtThreshold]


def learn_from(matches: Matches, documents: Documents, recipe: RunRecipe, lists: Lists) -> tuple[Model, Figures]:
    if len(matches.found) > MOST_EXAMPLES:
        raise TsuzuriError(f"{len(matches.found):,} labels are more than the {MOST_EXAMPLES:,} that can be fitted.")
    measurer = Measurer(setup_from(lists), inputs.SIGNALS)
    features, verdicts, hosts = [], [], []
    for document, removed, verdict in _with_text(matches, documents, withdrawing_steps(recipe)):
        features.append(read_features(reading_of(document, removed, recipe, measurer)))
        verdicts.append(verdict)
        hosts.append(urls.host_of(document["url"]) or document["doc_id"])
    good, poor = verdicts.count(True), verdicts.count(False)
    if min(good, poor) < _FEWEST_OF_A_KIND:
        raise TsuzuriError(
            f"The run has the text of {good} good and {poor} poor documents. "
            f"Learning needs {_FEWEST_OF_A_KIND} of each, and does well from about 20."
        )
    is_good = np.array(verdicts)
    by_host = all(len(set(np.array(hosts)[kind])) >= _FEWEST_HOSTS for kind in (is_good, ~is_good))
    learned = taste.learn(features, is_good, hosts if by_host else list(map(str, range(len(hosts)))))
    return learned.model, {
        "good": good,
        "poor": poor,
        "not_found": len(matches.missing) + len(matches.found) - good - poor,
        "goes_by": learned.goes_by,
        "held_out_by": "host" if by_host else "document",
        "auc": auc(is_good, learned.held_out),
        "thresholds": [_at(threshold, is_good, learned.held_out) for threshold in _THRESHOLDS],
    }


def reading_of(document: Document, removed: RemovedLines, cleaning: Cleaning, measurer: Measurer) -> Reading:
    """Cleaned and measured as in a run."""
    shortened = without(document["segments"] or [], removed)
    judged: Document = {**document, "segments": as_judged(shortened, cleaning)}
    return Reading(judged, measurer.measure(judged, shortened).signals)


def _with_text(
    matches: Matches, documents: Documents, withdrawing: set[str]
) -> Iterator[tuple[Document, RemovedLines, bool]]:
    """In the run's order, so that the model does not depend on that of the labels."""
    by_shard: dict[str, dict[int, bool]] = defaultdict(dict)
    for label, (found, *_) in matches.found.items():
        if withdrawing.isdisjoint(found.rejected_by):
            by_shard[found.shard][found.row] = bool(label.is_good)
    for shard, verdicts in sorted(by_shard.items()):
        stored = documents(shard, verdicts)
        yield from ((*stored[row], verdicts[row]) for row in sorted(verdicts) if stored[row][0]["segments"])


def _at(threshold: float, is_good: NDArray[np.bool_], scores: Floats) -> AtThreshold:
    kept = scores >= threshold
    kept_good = float(is_good[kept].mean()) if kept.any() else None
    return {"threshold": threshold, "good_kept": float(kept[is_good].mean()), "kept_good": kept_good}
