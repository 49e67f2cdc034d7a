"""The learned weights of the junk-line model. `benchmarks/train_junk_lines.py` makes them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from tsuzuri.cleaning.features import INPUTS, NEIGHBOURS, Floats, Indices

WEIGHTS = Path(__file__).with_name("junk_model.npz")
_WORDING_STEP = 1 / 32
"""The weights of n-grams are stored as whole multiples of this, in a byte each."""


@dataclass(frozen=True)
class JunkModel:
    wording: Floats
    """A weight for each hash of an n-gram."""
    layers: list[Floats]
    """Matrices whose last row is the bias. The first reads a line, the next ones its neighbours, the last scores."""

    def scores(self, inputs: Floats, neighbours: Indices) -> Floats:
        """Above 0 for a line that should go."""
        first, *middle, last = self.layers
        units = np.maximum(inputs @ first[:-1] + first[-1], 0)
        for layer in middle:
            units = units + np.maximum(
                units.take(neighbours, axis=0).reshape(len(units), -1) @ layer[:-1] + layer[-1], 0
            )
        return units @ last[:-1, 0] + last[-1, 0]

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            *(layer.astype(np.float16) for layer in self.layers),
            wording=(self.wording / _WORDING_STEP).round().clip(-127, 127).astype(np.int8),
            inputs=[*INPUTS, *NEIGHBOURS],
        )


@cache
def trained_model() -> JunkModel:
    with np.load(WEIGHTS) as stored:
        if stored["inputs"].tolist() != [*INPUTS, *NEIGHBOURS]:
            raise ValueError(f"{WEIGHTS} was trained on other inputs: run benchmarks/train_junk_lines.py")
        layers = [stored[name].astype(np.float32) for name in sorted(stored.files) if name.startswith("arr_")]
        return JunkModel(stored["wording"] * np.float32(_WORDING_STEP), layers)
