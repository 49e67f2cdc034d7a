"""The perplexity of a document under a KenLM model: of its lines, averaged in two ways, or of its whole sentences."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tsuzuri.core.documents import Segment, Signals, text_blocks
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.signals.family import Family
from tsuzuri.text.normalisation import nfkc
from tsuzuri.text.tokens import tokenise

if TYPE_CHECKING:
    import kenlm

_LIBRARIES = ("ufal-kenlm", "stringzilla", "fugashi", "unidic-lite")

LINES = Family(
    on="perplexity",
    signals={
        "perplexity_arithmetic": "Mean of the lines' perplexities, weighted by their characters",
        "perplexity_geometric": "Perplexity of all the lines' tokens together",
    },
    libraries=_LIBRARIES,
    revision=2,
    on_demand=True,
)
SENTENCES = Family(
    on="perplexity",
    signals={"perplexity_sentences": "Perplexity of the whole sentences, which end in 。, together"},
    libraries=_LIBRARIES,
    on_demand=True,
)

Tokens = Literal["characters", "fugashi"]

# White space that NFKC leaves, apart from the line feed, and the NUL at which KenLM would stop reading.
_BLANKS = " \t\r\v\f\x1c\x1d\x1e\x1f\x85\u1680\u2028\u2029\0"
_NOT_PROSE = ("heading", "code", "formula")
# A stop before a closing bracket ends a quotation, and the sentence goes on. So it does on the line after a comma.
_STRETCH = re.compile(r"(?:[^。!?\t\n]++|[。!?]++(?=[」』)])|(?<=、)\n)++[。!?]*+")


class PerplexityScorer:
    """Gives the signals of each family that has one among `used`."""

    def __init__(self, model: Path, tokens: Tokens, used: Collection[str]) -> None:
        self._model = _load(model)
        self._by_character = tokens == "characters"
        self._families = [family for family in (LINES, SENTENCES) if any(name in used for name in family.signals)]
        self.names = [name for family in self._families for name in family.signals]

    def score(self, segments: list[Segment]) -> Signals:
        """A value is None when there is nothing to score."""
        return self.score_all([segments])[0]

    def score_all(self, documents: Sequence[list[Segment]]) -> list[Signals]:
        """Quicker than one at a time, as the model stays in the processor's cache."""
        blocks, columns = list(map(text_blocks, documents)), []
        if LINES in self._families:
            columns += self._averages([nfkc("\n".join([block["text"] for block in each])) for each in blocks])
        if SENTENCES in self._families:
            columns += self._averages(["\n".join(whole_sentences(each)) for each in blocks])[1:]
        return [dict(zip(self.names, values, strict=True)) for values in zip(*columns, strict=True)]

    def _averages(self, texts: list[str]) -> list[list[float | None]]:
        """Each text's arithmetic average over its lines that are not blank, then each one's geometric average."""
        import numpy as np

        lines: list[bytes] = []
        lengths: list[int] = []
        line_counts = []
        for text in texts:
            characters = _without_blanks(text)
            lengths += filter(None, map(len, characters.split("\n")))
            line_counts.append(len(lengths) - len(lines))
            lines += _spaced_characters(characters) if self._by_character else _spaced_words(text)
        log_probabilities = np.fromiter(map(self._model.score, lines), float, len(lines))
        weights = np.array(lengths, float)
        # The end of a line is predicted too, so it counts as a token.
        tokens = weights + 1 if self._by_character else np.array([line.count(b" ") + 2 for line in lines], float)
        total = partial(np.bincount, np.repeat(np.arange(len(texts)), line_counts), minlength=len(texts))
        with np.errstate(invalid="ignore"):
            arithmetic = total(weights * 10 ** (-log_probabilities / tokens)) / total(weights)
            geometric = 10 ** (-total(log_probabilities) / total(tokens))
        return [list(map(_six_digits, averages.tolist())) for averages in (arithmetic, geometric)]


def _spaced_characters(text: str) -> Iterable[bytes]:
    # Replacing the empty string puts a space between characters four times as fast as `join`.
    return filterfalse(bytes.isspace, text.replace("", " ").encode().split(b"\n"))


def _spaced_words(text: str) -> Iterable[bytes]:
    return filter(None, (" ".join(tokenise(line)).encode() for line in text.split("\n")))


def whole_sentences(blocks: list[Segment]) -> list[str]:
    """In NFKC, each on one line. The published model saw nothing but sentences that end in 。.

    >>> from tsuzuri.core.documents import text_segment
    >>> blocks = ["港の朝\\n晴れた｡やった！「行こう。」と、", "彼は言った。続きを読む"]
    >>> whole_sentences(list(map(text_segment, blocks)))
    ['晴れた。', '「行こう。」と、彼は言った。']
    """
    text = nfkc("\n".join("" if block["role"] in _NOT_PROSE else block["text"] for block in blocks))
    return [
        stretch.replace("\n", "")
        for stretch in _STRETCH.findall(text)
        if stretch.endswith("。") and stretch.strip("。!? ")
    ]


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


def _six_digits(value: float) -> float | None:
    """KenLM adds up in float32, so further digits are noise."""
    return None if math.isnan(value) else float(f"{value:.6g}")
