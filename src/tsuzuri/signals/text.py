"""The signals of a document's text: repetition, characters, sentences and word lists."""

import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsuzuri.signals import hojichar_data
from tsuzuri.signals.names import WORD_LISTS
from tsuzuri.signals.substring_hits import SubstringHits
from tsuzuri.signals.word_scores import WordScores
from tsuzuri.text.tokens import tokenise

_SENTENCE = re.compile(r"[^。．！？!?\n]+[。．！？!?]?")
_ELLIPSES = ("…", "‥", "・", "...")

_HIRAGANA, _JAPANESE, _SPECIAL = 1, 2, 4
_KATAKANA_AND_KANJI = ("ァヺ", "ｦﾝ", "々〇", "\u3400\u9fff", "\uf900\ufaff", "\U00020000\U0003ffff")
_JAPANESE_PUNCTUATION = "、，。．！？"


class TextMeasurer:
    """`add` holds further terms by list name. No list matches within an `exempt` term."""

    def __init__(self, add: Mapping[str, Sequence[str]] = {}, exempt: Sequence[str] = ()) -> None:
        lists = {name: [*hojichar_data.word_list(name), *add.get(name, ())] for name in WORD_LISTS}
        self._substring_hits = SubstringHits(lists, exempt)
        self._word_scores = WordScores(lists, [term for terms in add.values() for term in terms], exempt)
        self._kinds = _character_kinds()

    def measure(self, paragraphs: list[str]) -> dict[str, float]:
        text = "\n".join(paragraphs)
        return {
            **_repeats("line", text.split("\n")),
            **_repeats("paragraph", paragraphs),
            **_top_ngrams(tokenise(text)),
            **self._characters(text),
            **_sentences(text),
            **self._substring_hits.measure(text),
            **self._word_scores.measure(text),
        }

    def _characters(self, text: str) -> dict[str, float]:
        code_points = np.frombuffer(text.encode("utf-32-le"), "<u4")
        kinds = self._kinds.take(code_points)
        hiragana, japanese, special = (int(np.count_nonzero(kinds & kind)) for kind in (_HIRAGANA, _JAPANESE, _SPECIAL))
        return {
            "characters": len(text),
            "hiragana_share": _ratio(hiragana, japanese),
            "special_share": _ratio(special, len(text)),
            "longest_run": _longest_run(code_points),
        }


def _character_kinds() -> NDArray[np.uint8]:
    """Flags by code point."""
    kinds = np.zeros(sys.maxunicode + 1, np.uint8)
    kinds[ord("ぁ") : ord("ゖ") + 1] = _HIRAGANA | _JAPANESE
    for block in _KATAKANA_AND_KANJI:
        kinds[ord(block[0]) : ord(block[1]) + 1] = _JAPANESE
    kinds[list(map(ord, _JAPANESE_PUNCTUATION))] = _JAPANESE
    kinds[list(map(ord, hojichar_data.special_characters()))] |= _SPECIAL
    return kinds


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def _longest_run(values: NDArray[Any]) -> int:
    changes = np.ones(len(values) + 1, bool)
    changes[1:-1] = values[1:] != values[:-1]
    edges = changes.nonzero()[0]
    return int((edges[1:] - edges[:-1]).max(initial=0))


def _repeats(unit: str, parts: list[str]) -> dict[str, float]:
    parts = list(filter(str.strip, parts))
    distinct = set(parts)
    characters = sum(map(len, parts))
    return {
        f"repeated_{unit}s": _ratio(len(parts) - len(distinct), len(parts)),
        f"repeated_{unit}_characters": _ratio(characters - sum(map(len, distinct)), characters),
    }


def _top_ngrams(words: list[str]) -> dict[str, float]:
    # Sorting 64-bit hashes is several times quicker than counting tuples, and a collision is as good as impossible.
    hashes = grams = np.fromiter(map(hash, words), np.int64, len(words))
    shares = {}
    for n in (2, 3, 4):
        grams = grams[:-1] * 0x5851F42D4C957F2D + hashes[n - 1 :]
        shares[f"top_{n}gram"] = _ratio(_longest_run(np.sort(grams)), len(grams))
    return shares


def _sentences(text: str) -> dict[str, float]:
    sentences = list(filter(None, map(str.strip, _SENTENCE.findall(text))))
    return {
        "mean_sentence_length": _ratio(sum(map(len, sentences)), len(sentences)),
        "ellipsis_share": _ratio(sum(sentence.endswith(_ELLIPSES) for sentence in sentences), len(sentences)),
    }
