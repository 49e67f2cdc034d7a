"""Sentences as MOMIJI counts them: each ends at a stop or at the end of its line."""

import re

from tsuzuri.signals.family import Family, Reading, ratio

_SENTENCE = re.compile(r"[^。．！？!?\n]+[。．！？!?]?")
_ELLIPSES = ("…", "‥", "・", "...")


def _measure(reading: Reading) -> dict[str, float]:
    sentences = list(filter(None, map(str.strip, _SENTENCE.findall(reading.text))))
    return {
        "mean_sentence_length": ratio(sum(map(len, sentences)), len(sentences)),
        "ellipsis_share": ratio(sum(sentence.endswith(_ELLIPSES) for sentence in sentences), len(sentences)),
    }


FAMILY = Family(
    on="document",
    signals={
        "mean_sentence_length": "Mean characters in a sentence",
        "ellipsis_share": "Share of sentences that end in an ellipsis",
    },
    prepare=lambda _: _measure,
)
