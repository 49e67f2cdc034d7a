"""A model of one user's labels, good or poor, of which there may be only a few hundred."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsuzuri.learning.features import Features, Floats
from tsuzuri.learning.fitting import Examples, Question, auc
from tsuzuri.learning.model import Model

HEAD = "label"

# `use`, `value` and `topic` are the built-in model's answers. Few choices, as each flatters the cross-validation.
_EMPHASES = {
    "quality": {"use": 1, "value": 0.5, "form": 0.3, "tone": 0.3, "wording": 1},
    "subject and quality": {
        "subject": 1,
        "wording": 1,
        "topic": 0.5,
        "use": 0.7,
        "value": 0.5,
        "form": 0.3,
        "tone": 0.3,
    },
}
_PENALTY = 1.0


class Learned(NamedTuple):
    model: Model
    goes_by: str
    held_out: Floats
    """Each example's score from a model that saw no label of its group."""


def learn(features: Sequence[Features], is_good: NDArray[np.bool_], groups: Sequence[str]) -> Learned:
    """The score is placed so that 0.5 is the best threshold, however rare the good examples are."""
    examples, labels = Examples(features, groups), ["good" if each else "poor" for each in is_good]
    questions = {name: Question(labels, emphasis, _PENALTY) for name, emphasis in _EMPHASES.items()}
    answers = {name: examples.answer(question) for name, question in questions.items()}
    best = max(answers, key=lambda name: auc(is_good, answers[name].held_out[:, 0]))
    answer = answers[best]
    good, poor = np.log(answer.held_out.clip(1e-30)).T
    log_odds = good - poor
    cut = _best_cut(is_good, log_odds)
    model = examples.model({HEAD: (questions[best], answer)})
    bias = model.bias - np.array([cut / answer.head["sharpness"], 0], np.float32)
    return Learned(replace(model, bias=bias), best, 1 / (1 + np.exp(cut - log_odds)))


def _best_cut(is_good: NDArray[np.bool_], scores: Floats) -> float:
    """Where about as many examples are kept as are good, so that the two kinds of error are equally common."""
    return float(np.quantile(scores, 1 - is_good.mean()))
