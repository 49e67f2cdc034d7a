"""Which of a picture's texts says what it shows."""

import hashlib
import re
from typing import Literal, NamedTuple, TypedDict

from tsuzuri.core.final_documents import PictureUse
from tsuzuri.text.descriptions import description_in
from tsuzuri.text.normalisation import folded

TextSource = Literal["caption", "alt"]


class PictureTexts(TypedDict):
    caption: str | None
    alt: str
    title: str
    """The page's."""


class Pair(NamedTuple):
    use: PictureUse
    text: str
    source: TextSource


def texts_of(use: PictureTexts) -> dict[TextSource, str]:
    """Those that could describe the picture, the better first."""
    caption, alt = description_in(use["caption"] or ""), description_in(use["alt"] or "", is_alt=True)
    found: dict[TextSource, str] = {"caption": caption} if caption else {}
    # A blog gives its lead picture the post's title, whatever the picture shows.
    if alt and not (len(alt) > 10 and folded(alt) in folded(use["title"])):
        found["alt"] = alt
    return found


def pattern_of(text: str) -> str:
    """Equal for the texts that a site numbers through.

    >>> pattern_of("港 イメージ１") == pattern_of("港イメージ02")
    True
    """
    return re.sub(r"[\W\d_]+", "", folded(text))


def key_of(sha256: str, text: str) -> str:
    """Equal for equal pairs."""
    return hashlib.sha256(f"{sha256} {''.join(folded(text).split())}".encode()).hexdigest()[:32]
