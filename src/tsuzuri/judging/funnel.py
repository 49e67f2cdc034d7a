"""The order of a recipe's steps, and the funnel that they make."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tsuzuri.core import hint_counts
from tsuzuri.core.ledger import Ledger, Step
from tsuzuri.judging.criteria import Criterion
from tsuzuri.judging.recipe import PageRules, RunRecipe
from tsuzuri.judging.shortening import length_criteria


class Unit(NamedTuple):
    title: str
    caption: str
    branches: bool = False
    """It takes the documents that are left before `has_image`."""


UNITS = {
    "records": Unit("Reading", "What the input holds, before any filter."),
    "documents": Unit("Document funnel", "Each step takes in what the step before it kept."),
    "texts": Unit(
        "Text export", "Further steps for the text export alone. It takes documents with or without images.", True
    ),
    "images": Unit(
        "Image funnel",
        "The images of documents that passed their filters. Each distinct URL counts once in each document.",
    ),
    "pairs": Unit("Pairs", "Each accepted picture of each page, on its way to the `pairs` export."),
    "interleaved_subset": Unit("Interleaved subset", "The interleaved documents, on their way to the training split."),
    "text_subset": Unit("Text subset", "The text documents, on their way to the training split."),
}
READING = ("response", hint_counts.STEP, "html", "kana", "extract", "read")
"""The steps before any filter."""
DUPLICATE_STEPS = {"urls": "duplicate_url", "texts": "duplicate_text", "near": "near_duplicate"}
FIXED_STEPS = {
    "response": "keeps responses",
    hint_counts.STEP: "skips pages that the crawler's reliable guess calls foreign",
    "html": "keeps HTML with status 200",
    "kana": "keeps pages that hold kana",
    "extract": "parses pages",
    "read": "reads rows of Parquet files",
    "has_text": "rejects pages with no main text",
    "blocked_host": "rejects hosts in words.block_hosts",
    "contaminated": "rejects what shares text with a benchmark in `decontaminate`",
    "takedown": "rejects what is on the takedown list, and copies of its pages",
    "opted_out_copy": "rejects other captures and copies of pages that opt out",
    "duplicate_url": "keeps one capture of each URL",
    "duplicate_text": "keeps one document of each text",
    "near_duplicate": "keeps one of each set of similar texts",
    "recurring_lines": "rejects what is too short without them",
    "mostly_captions": "rejects what is too short without its captions",
    "has_image": "rejects documents with no image left",
    "fetch": "rejects what a site or the network rules refuse",
    "decode": "reads the bytes as a picture",
    "unchecked": "rejects what a classifier could not score",
    "excluded": "rejects matches to images.exclude",
    "in_document": "keeps the pictures of the documents that are interleaved",
    "pair_text": "keeps pictures with a caption or a meaningful alt text",
    "repeated_text": "rejects texts that a site gives to several pictures",
    "duplicate_pair": "keeps one of equal pairs",
    "validation": "sets the validation split apart",
    "max_per_host": "keeps at most that many documents of a host",
    "subset": "cuts to the size or the tokens asked for",
}
"""What each step does that is no criterion of a recipe. A recipe's own may not take these names."""


class Row(NamedTuple):
    step: str
    unit: str
    counts: Step


def names(criteria: Iterable[Criterion]) -> list[str]:
    return [criterion["name"] for criterion in criteria]


def criteria_by_unit(recipe: RunRecipe) -> dict[str, list[Criterion]]:
    return {
        "documents": [*recipe["documents"], *recipe["interleaved"]],
        "texts": recipe["texts"],
        "images": [*recipe["image_urls"], *recipe["image_sizes"], *recipe["images"]],
    }


def opt_out_criteria(recipe: PageRules) -> list[Criterion]:
    return [criterion for criterion in recipe["documents"] if criterion["signal"] == "opted_out"]


def corpus_steps(recipe: RunRecipe) -> list[str]:
    """What a document meets after its recipe's criteria, whichever export it is bound for."""
    duplicates = recipe["duplicates"]
    present = {
        "takedown": recipe["takedown"],
        "opted_out_copy": recipe["finds_copies"] and opt_out_criteria(recipe),
        "duplicate_url": duplicates["urls"],
        "duplicate_text": duplicates["texts"],
        "near_duplicate": duplicates["near"],
        "recurring_lines": duplicates["recurring_line_pages"],
    }
    return [step for step, is_present in present.items() if is_present]


def text_steps(recipe: RunRecipe) -> list[str]:
    """A text that is long enough to go with pictures may be too short to stand alone without its recurring lines."""
    shortens = recipe["duplicates"]["recurring_line_pages"] and length_criteria(recipe["texts"])
    return [*names(recipe["texts"]), *(["recurring_lines"] if shortens else [])]


def picture_steps(recipe: RunRecipe) -> list[str]:
    """What a document meets once its images are judged."""
    return ["has_image", *names(recipe["interleaved"])] if recipe["with_images"] else []


def image_steps(recipe: RunRecipe) -> list[str]:
    return [*names(recipe["image_urls"]), "fetch", "decode", *names(recipe["image_sizes"]), *names(recipe["images"])]


def steps_with_document(recipe: RunRecipe) -> list[str]:
    """Where an accepted picture can be left without a document to stand in."""
    return ["in_document"] if recipe["with_interleaved"] and (recipe["interleaved"] or recipe["with_pairs"]) else []


def funnel(recipe: RunRecipe, ledger: Ledger) -> Iterator[Row]:
    """Within a unit, each step takes in what the one before kept. `texts` are the documents before `has_image`."""
    counted = ledger.steps.get("documents", {})
    sources = [name for name in READING if name in counted and (name != hint_counts.STEP or counted[name].rejected)]
    order = {
        "records": ["response"] if "records" in ledger.steps else [],
        "documents": [*sources, *names(recipe["documents"]), *corpus_steps(recipe), *picture_steps(recipe)],
        "texts": text_steps(recipe),
        "images": [*image_steps(recipe), *steps_with_document(recipe)] if recipe["with_images"] else [],
    }
    for unit in UNITS:
        # The exports' own steps are those that they have counted.
        for step in order.get(unit, list(ledger.steps.get(unit, ()))):
            yield Row(step, unit, ledger.step(unit, step))
