"""A signal that `tsuzuri learn` has fitted to a user's labels."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.signals import content
from tsuzuri.signals.family import Reading

if TYPE_CHECKING:
    from tsuzuri.learning.features import Features


def read_features(reading: Reading) -> Features:
    """With the built-in model's answers, so that a few labels need not teach again what thousands have taught."""
    import numpy as np

    features, predicted = reading.shared(content.read_features), reading.shared(content.read_prediction)
    answers = {head: np.sqrt([*classes.values()], dtype=np.float32) for head, classes in predicted.items()}
    return features._replace(vectors=features.vectors | answers)


class LearnedSignal:
    def __init__(self, path: Path) -> None:
        from tsuzuri.learning.model import load
        from tsuzuri.learning.taste import HEAD

        self._model, self._head = load(path, HEAD), HEAD

    def __call__(self, reading: Reading) -> float:
        return round(self._model.predict(reading.shared(read_features))[self._head]["good"], content.DIGITS)
