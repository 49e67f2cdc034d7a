"""Two logistic regressions on named signals: is the page a listing, and is it a heap of fragments?

`python -m benchmarks.page_selection --write` fits the weights in page_kinds.json.
"""

import json
import math
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict

from tsuzuri.core.documents import Signals
from tsuzuri.signals.family import Family, Measure, Reading, Setup

WEIGHTS = Path(__file__).with_suffix(".json")

# Each signal with the way that it must point, so that few labels cannot teach a nonsense: 1 is towards a poor page.
INPUTS = {
    "listing_score": {
        **dict.fromkeys(("link_share", "page_link_share", "linked_headings", "read_more_links", "excerpt_share"), 1),
        **dict.fromkeys(("recurring_label_share", "listing_title", "declares_listing"), 1),
        **dict.fromkeys(("prose_share", "longest_passage", "headline_length", "declares_article"), -1),
        "main_text_share": -1,
    },
    "fragment_score": {
        **dict.fromkeys(("request_share", "bare_figure_share", "link_share"), 1),
        **dict.fromkeys(("prose_characters", "prose_share", "longest_passage", "headline_length"), -1),
        "declares_article": -1,
    },
}
# Counts enter as logarithms, and say no more outside these bounds.
_BOUNDS = {
    "prose_characters": (50, 2000),
    "longest_passage": (30, 1000),
    "headline_length": (0, 30),
    "linked_headings": (0, 10),
    "read_more_links": (0, 5),
}
_SHORTEST_POST = 250


class Term(TypedDict):
    mean: float
    weight: float


class Model(TypedDict):
    bias: float
    terms: dict[str, Term]


def scaled(name: str, value: float) -> float:
    if name not in _BOUNDS:
        return value
    lowest, highest = _BOUNDS[name]
    return math.log1p(min(max(value, lowest), highest))


def probability(model: Model, signals: Mapping[str, float | None]) -> float:
    """A signal without a value, such as the markup's for a bare text, counts neither way."""
    logit = model["bias"] + sum(
        term["weight"] * (scaled(name, value) - term["mean"])
        for name, term in model["terms"].items()
        if (value := signals[name]) is not None
    )
    return 1 / (1 + math.exp(-logit))


def _holds_whole_posts(signals: Signals) -> bool:
    """As a blog's front page can. Duplicate removal finds those posts that the run also has on their own pages."""
    known = {name: signals[name] or 0 for name in INPUTS["listing_score"].keys() | {"prose_characters"}}
    entries = max(known["linked_headings"], 1)
    is_long = min(known["prose_characters"] / entries, known["longest_passage"]) >= _SHORTEST_POST
    is_cut = known["excerpt_share"] > 0.1 or 2 * known["read_more_links"] > entries
    return is_long and known["prose_share"] >= 0.7 and not is_cut


def _prepare(_: Setup) -> Measure:
    models: dict[str, Model] = json.loads(WEIGHTS.read_text(encoding="utf-8"))

    def measure(reading: Reading) -> Signals:
        scores = {name: probability(model, reading.signals) for name, model in models.items()}
        has_posts = _holds_whole_posts(reading.signals)
        return {
            **scores,
            "listing_without_posts": 0 if has_posts else scores["listing_score"],
            "archive_without_posts": 0 if has_posts else reading.signals["archive_entries"],
        }

    return measure


FAMILY = Family(
    on="document",
    signals={
        "listing_score": "Probability that the page lists other pages: an archive, an index, a portal",
        "fragment_score": "Probability that the page is slogans, notices or headings, with no text that informs",
        "listing_without_posts": "Probability that the page lists other pages, or 0 if it holds whole posts",
        "archive_without_posts": "Linked entries on a page that is marked as an archive, or 0 if they are whole posts",
    },
    prepare=_prepare,
    revision=zlib.crc32(WEIGHTS.read_bytes()),
    needs=("archive_entries", *dict.fromkeys(name for inputs in INPUTS.values() for name in inputs)),
)
