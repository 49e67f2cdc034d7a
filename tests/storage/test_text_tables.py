import datetime as dt
import gzip
import json
import uuid
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tsuzuri.core.documents import plain_text, text_segment
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job
from tsuzuri.stages import ingest
from tsuzuri.storage import json_lines
from tsuzuri.storage.carried import carried_schema
from tsuzuri.storage.ledgers import JobRecord, write_record
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.tables import RowWriter

ROWS = [
    {"id": 7, "url": "http://a.example/", "title": "題①", "date": "2024-01-02", "text": "猫\n表", "score": 1},
    {"id": "b", "text": "犬です", "score": 0.5},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def ingested(path, content, **columns):
    """The documents. The job's ledger lies beside the input."""
    pq.write_table(pa.table(content), path) if isinstance(content, dict | pa.Table) else path.write_bytes(content)
    settings = {"sources": [{"location": str(path), "name": "in"}], "columns": columns}
    job = Job(settings, outputs={"documents": path.with_suffix(".out")}, runtime={"error_share": 0.2})
    ingest.run(job)
    write_record(path.with_suffix(".ledger"), JobRecord("ingest", {}, job.ledger, {}, {}, job.facts))
    return list(DOCUMENTS.read(path.with_suffix(".out")))


def carried(folder, documents, taken=()):
    columns = carried_schema(sorted(folder.glob("*.ledger")), taken)
    table = pa.table(columns.arrays([document["carried"] for document in documents]), pa.schema(columns.fields))
    pq.write_table(table, folder / "export")
    return table


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


@pytest.fixture(autouse=True)
def run_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "kind", [pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.dictionary(pa.int8(), pa.string())]
)
def test_each_text_becomes_one_segment_as_it_is(tmp_path, kind):
    texts = [" 猫\n\n犬 ", None, "", "鳥"] * 300
    documents = ingested(tmp_path / "in.parquet", {"text": pa.array(texts, kind)})
    assert [document["segments"] for document in documents] == [[text_segment(text)] if text else [] for text in texts]
    last = documents[-1]
    assert last["doc_id"] == str(uuid.uuid5(uuid.NAMESPACE_URL, "in 1199 None"))
    assert (last["url"], last["title"], last["truncated"], last["error"]) == ("", "", False, None)


def test_long_texts_are_stored_in_smaller_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(RowWriter, "MAX_BYTES", 1000)
    assert len(ingested(tmp_path / "in.parquet", {"text": ["猫" * 200] * 8})) == 8
    assert max(map(len, DOCUMENTS.batches(tmp_path / "in.out"))) == 1


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.replace("\n{", "\r\n\r\n\ufeff{").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        f"// 2024\n{LINES}".encode(),
        LINES.encode("cp932"),
        "\n".join(map(json.dumps, ROWS)).encode(),
        ("[\n" + LINES.replace("\n{", ",\n{") + "]").encode(),
        LINES.replace('"text"', '"Text"').replace('"url"', '"URL"').encode(),
        b"".join(map(gzip.compress, LINES.encode().splitlines(keepends=True))),
        b"".join(map(zstd, LINES.encode().splitlines(keepends=True))),
    ],
)
def test_jsonl_is_read_however_it_was_saved(tmp_path, content):
    documents = ingested(tmp_path / "in.jsonl", content)
    assert [[each[key] for key in ("doc_id", "url", "title", "date")] for each in documents] == [
        ["7", "http://a.example/", "題①", "2024-01-02"],
        ["b", "", "", None],
    ]
    assert [plain_text(each["segments"]) for each in documents] == ["猫\n表", "犬です"]
    assert carried(tmp_path, documents).to_pydict() == {"score": [1.0, 0.5]}


def test_parquet_columns_come_out_as_they_went_in(tmp_path):
    moment = dt.datetime(2024, 1, 2, 3, 4, 5, tzinfo=dt.UTC)
    others = pa.table(
        {
            "count": pa.array([2**64 - 1, None], pa.uint64()),
            "score": pa.array([0.1, float("inf")], pa.float32()),
            "seen": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "Asia/Tokyo")),
            "price": [Decimal("1.10"), None],
            "took": [dt.timedelta(seconds=3), None],
            "meta": [{"url": "a.example/1", "days": [moment.date()]}, None],
        }
    )
    own = {"id": [1, 2], "date": [moment, None], "content": ["猫", "犬"]}
    odd = {"bytes": [b"\xff", None], "tags": pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int8()))}
    columns = dict(zip(others.column_names, others.columns, strict=True)) | own | odd
    documents = ingested(tmp_path / "in.parquet", columns)
    assert [documents[0][key] for key in ("doc_id", "url", "date")] == ["1", "a.example/1", "2024-01-02T03:04:05Z"]
    table = carried(tmp_path, documents)
    assert table.drop_columns(list(odd)) == others
    assert table.select(list(odd)).to_pylist()[0] == {"bytes": "/w==", "tags": [{"key": "a", "value": 1}]}


def test_the_files_of_a_run_share_one_set_of_columns(tmp_path):
    first = {"text": "猫", "year": 2024, "late": None, "meta": {"a": 1}, "none": {}, "topic": "x", "input_topic": "y"}
    second = {"text": "犬", "year": "不明", "late": [1], "meta": {"b": "二"}}
    documents = [
        ingested(tmp_path / f"{n}.jsonl", json.dumps(row).encode())[0] for n, row in enumerate([first, second])
    ]
    assert carried(tmp_path, documents, taken=["topic"]).to_pydict() == {
        "year": ["2024", "不明"],
        "late": [None, [1]],
        "meta": [{"a": 1, "b": None}, {"a": None, "b": "二"}],
        "none": ["{}", None],
        "input_input_topic": ["x", None],
        "input_topic": ["y", None],
    }


def test_a_bad_line_is_that_rows_error(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(json_lines, "LONGEST_LINE", 5000)
    bad = {
        b'{"text": "cut': "not_json",
        b"[" * 4000: "not_json",
        b'"text"': "not_an_object",
        b'{"body": "a"}': "no_text_column",
        b'{"text": ["a"], "url": "a.example"}': "text_not_a_string",
        b'{"text": "a", "url": ["a.example"]}': "url_not_a_string",
        b'{"text": "\xff"}': "not_unicode",
        b'{"text": "a", "note": "\\ud83d"}': "not_unicode",
        b'{"text": "' + b"a" * 12_000 + b'"}': "too_large",
    }
    documents = ingested(tmp_path / "in.jsonl", b"\n".join([*bad, LINES.encode(), b'{"text": null, "url": NaN}']))
    assert [each["error"] for each in documents] == [*bad.values(), None, None, None]
    assert [each["segments"] for each in documents[8:10]] == [None, [text_segment("猫\n表")]]
    assert "in.jsonl, row 5 ('a.example'): text_not_a_string" in capsys.readouterr().err


def test_bytes_that_are_no_text_are_that_rows_error(tmp_path):
    spoilt = {name: pa.array([b"a", b"a", b"a"]).view(pa.string()) for name in ("url", "text", "note")}
    spoilt |= {"text": pa.array([b"\xff", b"a", b"a"]).view(pa.string())}
    spoilt |= {"note": pa.array([b"a", b"\xff", b"a"]).view(pa.string())}
    documents = ingested(tmp_path / "in.parquet", spoilt)
    assert [(each["url"], each["error"]) for each in documents] == [("a", "not_unicode")] * 2 + [("a", None)]


@pytest.mark.parametrize(
    ("file", "content", "columns", "message"),
    [
        ("in.parquet", {"body": ["a"], "text": [1]}, {}, r"no column `content` or `text`.*body \(string\)"),
        ("in.parquet", {"text": ["a"]}, {"url": "link"}, r"no column `link`.*parquet_columns\.url"),
        ("in.jsonl", b'{"body": "a"}', {}, r"only body\. Set `input\.parquet_columns\.text`"),
        ("in.jsonl", json.dumps(ROWS, indent=1).encode(), {}, "one a line"),
        ("in.jsonl", gzip.compress(LINES.encode())[:-20], {}, "cannot be read as JSONL"),
        ("in.jsonl", zstd(LINES.encode())[:-20], {}, "cannot be read as JSONL"),
        ("in.jsonl", LINES.encode() + b"?\n" * 11, {}, "11 of 13 documents ended in an error"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, file, content, columns, message):
    with pytest.raises(TsuzuriError, match=message):
        ingested(tmp_path / file, content, **columns)
    assert not (tmp_path / "in.out").exists()
