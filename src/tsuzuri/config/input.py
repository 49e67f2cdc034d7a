"""The `input` section."""

import re
from typing import Annotated

from pydantic import Field, StringConstraints, model_validator

from tsuzuri.config.base import Many, Section

Crawl = Annotated[str, StringConstraints(pattern=r"^(CC-MAIN-\d{4}(-\d{2,4})?|CC-NEWS[-/]\d{4}[-/]\d{2})$")]
_WET = re.compile(r"(^|[./])wet(\.paths)?(\.gz)?/?($|\?)")


class ParquetColumns(Section):
    url: str | None = None
    """The column or key of the page's address, in Parquet and JSONL. Null takes `url` if there is one, and '' none."""
    text: str | None = None
    """The column or key of the text. Null takes `content` or else `text`."""


class Input(Section):
    """With no input, the workflow runs its built-in sample."""

    warcs: Many[str] = []
    """WARC or WET files, globs, folders or http(s) URLs."""
    warc_lists: Many[str] = []
    """Files with one such entry a line, or a crawl's warc.paths.gz. Relative entries start at the list's folder."""
    crawls: Many[Crawl] = []
    """Common Crawl crawls, such as CC-MAIN-2024-10, or months of its news, such as CC-NEWS-2024-03."""
    limit: int | None = Field(default=None, ge=1)
    """How many WARC files to draw from each crawl. Raising it keeps the files already drawn. Null takes all."""
    seed: int = 0
    """Chooses which files `limit` draws."""
    base_url: str = Field(default="https://data.commoncrawl.org/", pattern=r"^https?://")
    """Common Crawl or a mirror of it."""
    parquet: Many[str] = []
    """Parquet files, globs or folders of text that is already extracted."""
    jsonl: Many[str] = []
    """The same for JSONL files: plain, gzip or zstd."""
    parquet_columns: ParquetColumns = ParquetColumns()
    shard_size: int | None = Field(default=None, ge=1)
    """WARC files in each new shard. Null means 1 for up to 1,000 files, rising to 100 for a whole crawl."""
    language_hints: bool = True
    """Skip the pages that the crawler's own language guesses call foreign, but for a sample that checks the guesses."""
    salvage: bool = False
    """Release the results in spite of missing, cut or corrupt WARC files, with the loss counted."""

    @property
    def has_warcs(self) -> bool:
        return bool(self.warcs or self.warc_lists or self.crawls)

    @property
    def has_html(self) -> bool:
        """WET files go under `warcs` too, and hold only text."""
        return bool(self.crawls) or not all(map(_WET.search, (*self.warcs, *self.warc_lists)))

    @property
    def is_empty(self) -> bool:
        return not (self.has_warcs or self.parquet or self.jsonl)

    @model_validator(mode="after")
    def _check_choices(self) -> "Input":
        if self.limit is not None and not self.crawls:
            raise ValueError("`limit` applies only to `crawls`, and none is given")
        listed = self.model_fields_set & {"warcs", "warc_lists", "crawls", "parquet", "jsonl"}
        if listed and self.is_empty:
            raise ValueError(f"`{max(listed)}` is empty")
        return self
