"""A neural network with one hidden layer, which is small enough to be two products of matrices."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tsuzuri.core.errors import TsuzuriError

T = TypeVar("T", bound=np.generic)
Floats = NDArray[np.float64]
NamedRows = Mapping[str | tuple[str, ...], NDArray[np.generic] | Sequence[float]]
"""A row under its name, or a table under the names of its rows. There is a column for each item, or one for all."""


class Features(NamedTuple):
    names: list[str]
    """Of the rows of `numbers`, and then of `flags`."""
    numbers: Floats
    flags: NDArray[np.uint8]


def features_from(count: int, numbers: NamedRows, flags: NamedRows) -> Features:
    """For `count` items. Numbers come out on a logarithmic scale."""
    number_names, table = _table(numbers, count, np.float64)
    flag_names, raised = _table(flags, count, np.uint8)
    scaled = np.abs(table)
    np.log(scaled + 1, out=scaled)
    return Features(number_names + flag_names, np.copysign(scaled, table, out=scaled), raised)


def _table(named: NamedRows, count: int, kind: type[T]) -> tuple[list[str], NDArray[T]]:
    names: list[str] = []
    for key in named:
        names += (key,) if isinstance(key, str) else key
    table, row = np.empty((len(names), count), kind), 0
    for key, values in named.items():
        if isinstance(key, str):
            table[row] = values
            row += 1
        elif len(key) == len(values):
            table[row : row + len(key)] = values
            row += len(key)
        else:
            raise TsuzuriError(f"The extraction features from {key[0]} on are {len(values)} for {len(key)} names.")
    return names, table


@dataclass(frozen=True)
class Network:
    inputs: list[str]
    """The names of the features that it was trained on, in order."""
    hidden: Floats
    """A row for each unit: a weight for each input, then its bias."""
    output: Floats
    """A weight for each unit, then the bias."""

    def __post_init__(self) -> None:
        if self.hidden.shape != (len(self.output) - 1, len(self.inputs) + 1):
            raise TsuzuriError(f"An extraction network's weights do not fit its {len(self.inputs)} inputs.")

    def probabilities(self, features: Features) -> Floats:
        names, numbers, flags = features
        if names != self.inputs or len(numbers) + len(flags) != len(names):
            raise TsuzuriError(
                "An extraction network was trained on other features than it is given. Train it again with "
                "benchmarks/train_extraction.py."
            )
        count, raised = len(numbers), np.flatnonzero(flags.any(axis=1))  # Most flags are raised nowhere on a page.
        units = (
            self.hidden[:, :count] @ numbers
            + self.hidden.take(count + raised, axis=1) @ flags[raised].astype(float)
            + self.hidden[:, -1:]
        )
        scores = self.output[:-1] @ np.maximum(units, 0) + self.output[-1]
        return 0.5 + 0.5 * np.tanh(scores / 2)

    def save(self, path: Path) -> None:
        stored = {"inputs": self.inputs, "output": self.output.round(4).tolist()}
        text = json.dumps(stored | {"hidden": self.hidden.round(4).tolist()}, separators=(",", ":"))
        path.write_text(text.replace("],", "],\n") + "\n")

    @classmethod
    def load(cls, path: Path) -> "Network":
        stored = json.loads(path.read_text())
        return cls(stored["inputs"], np.array(stored["hidden"]), np.array(stored["output"]))
