"""A recipe as jobs apply it: flat, and fitted to the run's exports and models. `planning.recipes.for_run` makes it."""

from typing import Literal, TypedDict

from tsuzuri.cleaning.settings import Cleaning, cleaning_of
from tsuzuri.dedup.likeness import Likeness
from tsuzuri.judging.criteria import Criterion
from tsuzuri.signals.sources import Entries, Words

Population = Literal["interleaved", "text"]
"""The documents of the interleaved exports, or those of `text`."""


class Extraction(TypedDict):
    engine: Literal["trafilatura", "fast"]
    tables: bool


class PageRules(Cleaning):
    """What `select` needs. A change to the rest of a recipe reruns later stages only."""

    documents: list[Criterion]
    texts: list[Criterion]
    pairs_despite: list[str]
    image_urls: list[Criterion]
    with_pairs: bool
    with_images: bool
    with_choice: bool
    """Whether it takes the images' verdicts to know which of a page's copies is interleaved."""


class RunRecipe(PageRules):
    """A list of criteria is empty, and a `with_` switch false, where the run has no use for it."""

    name: str
    description: str
    interleaved: list[Criterion]
    image_sizes: list[Criterion]
    """Those of the written recipe's `images` that need no decoding."""
    images: list[Criterion]
    extraction: Extraction
    extraction_name: str
    duplicates: Likeness
    corpora: list[str]
    """A step for each corpus of `dedup.against`."""
    first_use_only: bool
    """Whether a second use of one image URL in a document goes, as a repeated picture would."""
    join_broken_lines: bool
    perplexity_average: Literal["geometric", "arithmetic", "sentences"]
    takedown: bool
    finds_copies: bool
    """Whether texts are compared: to remove duplicates, with other corpora, or for a takedown."""
    with_interleaved: bool
    with_text: bool
    unused_signals: list[str]
    """The costly ones that it does not ask for. Its verdicts leave them out, even if another has them measured."""
    with_signals: bool
    with_perplexity: bool
    with_select: bool
    """Whether `index` needs more of a page than its id."""


def populations(recipe: RunRecipe) -> list[Population]:
    """The pictures of `pairs` come from the documents on the interleaved route."""
    present: dict[Population, bool] = {
        "interleaved": recipe["with_interleaved"] or recipe["with_images"] or not recipe["with_text"],
        "text": recipe["with_text"],
    }
    return [population for population, is_present in present.items() if is_present]


def page_rules(recipe: RunRecipe) -> PageRules:
    return {
        **cleaning_of(recipe),
        "documents": recipe["documents"],
        "texts": recipe["texts"],
        "pairs_despite": recipe["pairs_despite"],
        "image_urls": recipe["image_urls"],
        "with_pairs": recipe["with_pairs"],
        "with_images": recipe["with_images"],
        "with_choice": recipe["with_choice"],
    }


def text_alone(recipe: RunRecipe) -> RunRecipe:
    """The same verdicts for the `text` export, with nothing that concerns images."""
    return {
        **recipe,
        "interleaved": [],
        "pairs_despite": [],
        "image_urls": [],
        "image_sizes": [],
        "images": [],
        "first_use_only": False,
        "with_interleaved": False,
        "with_pairs": False,
        "with_images": False,
        "with_choice": False,
    }


class UserLists(TypedDict):
    """Each list is written out, or names its file."""

    words: Words
    block_hosts: Entries
    takedown: Entries


class PageSettings(UserLists):
    recipe: PageRules


class RecipeSettings(UserLists):
    recipe: RunRecipe


class Fingerprinted(TypedDict):
    """A corpus of `dedup.against`."""

    step: str
    files: list[str]


class IndexSettings(TypedDict):
    finds_copies: bool
    duplicates: Likeness
    corpora: list[Fingerprinted]
    corpora_stamp: str
    with_images: bool
    url_criteria: list[Criterion]


def user_lists(lists: UserLists) -> UserLists:
    """These three alone, out of a plan's."""
    return {"words": lists["words"], "block_hosts": lists["block_hosts"], "takedown": lists["takedown"]}


def recipe_settings(recipe: RunRecipe, lists: UserLists) -> RecipeSettings:
    """Without the description, so that a new one reruns nothing."""
    return {"recipe": {**recipe, "description": ""}, **user_lists(lists)}
