"""Tables as 0.1.0 wrote them."""

import pyarrow as pa

from tsuzuri.core.documents import text_segment
from tsuzuri.explaining.finished_runs import look_up
from tsuzuri.storage.schemas.columns import CAPTURE, FLAG, HASH, IMAGE_REF, NAMES, NUMBER, TEXT, WHOLE
from tsuzuri.storage.schemas.verdicts import FINAL, IMAGE_VERDICTS
from tsuzuri.storage.tables import TableFormat

FLAGS = [("in_interleaved", FLAG), ("in_text", FLAG)]
URL = "http://a.example/"


def test_final_documents_open_with_the_new_columns(tmp_path):
    fields = [
        *CAPTURE,
        ("segments", pa.list_(pa.struct([("kind", TEXT), ("text", TEXT), ("url", TEXT), ("joiner", TEXT)]))),
        ("sentences", pa.list_(NAMES)),
        ("images", pa.list_(pa.struct([*IMAGE_REF, ("url", TEXT), ("width", WHOLE), ("height", WHOLE)]))),
        ("removed_lines", pa.list_(HASH)),
        ("perplexity", NUMBER),
        *FLAGS,
    ]
    with TableFormat("final-documents", 1, fields).write(tmp_path / "final") as table:
        table.add({"url": URL, "segments": [{"kind": "text", "text": "猫"}], "images": [{"width": 3}], "in_text": True})
    (final,) = FINAL.read(tmp_path / "final")
    assert (final["url"], final["segments"], final["title"], final["signals"]) == (URL, [text_segment("猫")], "", {})
    assert [(image["width"], image["caption"], image["signals"]) for image in final["images"]] == [(3, None, {})]


def test_verdicts_without_evidence_are_explained(tmp_path):
    fields = [*CAPTURE, ("rejected_by", NAMES), *FLAGS, ("duplicate_of", TEXT), ("duplicate_of_url", TEXT)]
    with (
        TableFormat("verdicts", 1, [*fields, ("characters", NUMBER)]).write(tmp_path / "r/verdicts/s.parquet") as table,
        IMAGE_VERDICTS.write(tmp_path / "r/image_verdicts/s.parquet"),
    ):
        table.add({"doc_id": "1", "url": URL, "rejected_by": ["too_short"], "characters": 3})
    (verdict,) = look_up(tmp_path, "r", URL)
    assert (verdict["rejected_by"], verdict["signals"], verdict["evidence"]) == (["too_short"], {"characters": 3}, {})
