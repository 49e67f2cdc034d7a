"""The tables of the lines that cleaning removes. Lines are named by `text.editing.line_hash`."""

from typing import TypedDict

import pyarrow as pa

from tsuzuri.storage.schemas.columns import FLAG, HASH, HASHES, PLACE, TEXT
from tsuzuri.storage.tables import TableFormat


class PageLines(TypedDict, total=False):
    junk: list[int]
    site: int
    address: int
    text: int
    declares_listing: bool
    line_hashes: list[int]
    """Each line once, and the junk last."""
    line_lengths: list[int]
    """The characters of all occurrences of each. Junk has 0, so it counts only as a use of its line."""
    error: str


PAGE_LINES: TableFormat[PageLines] = TableFormat(
    "page-lines",
    1,
    [
        ("junk", HASHES),
        *((name, HASH) for name in ("site", "address", "text")),
        ("declares_listing", FLAG),
        ("line_hashes", HASHES),
        ("line_lengths", pa.list_(pa.int32())),
        ("error", TEXT),
    ],
    5000,
)
"""A row for each row of the documents. It has only `junk` where no recurring lines are counted."""

RECURRING_LINES = TableFormat("recurring-lines", 1, [*PLACE, ("line_hashes", HASHES)], 20_000)
"""A row for each document that has some, in the order of the shards."""
COUNTED_KEY = "tsuzuri.counted"
"""In its footer: a fingerprint of the shards that were counted."""
