"""The perplexity of a document under a KenLM model: of its lines, averaged in two ways, or of its whole sentences."""

import re
from collections.abc import Collection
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
_STRETCH = re.compile(r"(?:[^。!?\t\n]++|[。!?]++(?=[」』)])|(?<=、)\n)*+[。!?]*+")


class PerplexityScorer:
    """Gives the signals of each family that has one among `used`."""

    def __init__(self, model: Path, tokens: Tokens, used: Collection[str]) -> None:
        self._model = _load(model)
        self._by_character = tokens == "characters"
        self._families = [family for family in (LINES, SENTENCES) if any(name in used for name in family.signals)]
        self.names = [name for family in self._families for name in family.signals]

    def score(self, segments: list[Segment]) -> Signals:
        """A value is None when there is nothing to score."""
        blocks, signals = text_blocks(segments), dict[str, float | None]()
        if LINES in self._families:
            signals |= zip(
                LINES.signals, self._averages(nfkc("\n".join(block["text"] for block in blocks))), strict=True
            )
        if SENTENCES in self._families:
            signals["perplexity_sentences"] = self._averages("\n".join(whole_sentences(blocks)))[1]
        return signals

    def _averages(self, text: str) -> tuple[float, float] | tuple[None, None]:
        """Arithmetic, then geometric, over the lines that are not blank."""
        characters = _without_blanks(text)
        lengths = list(filter(None, map(len, characters.split("\n"))))
        if not lengths:
            return None, None
        if self._by_character:
            # Replacing the empty string puts a space between characters four times as fast as `join`.
            lines = [line for line in characters.replace("", " ").encode().split(b"\n") if line != b" "]
            counts = lengths
        else:
            words = list(filter(None, map(tokenise, text.split("\n"))))
            lines = [" ".join(line).encode() for line in words]
            counts = list(map(len, words))
        log_probabilities = list(map(self._model.score, lines))
        # The end of a line is predicted too, so it counts as a token.
        weighted = sum(
            length * 10 ** (-log_probability / (count + 1))
            for log_probability, count, length in zip(log_probabilities, counts, lengths, strict=True)
        )
        together = 10 ** (-sum(log_probabilities) / (sum(counts) + len(counts)))
        return _six_digits(weighted / sum(lengths)), _six_digits(together)


def whole_sentences(blocks: list[Segment]) -> list[str]:
    """In NFKC, each on one line. The published model saw nothing but sentences that end in 。.

    >>> from tsuzuri.core.documents import text_segment
    >>> whole_sentences([text_segment("港の朝\\n晴れた｡やった！「行こう。」と、"), text_segment("彼は言った。続きを読む")])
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


def _six_digits(value: float) -> float:
    """KenLM adds up in float32, so further digits are noise."""
    return float(f"{value:.6g}")
