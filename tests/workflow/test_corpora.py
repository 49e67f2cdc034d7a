"""Other people's text through `default`, in one run: JSONL and Parquet, lists, and own signals with built-in names."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.workflow.running import read_funnel, read_table, run_workflow
from tsuzuri import Pipeline

pytestmark = pytest.mark.slow

SIGNALS = """
def questions(text):
    return text.count("？")

def fragile(text):
    return 1 / ("☂" not in text)
"""
BUILT_IN_NAMES = ["topic", "copies", "faces", "spam_score", "educational_value", "characters"]
UNKNOWN_TO_THE_TOY = "鬱蒼、檸檬饗宴。"
FRUIT = "りんごとみかんとぶどうとももが、かごいっぱいに並んでいました。"


@pytest.fixture(scope="module")
def texts(sample_run):
    """Prose that `default` keeps."""
    rows = sorted(read_table(sample_run, "text"), key=lambda row: len(row["content"]))
    return [row["content"] for row in rows if "？" not in row["content"]][-10:]


@pytest.fixture(scope="module")
def folder(texts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    rows = [
        {"id": "kept", "url": "a.example/1", "text": texts[0], "title": "題", "date": "2024-01-02", "year": 2024},
        {"id": "gone", "url": "gone.example/c", "text": texts[1]},
        {"id": "blocked", "url": "//WWW.Blocked.example.:8080/", "text": texts[2]},
        {"id": "asks", "text": texts[3] + "なぜでしょうか？本当でしょうか？"},
        {"id": "rain", "url": "a.example/rain", "text": texts[4] + "☂"},
        {"id": "fruit", "text": FRUIT + texts[5][:500]},
        {"id": "odd", "text": UNKNOWN_TO_THE_TOY},
    ]
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows) + '{"text": "cut'
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    pq.write_table(pa.table({"id": [1, 2], "text": texts[6:8], "perplexity": [0.5, 1.5]}), folder / "b.parquet")
    (folder / "mine.py").write_text(SIGNALS, encoding="utf-8")
    (folder / "terms.csv").write_text('りんご  # 果物\n"みかん",\nぶどう、もも\n', encoding="cp932")
    criterion = {"signal": "spam_score", "reject_if": ">=", "threshold": 2}
    config = {
        "input": {"jsonl": "a.jsonl.gz", "parquet": "b.parquet"},
        "recipes": [{"name": "default", "extends": "default", "documents": [criterion]}],
        "signals": dict.fromkeys(BUILT_IN_NAMES, "mine.py:questions") | {"fragile": "mine.py:fragile"},
        "takedown": ["gone.example"],
        "words": {"add": {"violence": "terms.csv"}, "block_hosts": ["other.example、blocked.example,"]},
    }
    run_workflow(folder, config)
    return folder


@pytest.fixture(scope="module")
def verdicts(folder):
    return {row["doc_id"]: row for row in read_table(folder, "verdicts")}


def test_each_row_ends_where_it_should(folder, verdicts):
    expected = {
        "gone": ["takedown"],
        "blocked": ["blocked_host"],
        "asks": ["spam_score"],
        "rain": ["error:signals.fragile"],
        "fruit": ["words_violence"],
    }
    assert {name: verdicts[name]["rejected_by"][:1] for name in expected} == expected
    assert read_funnel(folder)["documents", "read"] == {"entered": 10, "rejected": 0, "errors": 1, "kept": 9}
    log = "".join(path.read_text(encoding="utf-8") for path in folder.glob("logs/measure/*/*.log"))
    assert all(words in log for words in ("Traceback", "ZeroDivisionError", "a.example/rain"))


def test_the_inputs_columns_reach_the_export(folder):
    rows = {row["id"]: row for row in read_table(folder, "text")}
    assert {"url": "a.example/1", "title": "題", "date": "2024-01-02", "year": 2024}.items() <= rows["kept"].items()
    assert [(rows[name]["input_perplexity"], rows[name]["year"]) for name in "12"] == [(0.5, None), (1.5, None)]
    assert isinstance(rows["kept"]["topic"], str)


def test_own_signals_keep_their_names_beside_the_built_in_ones(folder, verdicts):
    asks = verdicts["asks"]
    assert [asks[name] for name in BUILT_IN_NAMES] == [2] * len(BUILT_IN_NAMES)
    assert asks["builtin_spam_score"] < 1 < 80 < asks["builtin_characters"]
    assert verdicts["kept"]["builtin_copies"] == 1
    tsuzuri = Path(sys.executable).with_name("tsuzuri")
    subprocess.run([tsuzuri, "show", "--rejected-by", "spam_score", "-o", "shown.html"], cwd=folder, check=True)
    assert "本当でしょうか" in (folder / "shown.html").read_text(encoding="utf-8")


def test_the_toy_model_scores_other_text_but_does_not_judge_it(folder, verdicts, texts):
    assert verdicts["odd"]["perplexity_sentences"] > 300
    assert ("texts", "perplexity") not in read_funnel(folder)
    result = Pipeline("abeja", {"models": {"perplexity": "bundled"}}).text(UNKNOWN_TO_THE_TOY)
    assert (result.signals["perplexity_arithmetic"] > 40, result.rejected_by) == (True, [])
