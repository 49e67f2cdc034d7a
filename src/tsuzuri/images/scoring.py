"""A classifier's scores: from the store, or else from the model.

The five-class model may have a screen before it. That is its 8-bit copy, which clears a picture only if every score
is far from every threshold of the run. The exact model judges all other pictures, and so makes every rejection.
"""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from PIL import Image

from tsuzuri.core.documents import Signals
from tsuzuri.images import caches
from tsuzuri.images.classifiers import Classifier, Tensor, run
from tsuzuri.images.sessions import CPU, Lazy, open_session
from tsuzuri.signals.pictures import CLASSIFIER_FAMILIES

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

MARGIN = 2.5
"""How far, in log-odds, the exact score may lie from the quick one. benchmarks/screening.py measures that."""
TRIAL_ERROR = 1.0
QUICK_REVISION = 1
"""Raise it when `quantisation` gives another model."""
LEAST_SCORE = 0.001
"""Smaller scores are not told apart, as their errors are larger. A threshold among them needs the exact model."""


class Scorer:
    """Pictures are given by their checksums."""

    def __init__(self, classifier: Classifier, model_checksum: str) -> None:
        self.classifier = classifier
        self._family, self._stem = CLASSIFIER_FAMILIES[classifier.name], f"{classifier.name}-{model_checksum}"
        self._exact = caches.of_family(self._family, self._stem)

    def recall(self, sha256: str) -> Signals | None:
        return self._exact.get(sha256)

    def score(self, tensors: Mapping[str, Tensor]) -> dict[str, Signals]:
        found = {}
        for sha256, tensor in tensors.items():
            found[sha256] = self.classifier.score(tensor)
            self._exact.put(sha256, found[sha256])
        return found


class ScreeningScorer(Scorer):
    """Both kinds of score are stored, and which of them counts is decided anew for each set of thresholds."""

    def __init__(self, classifier: Classifier, model_checksum: str, clears: Callable[[Signals], bool]) -> None:
        super().__init__(classifier, model_checksum)
        self._clears = clears
        self._quick = caches.of_family(self._family, f"{self._stem}-quick{QUICK_REVISION}")
        self._quick_model = Lazy(lambda: quick_model(classifier))
        self._in_doubt: set[str] = set()

    def recall(self, sha256: str) -> Signals | None:
        quick = self._quick.get(sha256)
        if quick and self._clears(quick):
            return quick | {"quick_score": 1.0}
        exact = super().recall(sha256)
        if quick and not exact:
            self._in_doubt.add(sha256)
        return exact

    def score(self, tensors: Mapping[str, Tensor]) -> dict[str, Signals]:
        cleared: dict[str, Signals] = {}
        unseen = {sha256: tensor for sha256, tensor in tensors.items() if sha256 not in self._in_doubt}
        if unseen and (session := self._quick_model.get()):
            for sha256, probabilities in zip(unseen, run(session, list(unseen.values())), strict=True):
                self._quick.put(sha256, quick := self.classifier.signals(probabilities))
                if self._clears(quick):
                    cleared[sha256] = quick | {"quick_score": 1.0}
        return cleared | super().score({sha256: tensor for sha256, tensor in tensors.items() if sha256 not in cleared})


def log_odds(score: float | None) -> float:
    if score is None:
        return math.nan
    score = min(max(score, LEAST_SCORE), 1 - LEAST_SCORE)
    return math.log(score / (1 - score))


def is_far(quick_score: float | None, threshold: float) -> bool:
    """Whether the exact score lies on the same side of the threshold.

    >>> [is_far(score, 0.5) for score in (0.01, 0.2, 0.8, 0.99, None)]
    [True, False, False, True, False]
    """
    return abs(log_odds(quick_score) - log_odds(threshold)) > MARGIN


def quick_model(classifier: Classifier) -> "InferenceSession | None":
    """None on a GPU, which gains nothing by it, and on a processor whose integer arithmetic fails a trial."""
    import onnx

    from tsuzuri.images.quantisation import quantised

    trials = [classifier.prepare(picture) for picture in _trial_pictures()]
    session = open_session(quantised(onnx.load(classifier.model)).SerializeToString())
    if session.get_providers() != [CPU]:
        return None
    for exact, quick in zip(map(classifier.score, trials), map(classifier.signals, run(session, trials)), strict=True):
        if not all(abs(log_odds(quick[name]) - log_odds(exact[name])) <= TRIAL_ERROR for name in exact):
            return None
    return session


def _trial_pictures() -> list[Image.Image]:
    """Bright and sharp ones, which give the largest sums."""
    views = (-2, -1.5, 1, 1.5), (-0.8, 0, -0.6, 0.2), (-1.5, -0.1, -1.3, 0.1)
    red, green, blue = (
        Image.effect_mandelbrot((224, 224), view, 40).point(lambda level: 255 - level) for view in views
    )
    return [Image.merge("RGB", channels) for channels in ((red, green, blue), (green, green, red))]
