"""Finding the terms of a list in a text, in one pass."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from operator import itemgetter


class TermFinder:
    """Finds every occurrence of the terms that does not lie within an occurrence of an exempt term.

    >>> list(TermFinder(["イク", "バイ"], exempt=["バイク"]).find("バイクでイク"))
    [('イク', 4, 6)]
    """

    def __init__(self, terms: Iterable[str], exempt: Iterable[str] = ()) -> None:
        from ahocorasick_rs import AhoCorasick

        self._exempt = set(exempt)
        self._terms = sorted(set(chain(terms, self._exempt)) - {""})
        self._automaton = AhoCorasick(self._terms)

    def find(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Term, start and end, in the order of the text; of two that start together, the longer comes first."""
        matches = self._automaton.find_matches_as_indexes(text, overlapping=True)
        matches.sort(key=itemgetter(2), reverse=True)
        matches.sort(key=itemgetter(1))
        exempt_until = 0
        for index, start, end in matches:
            term = self._terms[index]
            if term in self._exempt:
                exempt_until = max(exempt_until, end)
            elif end > exempt_until:
                yield term, start, end


def commonest(counts: Mapping[str, int]) -> str:
    """
    >>> commonest({"犬": 1, "猫": 2})
    '猫、犬'
    """
    return "、".join(term for term, _ in Counter(counts).most_common(5))
