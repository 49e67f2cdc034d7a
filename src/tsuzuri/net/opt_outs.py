"""The response headers by which a site keeps a file out of training data."""

import re
from collections.abc import Iterable

from multidict import CIMultiDictProxy

from tsuzuri.net.manners import AGENT

# A site that keeps Common Crawl out does not want to be in a dataset made from it.
AGENTS = (AGENT.lower(), "ccbot")
DIRECTIVES_WITH_A_VALUE = frozenset({"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"})
TRAINING_SIGNAL = re.compile(r"\bai[-_]train\s*=\s*(yes|no)\b", re.IGNORECASE)


def opts_out(headers: CIMultiDictProxy[str], refusing: frozenset[str]) -> bool:
    """`refusing` holds the X-Robots-Tag directives that count."""
    reservations = ",".join(headers.getall("TDM-Reservation", ())).split(",")
    return (
        bool(directives(headers.getall("X-Robots-Tag", ())) & refusing)
        or "1" in (value.strip(' \t"') for value in reservations)
        or training_signal(",".join(headers.getall("Content-Signal", ()))) is False
    )


def training_signal(value: str) -> bool | None:
    """Whether a Content-Signal allows training, or None if it does not say.

    >>> training_signal("search=yes,AI-Train = no"), training_signal("ai-train=yes"), training_signal("ai-input=no")
    (False, True, None)
    """
    answers = {answer.lower() for answer in TRAINING_SIGNAL.findall(value)}
    return "no" not in answers if answers else None


def directives(headers: Iterable[str]) -> set[str]:
    """The X-Robots-Tag directives that are meant for everyone or for us.

    >>> sorted(directives(["NoAI, max-image-preview:none", "googlebot: noindex, none", "CCBot: noimageai"]))
    ['noai', 'noimageai']
    """
    found: set[str] = set()
    for header in headers:
        for_us = True
        for item in header.lower().split(","):
            name, colon, rest = (part.strip() for part in item.partition(":"))
            # A name with a space in it is part of the date that follows unavailable_after.
            if colon and (name in DIRECTIVES_WITH_A_VALUE or " " in name):
                continue
            if colon:
                for_us = name in (*AGENTS, "*")
            words = rest if colon else name
            if for_us and ":" not in words:
                found.update(words.replace(";", " ").split())
    return found
