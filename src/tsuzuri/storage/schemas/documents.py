"""The table of extracted documents."""

import pyarrow as pa

from tsuzuri.storage.schemas.columns import CAPTURE, FLAG, NUMBER, TEXT
from tsuzuri.storage.tables import TableFormat

SEGMENTS = pa.list_(pa.struct([("kind", TEXT), ("text", TEXT), ("url", TEXT), ("joiner", TEXT)]))

DOCUMENTS = TableFormat(
    "documents",
    1,
    [
        *CAPTURE,
        ("encoding", TEXT),
        ("title", TEXT),
        ("title_japanese", NUMBER),
        ("body_japanese", NUMBER),
        ("opted_out", FLAG),
        ("segments", SEGMENTS),
        ("error", TEXT),
    ],
)
