"""The order of a recipe's steps, and the funnel that they make."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from tsuzuri.core.ledger import Ledger, Step
from tsuzuri.judging.criteria import Criterion

DUPLICATE_STEPS = {"urls": "duplicate_url", "texts": "duplicate_text", "near": "near_duplicate"}
FIXED_STEPS = {
    *("response", "html", "kana", "extract", "read", "has_text", "recurring_lines", "has_image"),
    *("fetch", "decode", "unchecked", "takedown", "blocked_host", "excluded", *DUPLICATE_STEPS.values()),
}
"""Names that a recipe's own criteria may not take."""


class Row(NamedTuple):
    step: str
    unit: str
    counts: Step


def names(criteria: Iterable[Criterion]) -> list[str]:
    return [criterion["name"] for criterion in criteria]


def corpus_steps(recipe: Mapping[str, Any]) -> list[str]:
    """What a document meets after its recipe's criteria, whichever export it is bound for."""
    duplicates = recipe["duplicates"]
    return [
        *(step for key, step in DUPLICATE_STEPS.items() if duplicates[key]),
        *(["takedown"] if recipe["takedown"] else []),
        *(["recurring_lines"] if duplicates["recurring_line_pages"] else []),
    ]


def image_steps(recipe: Mapping[str, Any]) -> list[str]:
    return [*names(recipe["image_urls"]), "fetch", "decode", *names(recipe["image_sizes"]), *names(recipe["images"])]


def funnel(recipe: Mapping[str, Any], ledger: Ledger) -> Iterator[Row]:
    """Within a unit, each step takes in what the one before kept. `texts` are the documents before `has_image`."""
    sources = [name for name in ("html", "kana", "extract", "read") if name in ledger.steps.get("documents", {})]
    order = {
        "records": ["response"] if "records" in ledger.steps else [],
        "documents": [
            *sources,
            *names(recipe["documents"]),
            *corpus_steps(recipe),
            *(["has_image"] if recipe["with_images"] else []),
        ],
        "texts": names(recipe["texts"]),
        "images": image_steps(recipe) if recipe["with_images"] else [],
    }
    for unit, steps in order.items():
        for step in steps:
            yield Row(step, unit, ledger.step(unit, step))
