"""Word vectors, which tell that two texts are on one subject although they share no word.

`python -m benchmarks.word_vectors` derives word_vectors.npz from chiVe. docs/models.md has its credit.
"""

from pathlib import Path

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, MatchKind
from numpy.typing import NDArray

FILE = Path(__file__).with_suffix(".npz")

# The opening, with the headline, says most about the subject.
_OPENING = 100
_WEIGHT_IN_OPENING = 2


class WordVectors:
    def __init__(self) -> None:
        with np.load(FILE) as stored:
            words = stored["words"].tobytes().decode().split("\n")
            self._rows, self._vectors = stored["rows"], stored["vectors"]
        # Longest matches stand in for a morphological analysis, which alone would take longer than all the models.
        self._finder = BytesAhoCorasick([word.encode() for word in words], MatchKind.LeftmostLongest)
        # The words come by frequency. A common one says little, and a lone kanji is often part of an unknown word.
        ranks, lengths = np.arange(len(words)), np.fromiter(map(len, words), int)
        self._weights = (ranks + 10) / (ranks + 700) * np.where(lengths == 1, 0.4, 1)

    def mean(self, text: str) -> NDArray[np.float32]:
        """The direction of the text's words together, of length 1. Zeros for a text without a known word."""
        words = self._words(text) + self._words(text[:_OPENING]) * _WEIGHT_IN_OPENING
        distinct, counts = np.unique(np.array(words, int), return_counts=True)
        weights = (np.sqrt(counts) * self._weights[distinct]).astype(np.float32)
        total = weights @ self._vectors.take(self._rows[distinct], axis=0).astype(np.float32)
        return total / max(float(np.sqrt(total @ total)), 1e-6)

    def _words(self, text: str) -> list[int]:
        return [word for word, _, _ in self._finder.find_matches_as_indexes(text.encode())]
