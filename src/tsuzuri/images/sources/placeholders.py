"""Telling the picture that a server sends in place of a deleted one from a picture that has only moved."""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from tsuzuri.core import urls

URLS_OF_A_PLACEHOLDER = 3
_TELLING_NAME = re.compile(
    r"removed|deleted|expired|unavailable|placeholder|hotlink|not.?(found|available)|\bno.?(image|img|photo|picture)"
    r"|now.?printing|^(40[34]|410|error|missing|blank|spacer|dummy)$"
)
_WORD = re.compile(r"[^\W_]+")


def placeholders_among(redirects: Iterable[tuple[str, str, str]]) -> set[str]:
    """`redirects` holds one host's: the URL asked for, the one that answered, and the checksum of the image.

    Returns the checksums of those whose name says what they are, or to which several unrelated URLs lead.

    >>> placeholders_among([("http://a.example/cat.jpg", "http://a.example/removed.png", "c0ffee")])
    {'c0ffee'}
    >>> placeholders_among([(f"http://a.example/cat-{size}.jpg", "https://b.example/cat.jpg", "ca7") for size in "sml"])
    set()
    """
    sources = defaultdict(set)
    for asked, answered, sha256 in redirects:
        name = _name(answered)
        if not set(_WORD.findall(name)) <= set(_WORD.findall(unquote(asked).lower())):
            sources[sha256, name].add(urls.identity(asked))
    return {
        sha256
        for (sha256, name), asked_for in sources.items()
        if len(asked_for) >= URLS_OF_A_PLACEHOLDER or _TELLING_NAME.search(name)
    }


def _name(url: str) -> str:
    """The file's, in lower case and without its suffix."""
    return unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2]).lower().rsplit(".", 1)[0]
