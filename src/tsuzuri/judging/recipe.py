"""A recipe as jobs apply it: flat, and fitted to the run's exports and models. `planning.recipes.for_run` makes it."""

from typing import Literal, TypedDict

from tsuzuri.judging.criteria import Criterion


class Extraction(TypedDict):
    engine: Literal["trafilatura", "fast"]
    tables: bool


class Duplicates(TypedDict):
    urls: bool
    texts: bool
    near: float | None
    recurring_line_pages: int | None
    recurring_line_share: float


class RunRecipe(TypedDict):
    """A list of criteria is empty, and a `with_` switch false, where the run has no use for it."""

    name: str
    description: str
    documents: list[Criterion]
    texts: list[Criterion]
    image_urls: list[Criterion]
    image_sizes: list[Criterion]
    """Those of the written recipe's `images` that need no decoding."""
    images: list[Criterion]
    extraction: Extraction
    extraction_name: str
    duplicates: Duplicates
    mask_contacts: bool
    perplexity_average: Literal["geometric", "arithmetic"]
    takedown: bool
    with_interleaved: bool
    with_text: bool
    with_images: bool
    with_signals: bool
    with_perplexity: bool
    with_index: bool
