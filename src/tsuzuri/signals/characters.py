"""How many characters a document has, and of which kinds."""

import sys

from tsuzuri.signals.family import Family, Measure, Reading, Setup, ratio

_HIRAGANA, _JAPANESE = 1, 2
_KATAKANA_AND_KANJI = ("ァヺ", "ｦﾝ", "々〇", "\u3400\u9fff", "\uf900\ufaff", "\U00020000\U0003ffff")
_JAPANESE_PUNCTUATION = "、，。．！？"


def _prepare(_: Setup) -> Measure:
    import numpy as np

    from tsuzuri.text.arrays import code_points, longest_run

    kind_of = np.zeros(sys.maxunicode + 1, np.uint8)
    kind_of[ord("ぁ") : ord("ゖ") + 1] = _HIRAGANA | _JAPANESE
    for block in _KATAKANA_AND_KANJI:
        kind_of[ord(block[0]) : ord(block[1]) + 1] = _JAPANESE
    kind_of[list(map(ord, _JAPANESE_PUNCTUATION))] = _JAPANESE

    def measure(reading: Reading) -> dict[str, float]:
        characters = code_points(reading.text)
        kinds = kind_of.take(characters)
        hiragana, japanese = (int(np.count_nonzero(kinds & kind)) for kind in (_HIRAGANA, _JAPANESE))
        return {
            "characters": len(characters),
            "hiragana_share": ratio(hiragana, japanese),
            "longest_run": longest_run(characters),
        }

    return measure


FAMILY = Family(
    on="document",
    signals={
        "characters": "Characters, line breaks included",
        "hiragana_share": "Share of hiragana among kana, kanji and Japanese stops and commas",
        "longest_run": "Longest run of one character",
    },
    prepare=_prepare,
)
