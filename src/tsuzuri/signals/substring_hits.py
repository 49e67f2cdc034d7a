"""Word lists as HojiChar matches them: Japanese terms anywhere, English terms between spaces."""

from collections import Counter

from tsuzuri.signals.family import Family, Reading, Setup
from tsuzuri.text.terms import TermFinder, commonest
from tsuzuri.text.word_lists import word_lists


class SubstringHits:
    def __init__(self, setup: Setup) -> None:
        lists, exempt = word_lists(setup.added_terms), setup.exempt_terms
        self._japanese_lists = {name: set(terms) for name, terms in lists.items() if name != "adult_en"}
        self._japanese = TermFinder(set().union(*self._japanese_lists.values()), exempt)
        self._english = TermFinder(map(str.lower, lists["adult_en"]), map(str.lower, exempt))

    def __call__(self, reading: Reading) -> dict[str, float]:
        text = reading.text
        found = Counter(term for term, _, _ in self._japanese.find(text))
        hits = {
            f"{name}_hits": Counter({term: count for term, count in found.items() if term in terms})
            for name, terms in self._japanese_lists.items()
        }
        padded = " " + text.lower().removesuffix("\n") + " "
        hits["adult_en_hits"] = Counter(
            term for term, start, end in self._english.find(padded) if padded[start - 1] == " " and padded[end] in " ,."
        )
        reading.evidence |= {name: commonest(counts) for name, counts in hits.items() if counts}
        return {name: counts.total() for name, counts in hits.items()}


FAMILY = Family(
    on="document",
    signals={
        "adult_ja_hits": "Occurrences of Japanese adult terms, also inside other words",
        "adult_en_hits": "Occurrences of English adult terms between spaces",
        "discrimination_hits": "Occurrences of discriminatory terms, also inside other words",
        "violence_hits": "Occurrences of violent terms, also inside other words",
    },
    prepare=SubstringHits,
    libraries=("hojichar",),
    reads_captions=True,
    on_demand=True,
)
