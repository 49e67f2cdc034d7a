"""A page as it was captured. Records are plain dictionaries, as Arrow reads and writes them."""

import re
from collections.abc import Iterable
from typing import TypedDict

UNCHECKED = "unchecked_opt_outs"
"""A ledger's tally of the "pages", "texts" and "images" whose opt-outs could not all be read."""

_PRIVATE_HEADER = re.compile("cookie|auth|token|jwt|secret|passw|credential|session|csrf|xsrf|nonce|api-?key")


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
    headers: dict[str, str]
    """The response's, as `header_map` gives them."""
    truncated: bool
    """The archive holds only the beginning of the body."""
    html: str | None
    text: str | None
    """In place of `html`, for a page of a WET file, which the crawler has turned into plain text."""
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


def header_map(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    r"""By lower-case name, with a line for each time that it was sent, and without cookies or credentials.

    >>> header_map([("Vary", "a"), ("Set-Cookie", "id=1"), ("vary", "b"), ("X-CSRF-Token", "c")])
    {'vary': 'a\nb'}
    """
    found: dict[str, str] = {}
    for name, value in headers:
        name = name.strip().lower()
        if not _PRIVATE_HEADER.search(name):
            found[name] = f"{found[name]}\n{value}" if name in found else value
    return found


def record_id(doc_id: str) -> str:
    """A document's id in its input. Where two inputs give theirs the same, the later one has a suffix.

    >>> record_id("5f0e-77_0123456789ab"), record_id("5f0e-77")
    ('5f0e-77', '5f0e-77')
    """
    return re.sub(r"_[0-9a-f]{12}$", "", doc_id)


def capture_of(record: Capture) -> Capture:
    return {
        "doc_id": record["doc_id"],
        "url": record["url"],
        "date": record["date"],
        "warc_filename": record["warc_filename"],
        "warc_offset": record["warc_offset"],
        "warc_length": record["warc_length"],
    }
