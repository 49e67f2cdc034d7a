"""Fitting a model to labels, by kernel ridge regression.

One matrix inversion gives both the weights and what each fold of a cross-validation would have predicted, so there
is no learning rate, no seed and no training library.
"""

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsuzuri.learning.features import BUCKETS, Features, Floats
from tsuzuri.learning.model import Head, Landmarks, Model, softmax, weighted

FOLDS = 10
MOST_EXAMPLES = 10_000
"""Memory grows with the square of their number."""

_LANDMARKS = {"subject": 768}
_USUAL_LANDMARKS = 384
# The mean squared distance between two texts: the less it is, the further a label's influence reaches.
_DISTANCE = {"subject": 1.0}
_USUAL_DISTANCE = 0.5
_LEVELS = 31
_RARE = 24
_COLUMNS_AT_ONCE = 4096


class Question(NamedTuple):
    labels: Sequence[str | None]
    """Each example's class, or None where it has none."""
    emphasis: Mapping[str, float]
    """How much `wording` and each of the vectors count. What is left out is not read."""
    penalty: float


class Answer(NamedTuple):
    head: Head
    coefficients: Floats
    """For each example and class."""
    held_out: Floats
    """Each example's probabilities, from a model that saw no label of its group."""


class Examples:
    """Texts and how alike each two are. Those of one group, such as a host, are held out together."""

    def __init__(self, features: Sequence[Features], groups: Sequence[str]) -> None:
        order = sorted(set(groups), key=lambda group: (zlib.crc32(group.encode()), group))
        fold_of = {group: place % FOLDS for place, group in enumerate(order)}
        self._folds = np.array([fold_of[group] for group in groups])
        self._buckets = np.concatenate([each.buckets for each in features])
        self._rows = np.repeat(np.arange(len(features), dtype=np.int32), [len(each.buckets) for each in features])
        rarity = np.sqrt(1 + np.log(len(features) / np.bincount(self._buckets, minlength=BUCKETS).clip(1)))
        self._rarity = (np.round(rarity * 8) / 8).astype(np.float32)
        self._strengths = np.concatenate([weighted(each, self._rarity) for each in features])
        self._likeness = {"wording": self._shared_wording()}
        self._landmarks: dict[str, Landmarks] = {}
        self._to_weights: dict[str, Floats] = {}
        for name in features[0].vectors:
            self._add_vectors(name, np.array([each.vectors[name] for each in features]))

    def _shared_wording(self) -> Floats:
        """The dot product of each two examples' n-grams."""
        size = len(self._folds)
        order = np.argsort(self._buckets, kind="stable")
        buckets, rows, strengths = self._buckets[order], self._rows[order], self._strengths[order]
        is_common = (np.bincount(buckets) > _RARE)[buckets]
        # A rare n-gram's examples stand next to each other, so pairing neighbours spares a column of mostly zeros.
        products = np.zeros(size * size, np.float32)
        first = np.flatnonzero(~is_common)
        for distance in range(1, _RARE):
            first = first[first + distance < len(buckets)]
            first = first[buckets[first] == buckets[first + distance]]
            second = first + distance
            np.add.at(products, rows[first] * size + rows[second], strengths[first] * strengths[second])
        shared = products.reshape(size, size) + products.reshape(size, size).T
        columns = np.unique(buckets[is_common], return_inverse=True)[1]
        rows, strengths = rows[is_common], strengths[is_common]
        for start in range(0, columns.max(initial=-1) + 1, _COLUMNS_AT_ONCE):
            part = slice(*np.searchsorted(columns, [start, start + _COLUMNS_AT_ONCE]))
            dense = np.zeros((size, _COLUMNS_AT_ONCE), np.float32)
            dense[rows[part], columns[part] - start] = strengths[part]
            shared += dense @ dense.T
        np.fill_diagonal(shared, 1)
        return shared

    def _add_vectors(self, name: str, vectors: Floats) -> None:
        """Nyström's method: texts are compared through a few landmarks, so a model's cost has a bound."""
        spread = vectors.std(axis=0)
        # The subject's dimensions are already on one scale, and the first ones matter most.
        spread = np.full_like(spread, spread.max()) if name == "subject" else spread
        unit = Landmarks(vectors.mean(axis=0), np.where(spread > 1e-4, spread, 1), np.ones(1, np.float32), vectors)
        placed = unit.placed(vectors)
        scale = np.sqrt(
            _DISTANCE.get(name, _USUAL_DISTANCE) / np.maximum(2 * placed.var(axis=0).sum(keepdims=True), 1e-6)
        )
        placed *= scale
        chosen = np.linspace(0, len(placed) - 1, min(len(placed), _LANDMARKS.get(name, _USUAL_LANDMARKS))).astype(int)
        landmarks = self._landmarks[name] = Landmarks(unit.mean, unit.spread, scale, placed[chosen])
        closeness = landmarks.closeness(placed)
        values, directions = np.linalg.eigh(closeness[chosen].astype(float))
        whitening = (directions / np.sqrt(values.clip(1e-3))).astype(np.float32)
        coordinates = closeness @ whitening
        self._likeness[name] = coordinates @ coordinates.T
        self._to_weights[name] = whitening @ coordinates.T

    def answer(self, question: Question) -> Answer:
        known = np.flatnonzero([label is not None for label in question.labels])
        classes = sorted({label for label in question.labels if label is not None})
        targets = np.array([[question.labels[row] == name for name in classes] for row in known.tolist()], np.float32)
        # The 1 that all examples share gives the model its bias.
        likeness = np.ones((len(self._folds), len(known)), np.float32)
        for name, emphasis in question.emphasis.items():
            likeness += emphasis * self._likeness[name][:, known]
        inverse = np.linalg.inv(likeness[known] + question.penalty * np.eye(len(known), dtype=np.float32))
        coefficients = np.zeros((len(self._folds), len(classes)), np.float32)
        coefficients[known] = inverse @ targets
        scores = likeness @ coefficients[known]
        for fold in np.unique(self._folds[known]):
            held = np.flatnonzero(self._folds[known] == fold)
            errors = np.linalg.solve(inverse[np.ix_(held, held)], coefficients[known[held]])
            scores[known[held]] = targets[held] - errors
        sharpness = min(np.arange(1, 12, 0.25).tolist(), key=lambda each: _surprise(scores[known] * each, targets))
        return Answer({"classes": classes, "sharpness": sharpness}, coefficients, softmax(scores * sharpness))

    def model(self, answered: Mapping[str, tuple[Question, Answer]]) -> Model:
        """One model with a head for each question."""

        def coefficients(name: str) -> Floats:
            return np.hstack([answer.coefficients * asked.emphasis.get(name, 0) for asked, answer in answered.values()])

        columns = coefficients("wording").T
        wording = np.zeros((BUCKETS, len(columns)), np.float32)
        for number, column in enumerate(columns):
            wording[:, number] = np.bincount(self._buckets, self._strengths * column[self._rows], BUCKETS)
        step = np.abs(wording).max(axis=0).clip(1e-6) / _LEVELS
        return Model(
            heads={name: answer.head for name, (_, answer) in answered.items()},
            bias=np.hstack([answer.coefficients.sum(axis=0) for _, answer in answered.values()]),
            rarity=self._rarity,
            wording=np.round(wording / step).astype(np.int8),
            wording_step=step,
            landmarks=self._landmarks,
            weights={name: to_weights @ coefficients(name) for name, to_weights in self._to_weights.items()},
        )


def _surprise(scores: Floats, targets: Floats) -> float:
    return float(-np.log((softmax(scores) * targets).sum(axis=1) + 1e-6).sum())


def auc(is_positive: NDArray[np.bool_], scores: Floats) -> float:
    """The chance that a positive example scores above a negative one.

    >>> auc(np.array([True, False, True, False]), np.array([0.9, 0.5, 0.5, 0.1]))
    0.875
    """
    negatives = np.sort(scores[~is_positive])
    below, up_to = (np.searchsorted(negatives, scores[is_positive], side) for side in ("left", "right"))
    return float((below + up_to).mean() / 2 / len(negatives))
