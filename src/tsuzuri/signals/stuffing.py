"""Text that is padded by repeating itself or by keywords, wherever its lines break. Code and tables are left out."""

import re
from collections import Counter

from tsuzuri.signals.family import Family, Reading, ratio
from tsuzuri.signals.prose import read_prose

_PHRASE = 16
_WORD = re.compile("[ァ-ヺー]{2,}|[一-鿿々]{2,}|[A-Za-z]{3,}")
_KEYWORDS = 3
_FEWEST_USES = 8
_SEPARATORS = re.compile(r"[\s、，,・/／|｜#]+")
_SHORTEST_LIST = 20
_LONGEST_MEAN_KEYWORD = 8
_JAPANESE = re.compile("[ァ-ヺ一-鿿]")


def _measure(reading: Reading) -> dict[str, float]:
    blocks = reading.shared(read_prose).blocks
    text = "\n".join(block["text"] for block in blocks if block["role"] != "table_row")
    return {
        "repeated_phrase_share": _repeated_phrases(text),
        "keyword_share": ratio(_keyword_characters(text), len(text)),
        "keyword_list_share": ratio(sum(map(len, filter(_is_keyword_list, text.split("\n")))), len(text)),
    }


def _repeated_phrases(text: str) -> float:
    import numpy as np

    from tsuzuri.text.arrays import code_points, window_hashes

    hashes = np.sort(window_hashes(code_points(text), _PHRASE))
    return ratio(int(np.count_nonzero(hashes[1:] == hashes[:-1])), len(hashes))


def _keyword_characters(text: str) -> int:
    return sum(len(word) * uses for word, uses in Counter(_WORD.findall(text)).most_common(_KEYWORDS) if uses >= _FEWEST_USES)


def _is_keyword_list(line: str) -> bool:
    if len(line) < 3 * _SHORTEST_LIST or line.count("。") > 1:
        return False
    items = _SEPARATORS.split(line)
    return len(line) <= _LONGEST_MEAN_KEYWORD * len(items) and sum(1 for item in items if _JAPANESE.search(item)) >= _SHORTEST_LIST


FAMILY = Family(
    on="document",
    signals={
        "repeated_phrase_share": "Share of the text's 16-character phrases that repeat an earlier one",
        "keyword_share": "Share of the text that its three most used words take up",
        "keyword_list_share": "Share of the text in lines that string 20 or more keywords together",
    },
    prepare=lambda _: _measure,
)
