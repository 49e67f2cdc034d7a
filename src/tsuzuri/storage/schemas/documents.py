"""The table of extracted documents."""

import pyarrow as pa

from tsuzuri.storage.schemas.columns import CAPTURE, FLAG, NAMES, NUMBER, TEXT, WHOLE
from tsuzuri.storage.tables import TableFormat

SEGMENTS = pa.list_(
    pa.struct(
        [
            ("kind", TEXT),
            ("text", TEXT),
            ("url", TEXT),
            ("joiner", TEXT),
            ("role", TEXT),
            ("level", WHOLE),
            ("number", WHOLE),
            ("linked", WHOLE),
            ("pictures", NAMES),
        ]
    )
)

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
        ("tdm_reserved", FLAG),
        ("truncated", FLAG),
        ("markup", pa.map_(TEXT, NUMBER)),
        ("segments", SEGMENTS),
        ("excerpt", TEXT),
        ("error", TEXT),
    ],
)
