"""A page as it was captured. Records are plain dictionaries, as Arrow reads and writes them."""

from typing import TypedDict, cast


class Capture(TypedDict):
    """Where a page came from. Offset and length are None unless the record can be read by a range request."""

    doc_id: str
    url: str
    date: str | None
    warc_filename: str | None
    warc_offset: int | None
    warc_length: int | None


class Page(Capture):
    """A harvested response. It has no `html` if it holds only stray kana, or if `error` says why it was not read."""

    encoding: str | None
    x_robots_tag: str | None
    tdm_reserved: bool
    """The response had the header `tdm-reservation: 1`."""
    truncated: bool
    """The archive holds only the beginning of the body."""
    html: str | None
    error: str | None


class HarvestedFile(TypedDict):
    """A WARC file as its shard's harvest ledger lists it."""

    name: str
    remote: bool
    bytes: int
    xxh128: str
    damage: list[str]
    """The first few faults, or why the file is missing."""
    missing: bool
    table: str | None
    """Where the store holds its pages."""
    too_large: list[int]
    """The rows of that table which a limit lowered since then turns away."""


def capture_of(record: Capture) -> Capture:
    return cast(Capture, {key: record[key] for key in Capture.__annotations__})  # type: ignore[literal-required]
