"""The headers and meta tags by which a site keeps a page or an image out of training data."""

import re
from collections.abc import Iterable, Mapping

from tsuzuri.core.captures import UNCHECKED
from tsuzuri.core.ledger import Ledger

AGENT = "Tsuzuri"
PAGE_AGENTS = (AGENT.lower(), "ccbot")
"""A site that keeps Common Crawl out does not want to be in a dataset made from it."""
IMAGE_AGENTS = (*PAGE_AGENTS, "img2dataset")

_NO_AI = re.compile(r"\bno(?:image)?ai\b", re.IGNORECASE)
_REFUSING_AN_IMAGE = frozenset({"noai", "noimageai", "noindex", "noimageindex", "none"})
_DIRECTIVES_WITH_A_VALUE = frozenset({"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"})
_PREFERENCE = re.compile(r"(?<![\w-])([\w-]+)\s*=\s*[\"']?(yes|no|y|n)\b", re.IGNORECASE)
_TRAINING = frozenset({"ai-train", "train-ai", "train-genai"})
_WIDER_THAN_TRAINING = frozenset({"all", "bots", "tdm", "ai"})


def opts_out(headers: Mapping[str, str], meta_tags: Iterable[tuple[str, str]] = (), *, is_image: bool = False) -> bool:
    """`headers` are as `core.captures.header_map` gives them. A meta tag is its name or http-equiv, and its content.

    >>> opts_out({"content-usage": "train-ai=n"}), opts_out({}, [("Robots", "noai")])
    (True, True)
    >>> opts_out({"x-robots-tag": "noindex"}), opts_out({"x-robots-tag": "noindex"}, is_image=True)
    (False, True)
    """
    tags = ((name.strip().lower(), content) for name, content in meta_tags)
    return any(_refuses(name, value, is_image) for name, value in (*headers.items(), *tags))


def _refuses(name: str, value: str, is_image: bool) -> bool:
    if name in ("x-robots-tag", "robots", *IMAGE_AGENTS):
        return bool(_directives_for_us(value) & _REFUSING_AN_IMAGE if is_image else _NO_AI.search(value))
    if name == "tdm-reservation":
        return "1" in re.split(r"[\s,\"]+", value)
    return name in ("content-signal", "content-usage") and allows_training(value) is False


def allows_training(preferences: str) -> bool | None:
    """What a Content-Signal or a Content-Usage says, or None. A wider use counts where training is not named.

    >>> [allows_training(each) for each in ("search=yes,AI-Train = no", "bots=n", "bots=n, train-ai=y", "ai-input=no")]
    [False, False, True, None]
    """
    stated = [(use.replace("_", "-"), answer[0]) for use, answer in _PREFERENCE.findall(preferences.lower())]
    for uses in (_TRAINING, _WIDER_THAN_TRAINING):
        if answers := {answer for use, answer in stated if use in uses}:
            return "n" not in answers
    return None


def _directives_for_us(x_robots_tags: str) -> set[str]:
    r"""
    >>> sorted(_directives_for_us("NoIndex, max-image-preview:none\ngooglebot: nofollow, none\nCCBot: noarchive"))
    ['noarchive', 'noindex']
    """
    found: set[str] = set()
    for header in x_robots_tags.lower().splitlines():
        for_us = True
        for item in header.split(","):
            name, colon, rest = (part.strip() for part in item.partition(":"))
            # A name with a space in it is part of the date that follows unavailable_after.
            if colon and (name in _DIRECTIVES_WITH_A_VALUE or " " in name):
                continue
            if colon:
                for_us = name in (*IMAGE_AGENTS, "*")
            words = rest if colon else name
            if for_us and ":" not in words:
                found.update(words.replace(";", " ").split())
    return found


def unchecked_notices(ledger: Ledger) -> list[str]:
    """A sentence for each kind of item in the tally `UNCHECKED`."""
    notices = {
        "pages": (
            "{:,} pages were downloaded by an earlier Tsuzuri that did not keep their headers, so opt-outs by "
            "Content-Signal, Content-Usage and, for 0.1.0, TDM-Reservation were NOT applied to them. To download them "
            "again and apply those, delete work/store/pages/ and run again."
        ),
        "texts": "{:,} texts come from WET files, which hold no headers or meta tags, so NO opt-out was applied.",
        "images": (
            "{:,} images were fetched by an earlier Tsuzuri, so an opt-out by Content-Usage or by a robots.txt group "
            "for img2dataset was NOT applied to them. To fetch them again and apply it, delete work/store/images/ and "
            "run again."
        ),
    }
    counts: Mapping[str, int] = ledger.tallies.get(UNCHECKED, {})
    return [notice.format(counts[label]) for label, notice in notices.items() if counts.get(label)]
