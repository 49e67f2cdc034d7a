import random

import pyarrow.parquet as pq
import pytest

from tests.archives import response, write_warc
from tests.workflow.running import read_table, run_workflow
from tsuzuri.judging.passed import still_to_pass


def test_only_a_stricter_criterion_is_applied_again():
    criteria = [{"signal": "a", "reject_if": how, "threshold": value} for how in ("<=", ">") for value in (1, 2, 3)]
    left = still_to_pass(criteria, '{"limits": {"a <=": 2, "b >": 2}}')
    assert list(left) == criteria[2:]


@pytest.mark.slow
def test_default_keeps_its_own_export_as_it_is(sample_run, tmp_path):
    text = max((row["content"] for row in read_table(sample_run, "text")), key=len)
    rng = random.Random(0)
    code = "\n".join(f"value_{rng.randrange(10**6)} = compute({rng.random()}, {rng.random()})" for _ in range(300))
    code = f"<pre><code>{code}</code></pre>"
    paragraphs = "".join(f"<p>{line}</p>" for line in text.split("\n"))
    page = f"<title>記録</title><article><h1>記録</h1>{paragraphs}{code}<p>以上です。</p></article>"
    write_warc(tmp_path / "first/a.warc", [response("https://a.example/1", page)])
    run_workflow(tmp_path / "first", {"input": {"warcs": "a.warc"}, "exports": ["text"]})
    (exported,) = (tmp_path / "first/results/default/text").rglob("*.parquet")
    pq.write_table(pq.read_table(exported).drop_columns("id"), tmp_path / "rewritten.parquet")

    run_workflow(tmp_path / "second", {"input": {"parquet": [str(exported), "../rewritten.parquet"]}})
    (before,), (after,) = (read_table(tmp_path / run, "text") for run in ("first", "second"))
    assert [after[key] for key in ("id", "url", "title", "date", "content")] == [
        before[key] for key in ("id", "url", "title", "date", "content")
    ]
    (rewritten,) = (row for row in read_table(tmp_path / "second", "verdicts") if row["doc_id"] != before["id"])
    assert "fragments" in rewritten["rejected_by"]
