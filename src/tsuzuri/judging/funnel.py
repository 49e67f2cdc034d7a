"""The order of a recipe's steps, and the funnel that they make."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tsuzuri.core import hint_counts
from tsuzuri.core.ledger import Ledger, Step
from tsuzuri.dedup.likeness import DUPLICATE_STEPS
from tsuzuri.judging.criteria import Criterion
from tsuzuri.judging.recipe import PageRules, RunRecipe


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
    "pairs": Unit("Pairs", "Each accepted picture of each page, on its way to the export of pairs."),
    "interleaved_subset": Unit("Interleaved subset", "The interleaved documents, on their way to the training split."),
    "text_subset": Unit("Text subset", "The text documents, on their way to the training split."),
    "pairs_subset": Unit("Pairs subset", "The pairs, on their way to the training split."),
    "lines": Unit("Cleaning: lines", "The lines of all extracted pages, before any page is judged."),
    "characters": Unit("Cleaning: characters", "The characters of those lines."),
}
READING = ("response", hint_counts.STEP, "html", "kana", "extract", "read", "measure")
"""The steps before any filter."""
_RARE = (hint_counts.STEP, "measure")
"""Those that a funnel shows only where they lose something."""
CORPUS_PREFIX = "against:"
"""Before the name of a corpus of `dedup.against`, in the step that rejects copies of its texts."""
FIXED_STEPS = {
    "response": "keeps the WARC records that are HTTP responses",
    hint_counts.STEP: "skips pages that the crawler's reliable guess calls foreign",
    "html": "keeps HTML with status 200",
    "kana": "keeps pages that hold kana",
    "extract": "parses pages",
    "read": "reads the rows of Parquet and JSONL files",
    "measure": "cleans and measures each page",
    "has_text": "rejects pages with no main text",
    "blocked_host": "rejects hosts in words.block_hosts",
    "contaminated": "rejects what shares text with a benchmark under decontaminate",
    "takedown": "rejects what is on the takedown list, and copies of its pages",
    "opted_out_copy": "rejects other captures and copies of pages that opt out",
    "duplicate_url": "keeps one capture of each URL",
    "duplicate_text": "keeps one document of each text",
    "near_duplicate": "keeps one of each set of similar texts",
    "junk_lines": "removes the lines that are a site's furniture",
    "recurring_lines": "removes the lines that belong to a site or to another of its articles",
    "has_image": "rejects documents with no image left",
    "fetch": "gets each image's bytes, unless a site or a network rule refuses",
    "decode": "reads the bytes as a picture",
    "unchecked": "rejects what a classifier could not score",
    "excluded": "rejects matches to images.exclude",
    "in_document": "keeps the pictures of the documents that are interleaved",
    "pair_text": "keeps pictures with a caption or a meaningful alt text",
    "repeated_text": "rejects texts that a site gives to several pictures",
    "earlier_pair": "rejects the pairs that a release in dedup.against has",
    "duplicate_pair": "keeps one of equal pairs",
    "validation_picture": "rejects a training picture that the validation split has too",
    "mix": "rejects the topics that export_options.mix gives no share",
    "validation": "sets the validation split apart",
    "max_per_host": "rejects what is over the limit for one host",
    "subset": "cuts to the size or the tokens asked for",
}
"""What each step does that is no criterion of a recipe. A recipe's own may not take these names."""


class Row(NamedTuple):
    step: str
    unit: str
    counts: Step


def described(step: str) -> str | None:
    """What a step does that is no criterion of a recipe."""
    if step.startswith(CORPUS_PREFIX):
        return f"rejects copies of the texts in {step.removeprefix(CORPUS_PREFIX)}"
    return FIXED_STEPS.get(step)


def names(criteria: Iterable[Criterion]) -> list[str]:
    return [criterion["name"] for criterion in criteria]


def criteria_by_unit(recipe: RunRecipe) -> dict[str, list[Criterion]]:
    return {
        "documents": [*recipe["documents"], *recipe["interleaved"]],
        "texts": recipe["texts"],
        "images": [*recipe["image_urls"], *recipe["image_sizes"], *recipe["images"]],
    }


def criteria_by_kind(recipe: RunRecipe) -> dict[str, list[Criterion]]:
    """All that stand between an item and each kind of thing that the run keeps."""
    kinds = {
        "text": [*recipe["documents"], *recipe["texts"]],
        "interleaved": [*recipe["documents"], *recipe["interleaved"]],
        "images": criteria_by_unit(recipe)["images"],
    }
    return {kind: criteria for kind, criteria in kinds.items() if recipe.get(f"with_{kind}")}


def opt_out_criteria(recipe: PageRules) -> list[Criterion]:
    return [criterion for criterion in recipe["documents"] if criterion["signal"] == "opted_out"]


def withdrawing_steps(recipe: PageRules) -> set[str]:
    """A page that fails one of them is neither shown nor learned from."""
    return {"takedown", "opted_out_copy", *names(opt_out_criteria(recipe))}


def corpus_steps(recipe: RunRecipe) -> list[str]:
    """What a document meets after its recipe's criteria, whichever export it is bound for."""
    present = {
        "takedown": recipe["takedown"],
        "opted_out_copy": recipe["finds_copies"] and opt_out_criteria(recipe),
        **dict.fromkeys(recipe["corpora"], True),
        **{step: recipe["duplicates"].get(kind) for kind, step in DUPLICATE_STEPS.items()},
    }
    return [step for step, is_present in present.items() if is_present]


def picture_steps(recipe: RunRecipe) -> list[str]:
    """What a document meets once its images are judged."""
    return ["has_image", *names(recipe["interleaved"])] if recipe["with_images"] and recipe["with_interleaved"] else []


def image_steps(recipe: RunRecipe) -> list[str]:
    return [*names(recipe["image_urls"]), "fetch", "decode", *names(recipe["image_sizes"]), *names(recipe["images"])]


def steps_with_document(recipe: RunRecipe) -> list[str]:
    """Where an accepted picture can be left without a document to stand in."""
    return ["in_document"] if recipe["with_interleaved"] and (recipe["interleaved"] or recipe["with_pairs"]) else []


def funnel(recipe: RunRecipe, ledger: Ledger) -> Iterator[Row]:
    """Within a unit, each step takes in what the one before kept. `texts` are the documents before `has_image`."""
    counted = ledger.steps.get("documents", {})
    sources = [name for name in READING if name in counted and (name not in _RARE or counted[name].lost)]
    order = {
        "records": ["response"] if "records" in ledger.steps else [],
        "documents": [*sources, *names(recipe["documents"]), *corpus_steps(recipe), *picture_steps(recipe)],
        "texts": names(recipe["texts"]),
        "images": [*image_steps(recipe), *steps_with_document(recipe)] if recipe["with_images"] else [],
    }
    for unit in UNITS:
        # The exports' own steps are those that they have counted.
        for step in order.get(unit, list(ledger.steps.get(unit, ()))):
            yield Row(step, unit, ledger.step(unit, step))
