"""The `images` section."""

from typing import Literal

from pydantic import Field, model_validator

from tsuzuri.config.base import Many, Section


class Images(Section):
    source: Literal["download", "manifest", "webdataset", "img2dataset", "none"] = "download"
    """Where the images' bytes come from. With `none`, documents are exported without images."""
    path: str | None = None
    """For `manifest`: a CSV, TSV or JSONL file of `url` and `path`. For `webdataset`: a tar file, glob or folder."""
    classifiers: Many[Literal["five_class", "open_nsfw"]] = Field(default=["five_class"], min_length=1)
    """The NSFW models that score every image."""
    exclude: Many[str] = []
    """Image files, globs or folders, such as a benchmark's. Every recipe drops pictures that match one."""
    retry: int = Field(default=0, ge=0)
    """Raise this by one to try again the URLs that failed for a passing reason."""
    host_budget: int = Field(default=500_000, ge=1)
    """URLs fetched from one host, for whole documents. The default takes 14 hours. Raise it to fetch what is left."""
    buckets: int | None = Field(default=None, ge=1, le=256)
    """How many jobs fetch, and how many inspect. Null means one for each 100 WARC files, at most 256."""

    @model_validator(mode="after")
    def _check_path(self) -> "Images":
        if self.source in ("manifest", "webdataset") and not self.path:
            raise ValueError(f"`source: {self.source}` needs `path`")
        if self.path and "source" not in self.model_fields_set:
            raise ValueError("`path` needs `source: manifest` or `source: webdataset`")
        return self
