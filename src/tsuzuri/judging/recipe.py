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
    interleaved: list[Criterion]
    pairs_despite: list[str]
    image_urls: list[Criterion]
    image_sizes: list[Criterion]
    """Those of the written recipe's `images` that need no decoding."""
    images: list[Criterion]
    extraction: Extraction
    extraction_name: str
    duplicates: Duplicates
    drop_captions: bool
    mask_contacts: bool
    perplexity_average: Literal["geometric", "arithmetic"]
    takedown: bool
    finds_copies: bool
    """Whether `index` groups the pages that copy one another: to remove duplicates, or for a takedown."""
    with_interleaved: bool
    with_pairs: bool
    with_text: bool
    with_images: bool
    with_signals: bool
    with_perplexity: bool
    with_index: bool
    with_choice: bool
    """Whether it takes the images' verdicts to know which of a page's copies is interleaved."""
