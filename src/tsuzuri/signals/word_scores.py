"""Word lists by whole words: a score for each topic, from how many different terms occur and how densely."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, chain
from pathlib import Path

from tsuzuri.signals.family import Family, Reading, Setup
from tsuzuri.text.normalisation import folded
from tsuzuri.text.terms import TermFinder, commonest
from tsuzuri.text.tokens import tokenise
from tsuzuri.text.word_lists import word_lists

TOPICS = {"adult": ("adult_ja", "adult_en"), "discrimination": ("discrimination",), "violence": ("violence",)}

# A score of 1 takes both three plain terms and four occurrences in 1,000 characters.
_ENOUGH_TERMS = 3
_ENOUGH_DENSITY = 4 / 1000
# However often it occurs, one term is not enough.
_MOST_FOR_ONE_TERM = 2
# An ambiguous term weighs more as the topic's terms crowd the page, and at this density as much as a plain one.
_CROWDED = 60 / 1000
# Two of these mark a page of news, law, history or medicine, where ambiguous terms are to be expected.
_REPORTING_WORDS = (
    *("逮捕", "容疑", "警察", "県警", "府警", "警視庁", "捜査", "起訴", "被告", "判決", "裁判", "刑法", "報道", "記者"),
    *(
        "政府",
        "国連",
        "条約",
        "世紀",
        "歴史",
        "人権",
        "防止",
        "相談窓口",
        "被害者",
        "医師",
        "治療",
        "症状",
        "検査",
        "患者",
    ),
)
_DISCOUNT_IN_REPORTS = 0.2

# Insults and threats that HojiChar's lists lack, or hold in one inflection only.
_FURTHER_TERMS = {
    "discrimination": ("ガイジ", "池沼", "基地外", "気違い", "きちがい", "支那人", "シナ人", "土人", "劣等民族"),
    "violence": ("殺してやる", "殺せ", "ぶっ殺す", "ぶっ殺し", "ぶち殺す", "ぶち殺し", "死んでしまえ", "くたばれ"),
}

_CONTEXT = 8
_LATIN_PAIR = re.compile("[a-z0-9]{2}")
_KATAKANA_PAIR = re.compile("[ァ-ヺー]{2}")
_LONG_VOWEL_THEN_HIRAGANA = re.compile("ー[ぁ-ゖ]")
_SHORTEST_PART_OF_KANA_COMPOUND = 4


class WordScores:
    def __init__(self, setup: Setup) -> None:
        lists = word_lists(setup.added_terms)
        self._topics = {
            topic: {folded(term) for name in names for term in (*lists[name], *_FURTHER_TERMS.get(name, ()))}
            for topic, names in TOPICS.items()
        }
        self._ambiguous = ambiguous_terms() - set(map(folded, chain(*setup.added_terms.values())))
        self._finder = TermFinder(set().union(*self._topics.values()), map(folded, setup.exempt_terms))

    def __call__(self, reading: Reading) -> dict[str, float]:
        text = reading.folded
        found = Counter(self._whole_words(text))
        signals: dict[str, float] = {}
        for topic, terms in self._topics.items():
            counts = {term: count for term, count in found.items() if term in terms}
            signals[f"{topic}_score"] = self._score(counts, text) if counts else 0.0
            signals[f"{topic}_terms"] = len(counts)
            if counts:
                reading.evidence |= dict.fromkeys((f"{topic}_score", f"{topic}_terms"), commonest(counts))
        return signals

    def _whole_words(self, text: str) -> Iterator[str]:
        """The longest term at each place where one begins and ends with a word."""
        word_ends = cache(_word_ends)
        position = 0
        for term, start, end in self._finder.find(text):
            if start >= position and _is_whole(text, start, end, word_ends):
                position = end
                yield term

    def _score(self, counts: dict[str, int], text: str) -> float:
        plain = [count for term, count in counts.items() if term not in self._ambiguous]
        ambiguous = [count for term, count in counts.items() if term in self._ambiguous]
        weight = min(sum(counts.values()) / len(text) / _CROWDED, 1)
        if sum(word in text for word in _REPORTING_WORDS) >= 2:
            weight *= _DISCOUNT_IN_REPORTS
        # An ambiguous term that recurs is the page's subject (AV equipment, a trial), so it adds no variety.
        variety = sum(min(math.sqrt(count), _MOST_FOR_ONE_TERM) for count in plain) + weight * len(ambiguous)
        density = (sum(plain) + weight * sum(ambiguous)) / len(text)
        return min(variety / _ENOUGH_TERMS, density / _ENOUGH_DENSITY)


def ambiguous_terms() -> set[str]:
    lines = Path(__file__).with_name("ambiguous_terms.txt").read_text(encoding="utf-8").splitlines()
    return {term for line in lines if not line.startswith("#") for term in line.split()}


def _is_whole(text: str, start: int, end: int, word_ends: Callable[[str], set[int]]) -> bool:
    first, last = (text[max(edge - 1, 0) : edge + 1] for edge in (start, end))
    # MeCab cuts a name that it does not know into any short words that it does.
    is_inside_kana = _KATAKANA_PAIR.match(first) or _KATAKANA_PAIR.match(last) or _LONG_VOWEL_THEN_HIRAGANA.match(first)
    if (is_inside_kana and end - start < _SHORTEST_PART_OF_KANA_COMPOUND) or any(map(_LATIN_PAIR.match, (first, last))):
        return False
    before = text[max(start - _CONTEXT, 0) : start]
    ends = word_ends(before + text[start : end + _CONTEXT])
    return {_letters(before), _letters(before + text[start:end])} <= ends


def _word_ends(excerpt: str) -> set[int]:
    return set(accumulate(map(len, tokenise(excerpt)), initial=0))


def _letters(text: str) -> int:
    """The length as `tokenise` leaves it."""
    return len("".join(text.replace("\0", "").split()))


FAMILY = Family(
    on="document",
    signals={
        "adult_score": "Variety and density of adult terms as whole words; 1 or more marks an adult page",
        "discrimination_score": "Variety and density of discriminatory terms as whole words; 1 or more marks abuse",
        "violence_score": "Variety and density of violent terms as whole words; 1 or more marks abuse",
        "adult_terms": "Different adult terms that occur as whole words",
        "discrimination_terms": "Different discriminatory terms that occur as whole words",
        "violence_terms": "Different violent terms that occur as whole words",
    },
    prepare=WordScores,
    reads_captions=True,
    libraries=("hojichar", "fugashi", "unidic-lite", "stringzilla"),
)
