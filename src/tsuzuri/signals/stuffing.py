"""Text that is padded by repeating itself or by keywords, wherever its lines break. Code, lists and tables aside."""

import re
from collections import Counter

from tsuzuri.signals.family import Family, Reading, ratio
from tsuzuri.signals.prose import read_prose

_ENOUGH_FOR_PHRASES = 50_000
_ENOUGH_FOR_KEYWORDS = 5000
_PHRASE = 16
_WORD = re.compile("[一-鿿々][一-鿿々]++|[ァ-ヺー][ァ-ヺー]++|[A-Za-z][A-Za-z]{2,}+")
_KEYWORDS = 3
_FEWEST_USES = 8
_SEPARATORS = re.compile(r"[\s、，,・/／|｜#]+")
_SHORTEST_LINE = 40
_FEWEST_ITEMS = 8
_LONGEST_MEAN_ITEM = 10
_ALIKE = 0.7
_ENOUGH_FOR_TEMPLATES = 60
_FILLING = re.compile("[^ぁ-ゖ、\n][^ぁ-ゖ、\n]*+")
_SHORTEST_FRAME = 8
_FEWEST_ALIKE = 4
_JAPANESE = re.compile("[ぁ-ヺ一-鿿]")


def _measure(reading: Reading) -> dict[str, float]:
    prose = reading.shared(read_prose)
    text = prose.running_text
    return {
        "repeated_phrase_share": _repeated_phrases(text[:_ENOUGH_FOR_PHRASES]),
        "keyword_share": _keyword_share(text[:_ENOUGH_FOR_KEYWORDS]),
        "keyword_list_share": ratio(sum(map(len, filter(_is_keyword_list, text.split("\n")))), len(text)),
        "template_share": _template_share(prose.sentences[:_ENOUGH_FOR_TEMPLATES]),
    }


def _template_share(sentences: list[str]) -> float:
    """A template leaves a sentence's hiragana as they are, and fills in the names between them."""
    frames = _FILLING.sub("_", "\n".join(sentences)).split("\n") if sentences else []
    uses = Counter(frame for frame in frames if len(frame) >= _SHORTEST_FRAME)
    alike = (sentence for sentence, frame in zip(sentences, frames, strict=True) if uses[frame] >= _FEWEST_ALIKE)
    return ratio(sum(map(len, alike)), sum(map(len, sentences)))


def _repeated_phrases(text: str) -> float:
    import numpy as np

    from tsuzuri.text.arrays import code_points, window_hashes

    hashes = np.sort(window_hashes(code_points(text), _PHRASE))
    return ratio(int(np.count_nonzero(hashes[1:] == hashes[:-1])), len(hashes))


def _keyword_share(text: str) -> float:
    keywords = Counter(_WORD.findall(text)).most_common(_KEYWORDS)
    return ratio(sum(len(word) * uses for word, uses in keywords if uses >= _FEWEST_USES), len(text))


def _is_keyword_list(line: str) -> bool:
    """Short Japanese items that are nouns or all end alike. The phrases of a sentence end in various particles."""
    if len(line) < _SHORTEST_LINE or "。" in line[:-1]:
        return False
    items = _SEPARATORS.split(line)
    if len(items) < _FEWEST_ITEMS or len(line) > _LONGEST_MEAN_ITEM * len(items):
        return False
    endings = Counter(item[-1] if "ぁ" <= item[-1] <= "ゖ" else "" for item in items if _JAPANESE.search(item))
    return max(endings.values(), default=0) >= _ALIKE * len(items)


FAMILY = Family(
    on="document",
    signals={
        "repeated_phrase_share": "Share of the text's 16-character phrases that repeat an earlier one",
        "keyword_share": "Share of the first 5,000 characters that their three most used words take up",
        "keyword_list_share": "Share of the text in lines that string eight or more keywords together",
        "template_share": "Share of the first 60 sentences that differ from three others only in names and numbers",
    },
    prepare=lambda _: _measure,
)
