"""How a release was made, as its card and its report say it."""

from typing import TypedDict


class NamedModel(TypedDict):
    origin: str
    file: str
    checksum: str


class Provenance(TypedDict):
    is_sample: bool
    config: dict[str, object]
    """To be written out whole. A stage that acts on a setting has it among its own."""
    versions: dict[str, str]
    models: dict[str, NamedModel]
    sources: list[str]
    crawl_sizes: dict[str, int]
