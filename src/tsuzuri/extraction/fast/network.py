"""A neural network with one hidden layer, which is small enough to be two products of matrices."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def stacked(count: int, *features: NDArray[np.generic] | float) -> Floats:
    """A row for each feature and a column for each of `count` items, from rows, tables of rows and constants.

    Counts and sizes come out on a logarithmic scale.
    """
    rows = [row if isinstance(row, np.ndarray) else np.full(count, row) for row in features]
    table = np.concatenate([row if row.ndim == 2 else row[None] for row in rows], dtype=float)
    return np.copysign(np.log(np.abs(table) + 1), table)  # Quicker than log1p.


@dataclass(frozen=True)
class Network:
    hidden: Floats
    """A row for each unit: a weight for each number, then for each flag, then its bias."""
    output: Floats
    """A weight for each unit, then the bias."""

    def chances(self, numbers: Floats, flags: NDArray[np.uint8]) -> Floats:
        count, raised = len(numbers), np.flatnonzero(flags.any(axis=1))  # Most flags are raised nowhere on a page.
        units = (
            self.hidden[:, :count] @ numbers
            + self.hidden.take(count + raised, axis=1) @ flags[raised].astype(float)
            + self.hidden[:, -1:]
        )
        scores = self.output[:-1] @ np.maximum(units, 0) + self.output[-1]
        return 0.5 + 0.5 * np.tanh(scores / 2)

    def save(self, path: Path) -> None:
        rows = [json.dumps(row.round(4).tolist(), separators=(",", ":")) for row in (self.output, *self.hidden)]
        path.write_text("[\n" + ",\n".join(rows) + "\n]\n")

    @classmethod
    def load(cls, path: Path) -> "Network":
        output, *hidden = json.loads(path.read_text())
        return cls(np.array(hidden), np.array(output))
