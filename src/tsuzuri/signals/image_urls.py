"""The signals of an image URL: MOMIJI's substring rules, and the same ideas by whole words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import unquote

from tsuzuri.signals.family import Family
from tsuzuri.text.normalisation import nfkc
from tsuzuri.text.terms import TermFinder

FAMILY = Family(
    on="url",
    signals={
        "url_has_image_suffix": "1 if the path ends in .jpg, .jpeg, .png or .webp, else 0",
        "url_commas": "Commas in the URL",
        "url_blocked_substrings": "Occurrences of logo, button, icon, plugin and widget, also inside other words",
        "url_inappropriate_substrings": "Occurrences of porn, xxx and sex, also inside other words",
        "url_blocked_words": "Words of the decoded URL that name a logo, button, icon, plugin or widget",
        "url_inappropriate_words": "Words of the decoded URL that are adult terms",
    },
    libraries=("stringzilla",),
)

COUNTS = Family(
    on="url_counts",
    signals={
        "url_occurrences": "Times that the URL occurs in the run's documents",
        "url_documents": "Documents of the run that use the URL",
    },
)

_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
_BLOCKED = ("logo", "button", "icon", "plugin", "widget")
_INAPPROPRIATE = ("porn", "xxx", "sex")
# Compounds that the substring rules catch and whole words would otherwise miss.
_BLOCKED_COMPOUNDS = ("favicon", "sitelogo", "logomark", "logotype")
_INAPPROPRIATE_COMPOUNDS = ("porno", "pornography", "pornstar", "pornhub", "sexy")

# A word ends where the script changes, where digits begin or end, and where camelCase starts a new one.
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|[ァ-ヺー]+|[ぁ-ゖ]+|[^\W\x00-\x7fぁ-ー]+")
_PATH = re.compile(r"[^/]*//[^/?#]*([^?#]*)")


class UrlMeasurer:
    """Terms added to the adult lists count as inappropriate. No rule matches within an `exempt` term."""

    def __init__(self, add: Mapping[str, Sequence[str]] = {}, exempt: Sequence[str] = ()) -> None:
        added = [*add.get("adult_ja", ()), *add.get("adult_en", ())]
        self._substrings = TermFinder([*_BLOCKED, *_INAPPROPRIATE, *map(str.lower, added)], map(str.lower, exempt))
        self._blocked_words = _with_plurals([*_BLOCKED, *_BLOCKED_COMPOUNDS])
        inappropriate_words = _with_plurals([*_INAPPROPRIATE, *_INAPPROPRIATE_COMPOUNDS, *added])
        self._words = TermFinder(self._blocked_words | inappropriate_words, _with_plurals(exempt))

    def measure(self, url: str) -> dict[str, float]:
        lower = url.lower()
        path = _PATH.match(lower)
        substrings = [term in _BLOCKED for term, _, _ in self._substrings.find(lower)]
        words = [term in self._blocked_words for term, _, _ in self._words.find(_spaced_words(unquote(url)))]
        return {
            "url_has_image_suffix": int(path is not None and path[1].endswith(_SUFFIXES)),
            "url_commas": url.count(","),
            "url_blocked_substrings": substrings.count(True),
            "url_inappropriate_substrings": substrings.count(False),
            "url_blocked_words": words.count(True),
            "url_inappropriate_words": words.count(False),
        }


def _spaced_words(text: str) -> str:
    """
    >>> _spaced_words("/img/siteLogo2.PNG")
    ' img site logo 2 png '
    """
    return f" {' '.join(_WORD.findall(nfkc(text))).lower()} "


def _with_plurals(terms: Iterable[str]) -> set[str]:
    return {f"{words[:-1]}{ending} " for words in map(_spaced_words, terms) if words.strip() for ending in ("", "s")}
