"""The `export_options` section."""

from typing import Literal

from pydantic import Field, model_validator

from tsuzuri.config.base import Section


class ExportOptions(Section):
    text_format: Literal["plain", "markdown"] = "plain"
    """With `markdown`, headings, lists, tables, code and formulas are written as Markdown."""
    tokenizer: str | None = None
    """A Hugging Face tokenizer, by its name or its tokenizer.json. The card and the report then count tokens."""
    validation_share: float = Field(0, ge=0, lt=1)
    """The share of hosts whose documents go to validation/ instead. A host stays on its side as the run grows."""
    subset_size: int | None = Field(None, ge=1)
    """Export only this many training documents. A larger subset holds every smaller one. Null exports all."""
    subset_tokens: int | None = Field(None, ge=1)
    """Export only as many training documents as fit into this many tokens. Needs `tokenizer`."""
    max_per_host: int | None = Field(None, ge=1)
    """Export at most this many training documents of one host."""
    subset_by: str | None = Field(None, pattern=r"^[+-]?\w+$")
    """Take the best documents by this signal instead of a draw: `+name` for the highest, `-name` for the lowest."""
    subset_seed: int = 0
    """Chooses which documents are drawn."""
    tar_megabytes: float = Field(1000, gt=0)
    """The largest tar file, in millions of bytes. A document that is larger gets a file of its own."""
    jpeg_max_side: int | None = Field(None, ge=1)
    """Scale images in tar files and VILA's pickles down to this many pixels. Null keeps their size."""
    blur_faces: bool = False
    """Blur the faces in every export that holds pixels. It needs `models.faces`."""
    vila_pickles: bool = False
    """With `vila`, also write vila_pickles/, the folder that VILA's loader reads. It holds the images."""
    jsonl_copies: bool = True
    """`datasets` reads one file type in a folder. Where exports differ, copy the records of the others to jsonl/."""

    @property
    def is_drawn(self) -> bool:
        return bool(self.subset_size or self.subset_tokens or self.max_per_host)

    @property
    def subset_signal(self) -> str | None:
        return self.subset_by and self.subset_by.lstrip("+-")

    @model_validator(mode="after")
    def _check_subset(self) -> "ExportOptions":
        if self.subset_tokens and not self.tokenizer:
            raise ValueError("`subset_tokens` needs `tokenizer`")
        if self.subset_by and not self.is_drawn:
            raise ValueError("`subset_by` needs `subset_size`, `subset_tokens` or `max_per_host`")
        return self
