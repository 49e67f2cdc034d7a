"""The perplexity of a text under a KenLM model, averaged over its lines in two ways."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tsuzuri.core.documents import Signals
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.signals.family import Family
from tsuzuri.text.normalisation import nfkc
from tsuzuri.text.tokens import tokenise

if TYPE_CHECKING:
    import kenlm

FAMILY = Family(
    on="perplexity",
    signals={
        "perplexity_arithmetic": "Mean of the lines' perplexities, weighted by their characters",
        "perplexity_geometric": "Perplexity of all the lines' tokens together",
    },
    libraries=("ufal-kenlm", "stringzilla", "fugashi", "unidic-lite"),
)

# White space that NFKC leaves, apart from the line feed, and the NUL at which KenLM would stop reading.
_BLANKS = " \t\r\v\f\x1c\x1d\x1e\x1f\x85\u1680\u2028\u2029\0"
_FLOAT32_ERROR = 2.0**-24
_ARPA_ERROR = 5e-7  # A log probability is written with six decimals.


class PerplexityScorer:
    def __init__(self, model: Path, tokens: Literal["characters", "fugashi"]) -> None:
        self._model = _load(model)
        self._by_character = tokens == "characters"

    def score(self, text: str) -> Signals:
        """Each line that is not blank is scored as one sentence. Without any, both averages are None."""
        text = nfkc(text)
        characters = _without_blanks(text)
        lengths = list(filter(None, map(len, characters.split("\n"))))
        if not lengths:
            return dict.fromkeys(FAMILY.signals)
        if self._by_character:
            # Replacing the empty string puts a space between characters four times as fast as `join`.
            sentences = [line for line in characters.replace("", " ").encode().split(b"\n") if line != b" "]
            counts = lengths
        else:
            lines = list(filter(None, map(tokenise, text.split("\n"))))
            sentences = [" ".join(words).encode() for words in lines]
            counts = list(map(len, lines))

        log_probabilities = list(map(self._model.score, sentences))
        averages = _averages(log_probabilities, counts, lengths)
        # KenLM adds up a line in float32, which can turn a true 40 into 39.999 and so carry it across a threshold.
        # Thresholds are round numbers, so a value within that error of one is worked out again in float64.
        relative_error = (_ARPA_ERROR - min(log_probabilities) * _FLOAT32_ERROR) * math.log(10)
        if any(math.isclose(value, _rounded(value, 2), rel_tol=relative_error) for value in averages):
            exact = _averages(list(map(self._exact_log_probability, sentences)), counts, lengths)
            averages = [_rounded(value, 6) for value in exact]
        return dict(zip(FAMILY.signals, averages, strict=True))

    def _exact_log_probability(self, sentence: bytes) -> float:
        return math.fsum(log_probability for log_probability, _, _ in self._model.full_scores(sentence))


def _load(path: Path) -> "kenlm.Model":
    import kenlm

    config = kenlm.Config()
    config.load_method = kenlm.LoadMethod.POPULATE_OR_LAZY  # Maps a binary file, so that jobs share its pages.
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    try:
        return kenlm.Model(str(path), config)
    except (OSError, UnicodeDecodeError) as error:  # KenLM quotes the file in its message, whatever bytes it holds.
        raise TsuzuriError(
            f"{path} cannot be read as a KenLM model. Set models.perplexity to a complete ARPA or KenLM binary file."
        ) from error


def _without_blanks(text: str) -> str:
    for blank in _BLANKS:
        text = text.replace(blank, "")
    return text


def _averages(log_probabilities: list[float], tokens: list[int], characters: list[int]) -> list[float]:
    """Arithmetic, then geometric. The end of a line is predicted too, so it counts as a token."""
    weighted = sum(
        length * 10 ** (-log_probability / (count + 1))
        for log_probability, count, length in zip(log_probabilities, tokens, characters, strict=True)
    )
    return [weighted / sum(characters), 10 ** (-sum(log_probabilities) / (sum(tokens) + len(tokens)))]


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
