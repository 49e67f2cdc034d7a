"""The `export_options` section, which a recipe can have too."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field, StrictBool, StrictInt

from tsuzuri.config.base import Section
from tsuzuri.core.locations import export_names

if TYPE_CHECKING:
    ExportName = str
else:
    ExportName = Literal[tuple(export_names())]

_RANKING = r"^[+-]?\w+$"


class ExportOptions(Section):
    text_format: Literal["plain", "markdown"] = "plain"
    """With `markdown`, headings, lists, tables, code and formulas are written as Markdown."""
    tokenizer: str | None = None
    """A Hugging Face tokenizer, by its name or its tokenizer.json. The card and the report then count tokens."""
    end_token: str | None = None
    """The token that ends each document in `tokens`. Null takes the tokenizer's usual one, such as `</s>`."""
    shuffle: StrictBool | StrictInt = False
    """Write each export in a random order over the whole run. `true` takes `subset_seed`, and a number is a seed."""
    samples_per_file: int = Field(10_000, ge=1)
    """With `shuffle`, each file but the last holds this many documents or pairs."""
    validation_share: float = Field(0, ge=0, lt=1)
    """The share of hosts whose documents go to validation/ instead. A host stays on its side as the run grows."""
    subset_size: int | None = Field(None, ge=1)
    """Export only this many training documents. A larger subset holds every smaller one. Null exports all."""
    subset_share: float | None = Field(None, gt=0, le=1)
    """Export only this share of the training documents: with `subset_by`, 0.1 is the best tenth."""
    subset_tokens: int | None = Field(None, ge=1)
    """Export only as many training documents as fit into this many tokens. Needs `tokenizer`."""
    mix: dict[str, Annotated[float, Field(ge=0)]] = {}
    """Each topic's share of the subset, such as `{science: 0.3, health: 0.2}`. The other topics get what is left."""
    max_per_host: int | None = Field(None, ge=1)
    """Export at most this many training documents of one host."""
    subset_by: str | None = Field(None, pattern=_RANKING)
    """Take the best documents by this signal instead of a draw: `+name` for the highest, `-name` for the lowest."""
    subset_seed: int = 0
    """Chooses which documents and pairs are drawn."""
    pairs_subset_size: int | None = Field(None, ge=1)
    """Export only this many training pairs."""
    pairs_subset_share: float | None = Field(None, gt=0, le=1)
    """Export only this share of the training pairs."""
    pairs_max_per_host: int | None = Field(None, ge=1)
    """Export at most this many training pairs from the pages of one host."""
    pairs_subset_by: str | None = Field(None, pattern=_RANKING)
    """Take the best pairs by `similarity` or by a signal of the picture, written as `subset_by` is."""
    tar_megabytes: float = Field(1000, gt=0)
    """Without `shuffle`, the largest tar file, in millions of bytes. A larger document gets a file of its own."""
    jpeg_max_side: int | None = Field(None, ge=1)
    """Scale images in tar files and VILA's pickles down to this many pixels. Null keeps their size."""
    blur_faces: bool = False
    """Blur the faces in every export that holds pixels. It needs `models.faces`."""
    vila_pickles: bool = False
    """With `vila`, also write vila_pickles/, the folder that VILA's loader reads. It holds the images."""
    jsonl_copies: bool = True
    """`datasets` reads one file type in a folder. Where exports differ, copy the records of the others to jsonl/."""

    @property
    def shuffle_seed(self) -> int | None:
        if isinstance(self.shuffle, bool):
            return self.subset_seed if self.shuffle else None
        return self.shuffle

    @property
    def has_budget(self) -> bool:
        return bool(self.subset_size or self.subset_share or self.subset_tokens)

    @property
    def is_drawn(self) -> bool:
        return self.has_budget or bool(self.max_per_host)

    @property
    def are_pairs_drawn(self) -> bool:
        return bool(self.pairs_subset_size or self.pairs_subset_share or self.pairs_max_per_host)

    @property
    def subset_signal(self) -> str | None:
        return self.subset_by and self.subset_by.lstrip("+-")

    @property
    def pairs_signal(self) -> str | None:
        return self.pairs_subset_by and self.pairs_subset_by.lstrip("+-")
