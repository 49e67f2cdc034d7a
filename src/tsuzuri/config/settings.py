"""The config file, section by section."""

from typing import Annotated

from pydantic import Field, Tag

from tsuzuri.config.base import Many, Section
from tsuzuri.config.cluster import Cluster
from tsuzuri.config.export_options import ExportName, ExportOptions
from tsuzuri.config.images import Images
from tsuzuri.config.input import Input
from tsuzuri.config.models import Models
from tsuzuri.config.network import Network
from tsuzuri.config.own_signals import OwnSignals
from tsuzuri.config.recipe import Recipe
from tsuzuri.config.words import FORM, Entries, Text, Words

RecipeEntry = Annotated[Text | Annotated[Recipe, Tag("(other)")], FORM]


class Dedup(Section):
    enabled: bool = True
    """False turns off duplicate and recurring-line removal in every recipe."""
    against: Many[str] = []
    """Releases (`results/<recipe>`), their `fingerprints`, or Parquet and JSONL corpora. Their texts are rejected."""


class Limits(Section):
    page_bytes: int = Field(default=8 << 20, ge=1024, le=1 << 30)
    """A larger page, stored or decompressed, is counted as an error and skipped."""
    page_seconds: float = Field(default=10, gt=0)
    """So is a page whose extraction takes more CPU time than this."""
    error_share: float = Field(default=0.2, ge=0, le=1)
    """A job fails when more than this share of its records or pages, and more than ten, end in an error."""


class Config(Section):
    input: Input = Input()
    recipes: Many[RecipeEntry] = Field(default=["default"], min_length=1)
    """A built-in recipe such as `default` or `edu`, the path of a recipe's YAML file, or a recipe written in place."""
    exports: Many[ExportName] = Field(default=["momiji", "text"], min_length=1)
    """The formats to write; see docs/outputs.md. For Parquet input the default is `text` alone."""
    export_options: ExportOptions = ExportOptions()
    images: Images = Images()
    dedup: Dedup = Dedup()
    words: Words = Words()
    takedown: Entries = []
    """URLs and hosts to remove from every export: a list, or the path of a file with one a line."""
    signals: OwnSignals = {}
    """Signals of your own: a name, and `file.py:function` for a function from the text to a number, or a section."""
    decontaminate: Many[str] = []
    """Benchmark files (JSONL, CSV, Parquet or text), folders or globs. Documents that share text with an item go."""
    network: Network = Network()
    models: Models = Models()
    limits: Limits = Limits()
    cluster: Cluster = Cluster()
    profile: bool = False
    """Time the main phases of each stage, for the report."""

    def for_recipe(self, recipe: Recipe) -> "Config":
        """With the recipe's own `exports` and `export_options` in place."""
        options = self.export_options.model_copy(update=recipe.export_options.model_dump(exclude_unset=True))
        return self.model_copy(
            update={"exports": sorted(set(recipe.exports or self.exports)), "export_options": options}
        )
