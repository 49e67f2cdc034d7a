"""The tables of fetched and inspected images, and of their similarity to the text."""

from pathlib import Path

import pyarrow as pa

from tsuzuri.storage.schemas.columns import HASH, IMAGE_REF, NUMBER, TEXT, WHOLE
from tsuzuri.storage.tables import TableFormat

FETCHED = TableFormat("fetched", 1, [("url", TEXT), ("outcome", TEXT), *IMAGE_REF], 20_000)
"""Each wanted URL of one bucket, sorted by checksum. The reference is null unless `outcome` is "ok"."""

INSPECTED = TableFormat(
    "inspected", 1, [("sha256", TEXT), ("error", TEXT), ("picture", TEXT), ("face_boxes", pa.binary())], 20_000
)
"""Each distinct image of one bucket, with a number column for each signal.

`picture` is its perceptual hash. `face_boxes` is null unless it shows faces and the run blurs them.
"""

SIMILARITIES = TableFormat(
    "similarities",
    1,
    [
        ("shard", TEXT),
        ("row", WHOLE),
        ("url", TEXT),
        ("error", TEXT),
        ("sentence_hashes", pa.list_(HASH)),
        ("sentence_cosines", pa.list_(NUMBER)),
    ],
)
"""Each image of a shard that passes the other criteria, with a number column for each signal. Sorted by row."""


def signal_columns(table_format: TableFormat, path: Path) -> list[str]:
    """The signals that a stored table holds, the user's own among them."""
    fixed = dict(table_format.fields)
    with table_format.open(path) as table:
        return [name for name in table.schema_arrow.names if name not in fixed]
