import uuid

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tsuzuri.core.documents import text_segment
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.tables import RowWriter
from tsuzuri.storage.text_tables import read_documents


def ingested(folder, urls, texts):
    pq.write_table(pa.table({"u": urls, "t": texts}), folder / "in.parquet")
    with DOCUMENTS.write(folder / "out.parquet") as documents:
        for batch in read_documents(folder / "in.parquet", "in", {"url": "u", "text": "t"}):
            documents.add_batch(batch)
    return list(DOCUMENTS.read(folder / "out.parquet"))


@pytest.mark.parametrize(
    "kind", [pa.string(), pa.large_string(), pa.string_view(), pa.dictionary(pa.int8(), pa.string())]
)
def test_each_text_becomes_one_segment_as_it_is(tmp_path, kind):
    texts = [" 猫\n\n犬 ", None, "", "鳥"] * 300
    documents = ingested(tmp_path, [None] * len(texts), pa.array(texts, kind))
    assert [document["segments"] for document in documents] == [[text_segment(text)] if text else [] for text in texts]
    last = documents[-1]
    assert last["doc_id"] == str(uuid.uuid5(uuid.NAMESPACE_URL, "in 1199 None"))
    assert (last["url"], last["title"], last["truncated"], last["error"]) == ("", "", False, None)


def test_long_texts_are_stored_in_smaller_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(RowWriter, "MAX_BYTES", 1000)
    assert len(ingested(tmp_path, ["a"] * 8, ["猫" * 200] * 8)) == 8
    assert max(map(len, DOCUMENTS.batches(tmp_path / "out.parquet"))) == 1


def test_bytes_that_are_no_text_are_refused(tmp_path):
    with pytest.raises(TsuzuriError, match=r"in\.parquet cannot be read"):
        ingested(tmp_path, ["a"], pa.array([b"\xff"]).view(pa.string()))
