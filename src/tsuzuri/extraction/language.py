"""fastText's language identification, reduced to one number."""

from pathlib import Path

import fasttext

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.extraction.rendering import one_line

_SAMPLE_CHARACTERS = 800
_SAMPLE_WINDOWS = 16
_CERTAIN = 0.99
_PIECE, _STRIDE = 25, 100


def language_sample(text: str) -> str:
    """One line. A long text gives evenly spaced excerpts."""
    text = " ".join(text.split())
    if len(text) > _SAMPLE_CHARACTERS:
        width = _SAMPLE_CHARACTERS // _SAMPLE_WINDOWS
        starts = (len(text) * window // _SAMPLE_WINDOWS for window in range(_SAMPLE_WINDOWS))
        text = " ".join(text[start : start + width] for start in starts)
    return one_line(text)


class JapaneseScorer:
    def __init__(self, model: Path) -> None:
        try:
            self._model = fasttext.load_model(str(model))
        except (ValueError, RuntimeError, MemoryError):
            raise TsuzuriError(f"`models.language`: {model} is not a fastText model.") from None

    def score(self, line: str) -> float:
        """The probability of Japanese; 0 when it is under 1%."""
        labels, scores = self._model.predict(line, k=-1, threshold=0.01) if line else ((), ())
        return min(1.0, round(dict(zip(labels, scores, strict=True)).get("__label__ja", 0.0), 6))

    def score_long(self, line: str) -> float:
        """As `score`, but of a quarter of the line where that already leaves no doubt."""
        if len(line) > 4 * _STRIDE:
            pieces = (line[start : start + _PIECE] for start in range(0, len(line), _STRIDE))
            if (score := self.score(" ".join(pieces))) >= _CERTAIN:
                return score
        return self.score(line)
