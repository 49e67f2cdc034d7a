import pyarrow as pa

from tsuzuri.core.documents import image_segment, text_segment
from tsuzuri.storage.schemas.columns import CAPTURE, FLAG, NUMBER, TEXT
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.tables import TableFormat

FIRST_SEGMENTS = pa.list_(pa.struct([("kind", TEXT), ("text", TEXT), ("url", TEXT), ("joiner", TEXT)]))
FIRST_COLUMNS = [("encoding", TEXT), ("title", TEXT), ("title_japanese", NUMBER), ("body_japanese", NUMBER)]
FIRST = TableFormat(
    "documents", 1, [*CAPTURE, *FIRST_COLUMNS, ("opted_out", FLAG), ("segments", FIRST_SEGMENTS), ("error", TEXT)]
)


def test_documents_of_the_first_format_open(tmp_path):
    segments = [text_segment("猫が"), image_segment("http://a.example/cat.jpg", "猫"), text_segment("いる。", "")]
    with FIRST.write(tmp_path / "old.parquet") as rows:
        rows.add({"doc_id": "a", "segments": segments})
        rows.add({"doc_id": "b", "error": "too_deep"})
    whole, failed = DOCUMENTS.read(tmp_path / "old.parquet")
    assert (whole["segments"], whole["truncated"], whole["markup"]) == (segments, False, None)
    assert (failed["segments"], failed["error"]) == (None, "too_deep")
    assert whole.keys() == dict(DOCUMENTS.fields).keys()
