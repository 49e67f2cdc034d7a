"""Column types, and the columns that several tables share."""

from collections.abc import Iterable

import pyarrow as pa

TEXT, WHOLE, NUMBER, FLAG = pa.string(), pa.int64(), pa.float64(), pa.bool_()

NAMES, HASH, HASHES = pa.list_(TEXT), pa.uint64(), pa.list_(pa.uint64())

PLACE = [("shard", TEXT), ("row", WHOLE)]
"""In a table of the whole run, the document that a row is about."""

CAPTURE = [
    ("doc_id", TEXT),
    ("url", TEXT),
    ("date", TEXT),
    ("warc_filename", TEXT),
    ("warc_offset", WHOLE),
    ("warc_length", WHOLE),
]

IMAGE_REF = [("sha256", TEXT), ("path", TEXT), ("offset", WHOLE), ("length", WHOLE)]


def number_columns(names: Iterable[str]) -> list[tuple[str, pa.DataType]]:
    return [(name, NUMBER) for name in names]
