"""Recipes: lists of criteria and a few switches, as data."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints, field_serializer, model_validator

from tsuzuri.config.base import Many, Section
from tsuzuri.config.export_options import ExportName, ExportOptions

Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$", max_length=64)]
CRITERIA_LISTS = ("documents", "without_pictures", "texts", "interleaved", "image_urls", "images")


class Criterion(Section):
    signal: str
    """The measured value to judge."""
    reject_if: Literal["<", "<=", ">", ">=", "==", "!="]
    """The item is rejected when `signal reject_if threshold` holds."""
    threshold: float
    """A number."""
    name: str = Field(default="", max_length=64, pattern=r"^\w[^\r\n]*$")
    """The step's name in the funnel and the verdicts. By default, the signal's."""
    enabled: bool = True
    """If false, the criterion does nothing until a recipe that extends this one gives it a threshold."""

    @model_validator(mode="before")
    @classmethod
    def _name_after_signal(cls, value: object) -> object:
        return {"name": value.get("signal", "")} | value if isinstance(value, dict) else value


class Extraction(Section):
    engine: Literal["trafilatura", "fast"] = "trafilatura"
    """The main-text extractor."""
    tables: bool = True
    """Keep the text and images in tables."""

    @property
    def name(self) -> str:
        """Recipes whose extractions have the same name share their documents and signals."""
        return self.engine + ("" if self.tables else "-no-tables")


class Duplicates(Section):
    urls: bool = False
    """Keep one capture of each URL."""
    texts: bool = False
    """Keep one document of each text."""
    near: float | None = Field(default=None, ge=0.7, le=1)
    """Remove a document whose estimated Jaccard similarity to a preferred one is at least this."""
    recurring_line_pages: int | None = Field(default=None, ge=2)
    """Remove a line that is on at least this many articles of one host..."""
    recurring_line_share: float = Field(default=0.05, ge=0, le=1)
    """...and on at least this share of that host's pages."""


class Recipe(Section):
    name: Name
    """The folder under results/."""
    extends: str | None = None
    """A built-in recipe, another one in `recipes`, or a YAML file. This one then states only what differs."""
    description: str = ""
    """One line for the report."""
    thresholds: dict[str, float] = {}
    """New thresholds for inherited criteria, by name."""
    remove: Many[str] = []
    """Inherited criteria to leave out, by name."""
    documents: list[Criterion] = []
    """Criteria for every document. In any list, one with an inherited name replaces that; others are added."""
    without_pictures: list[Criterion] = []
    """Criteria for text that stands alone. A document that fails one is exported only with a picture, not as `text`."""
    texts: list[Criterion] = []
    """Further criteria for the `text` export alone."""
    interleaved: list[Criterion] = []
    """Further criteria for the interleaved exports alone, on the signals of a document's pictures."""
    pairs_despite: Many[str] = []
    """Criteria of `documents`, by name, that a page may fail and still give pictures to `pairs`."""
    image_urls: list[Criterion] = []
    """Criteria for image URLs, applied before fetching."""
    images: list[Criterion] = []
    """Criteria for the images themselves."""
    quick_nsfw: bool = False
    """Let a quick copy of the five-class model clear the pictures that are far from every threshold."""
    extraction: Extraction = Extraction()
    duplicates: Duplicates = Duplicates()
    drop_junk_lines: bool = False
    """Remove the lines that are a site's furniture, such as navigation, bylines and appeals to share."""
    drop_captions: bool = False
    """Remove a caption when its picture is not exported with it."""
    mask_contacts: bool = False
    """Mask e-mail addresses, phone numbers, keys, card numbers, bank accounts and home addresses."""
    join_broken_lines: bool = False
    """In `text_list`, give a sentence that the writer broke over several lines as one."""
    perplexity_average: Literal["geometric", "arithmetic", "sentences"] = "geometric"
    """Which average the `text` export's `perplexity` column holds."""
    exports: Annotated[Many[ExportName], Field(min_length=1)] | None = None
    """The formats to write for this recipe. Null takes the config's `exports`."""
    export_options: ExportOptions = Field(default_factory=ExportOptions)
    """Keys of `export_options` that are to differ from the config's for this recipe."""

    @field_serializer("export_options")
    def _only_own_keys(self, options: ExportOptions) -> dict[str, object]:
        return options.model_dump(exclude_unset=True)
