"""A fitted model: linear in a text's n-grams, and in how close the text is to some of the labelled ones."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.learning.features import Features, Floats
from tsuzuri.storage.atomic import atomic_path

# Raise it when the features change too: a model means nothing under other features than it was fitted to.
FORMAT = "model/1"
_MOST_DEVIATIONS = 4

Prediction = dict[str, dict[str, float]]
"""For each head, the probability of each class."""


class Head(TypedDict):
    """One question that the model answers. Each class has a column of the weights."""

    classes: list[str]
    sharpness: float
    """Turns the classes' scores into probabilities."""


@dataclass(frozen=True)
class Landmarks:
    """Some labelled texts' vectors, on a scale where two texts are a distance of about 1 apart."""

    mean: Floats
    spread: Floats
    scale: Floats
    points: Floats

    def placed(self, vectors: Floats) -> Floats:
        return ((vectors - self.mean) / self.spread).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS) * self.scale

    @cached_property
    def _squares(self) -> Floats:
        return (self.points**2).sum(axis=1)

    def closeness(self, placed: Floats) -> Floats:
        """A Gaussian kernel between each placed vector and each landmark."""
        return np.exp(2 * (placed @ self.points.T) - self._squares - (placed**2).sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Model:
    heads: dict[str, Head]
    bias: Floats
    rarity: Floats
    """How much each bucket of n-grams counts."""
    wording: NDArray[np.int8]
    """A row of weights for each bucket."""
    wording_step: Floats
    """What 1 stands for in each of those columns."""
    landmarks: dict[str, Landmarks]
    weights: dict[str, Floats]
    """A row for each landmark."""

    def predict(self, features: Features) -> Prediction:
        wording = self.wording.take(features.buckets, axis=0).astype(np.float32)
        scores = self.bias + weighted(features, self.rarity) @ wording * self.wording_step
        for name, landmarks in self.landmarks.items():
            scores += landmarks.closeness(landmarks.placed(features.vectors[name])) @ self.weights[name]
        return dict(self._by_head(scores))

    def _by_head(self, scores: Floats) -> Iterator[tuple[str, dict[str, float]]]:
        for name, head in self.heads.items():
            own, scores = scores[: len(head["classes"])], scores[len(head["classes"]) :]
            yield name, dict(zip(head["classes"], softmax(own * head["sharpness"]).tolist(), strict=True))

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self, name) for name in ("bias", "wording", "wording_step")}
        arrays["rarity"] = self.rarity.astype(np.float16)
        for name, landmarks in self.landmarks.items():
            arrays |= {f"{name}.{part.name}": getattr(landmarks, part.name) for part in fields(Landmarks)}
            arrays[f"{name}.weights"] = self.weights[name]
        header = {"format": FORMAT, "heads": self.heads, "vectors": list(self.landmarks)}
        with atomic_path(path) as temporary, temporary.open("wb") as file:
            np.savez_compressed(file, header=json.dumps(header), **arrays)


def load(path: Path, head: str) -> Model:
    """The model must have this head."""
    try:
        with np.load(path) as stored:
            header = json.loads(stored["header"].item())
            if header["format"] != FORMAT:
                raise TsuzuriError(
                    f"{path} has the format {header['format']}, not {FORMAT}. Run `tsuzuri learn` again."
                )
            if head not in header["heads"]:
                raise KeyError(head)
            names = header["vectors"]
            return Model(
                header["heads"],
                stored["bias"],
                stored["rarity"].astype(np.float32),
                stored["wording"],
                stored["wording_step"],
                {name: Landmarks(*(stored[f"{name}.{part.name}"] for part in fields(Landmarks))) for name in names},
                {name: stored[f"{name}.weights"] for name in names},
            )
    except (OSError, EOFError, ValueError, TypeError, KeyError, zipfile.BadZipFile, zlib.error):
        raise TsuzuriError(f"{path} cannot be read as a model that `tsuzuri learn` wrote.") from None


def weighted(features: Features, rarity: Floats) -> Floats:
    """The n-grams' strengths as a vector of length 1, in which the rare ones count for more."""
    strengths = features.strengths * rarity.take(features.buckets)
    return strengths / np.sqrt(strengths @ strengths)


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)
