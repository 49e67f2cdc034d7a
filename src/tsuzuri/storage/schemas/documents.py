"""The table of extracted documents."""

import pyarrow as pa

from tsuzuri.core.documents import Document, text_segment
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


def with_roles(rows: pa.Table) -> pa.Table:
    """For a table whose `segments` are of the first format, in which every text was a paragraph."""
    defaults = text_segment("")
    segments = [None if old is None else [defaults | each for each in old] for old in rows["segments"].to_pylist()]
    return rows.set_column(rows.schema.get_field_index("segments"), "segments", pa.array(segments, SEGMENTS))


def _with_new_columns(rows: pa.Table) -> pa.Table:
    for name, kind in DOCUMENTS.fields:
        if name not in rows.column_names:
            rows = rows.append_column(name, pa.repeat(pa.scalar(False if kind == FLAG else None, kind), len(rows)))
    return rows


DOCUMENTS: TableFormat[Document] = TableFormat(
    "documents",
    3,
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
        ("carried", TEXT),
        ("passed", TEXT),
    ],
    upgrades={1: with_roles, 2: _with_new_columns},
)
