import re
from datetime import UTC, datetime
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.archives import article, prose, response, write_warc
from tests.workflow.running import read_funnel, read_momiji, read_table, run_workflow
from tsuzuri.judging.criteria import OPERATORS
from tsuzuri.planning.plan import Plan
from tsuzuri.progress.ending import closing_lines
from tsuzuri.signals.catalogue import DOCUMENT_PICTURES

pytestmark = pytest.mark.slow


def page_of(folder):
    return (folder / "results/default/report.html").read_text(encoding="utf-8")


def test_thresholds_agree_with_the_verdicts(sample_run, read_rows):
    signal_of = {row["Step"]: row["Rejects when"].split()[0] for row in read_rows(sample_run, "criteria")}
    verdicts = {"documents": read_table(sample_run, "verdicts"), "images": read_table(sample_run, "image_verdicts")}
    rows = [row for row in read_rows(sample_run, "thresholds") if row["Unit"] in verdicts]
    assert len(rows) > 100
    for row in rows:
        signal = signal_of[row["Step"]]
        # A criterion on a document's pictures is not tried where there is none.
        tried = [each for each in verdicts[row["Unit"]] if signal not in DOCUMENT_PICTURES or each["pictures"]]
        values = [value for each in tried if (value := each[signal]) is not None]
        assert int(row["Pass"]) == sum(not OPERATORS[row["Reject if"]](v, float(row["Threshold"])) for v in values)


def test_fail_and_alone_agree_with_the_verdicts(sample_run, read_rows):
    failures = [row["rejected_by"] for row in read_table(sample_run, "verdicts", "momiji")]
    for row in read_rows(sample_run, "funnel_documents", "momiji"):
        assert int(row["Fail"]) == sum(row["Step"] in failed for failed in failures)
        assert int(row["Alone"]) == failures.count([row["Step"]])


def test_recipes_stand_side_by_side(sample_run, read_rows):
    rows = {row.pop("Count"): row for row in read_rows(sample_run, "recipes")}
    kept = {name: str(len(read_momiji(sample_run, name))) for name in ("default", "momiji")}
    assert rows["Kept interleaved documents"] == kept
    assert rows["Documents rejected by near_duplicate"] == {"default": "1", "momiji": ""}
    assert all(any(cell not in ("", "0") for cell in row.values()) for row in rows.values())
    errors = {name: str(read_funnel(sample_run, name)["images", "decode"]["errors"]) for name in kept}
    assert rows["Images with an error at decode"] == errors
    rules = {row.pop("Step or setting"): row for row in read_rows(sample_run, "recipe_rules")}
    assert rules["language (documents)"] == {"default": "body_japanese < 0.5", "momiji": "title_japanese < 0.9"}
    assert rules["extraction.engine"] == {"default": "fast", "momiji": "trafilatura"}
    assert all(row["default"] != row["momiji"] for row in rules.values())


def test_shared_documents_are_those_of_the_verdicts(sample_run, read_rows):
    rows = read_rows(sample_run, "recipe_overlap")
    assert [row["Export"] for row in rows] == ["interleaved", "text"]
    for row in rows:
        a, b = (
            {each["doc_id"] for each in read_table(sample_run, "verdicts", row[side]) if each[f"in_{row['Export']}"]}
            for side in "AB"
        )
        assert [int(row[count]) for count in ("Both", "Only A", "Only B")] == [len(a & b), len(a - b), len(b - a)]
        failed = {each["doc_id"]: each["rejected_by"] for each in read_table(sample_run, "verdicts", row["B"])}
        differences = read_rows(sample_run, "recipe_differences")
        steps = [each for each in differences if (each["Export"], each["Kept by"]) == (row["Export"], row["A"])]
        assert sum(int(each["Documents"]) for each in steps) == len(a - b) > 0
        assert {each["At the step"] for each in steps} <= {step for each in a - b for step in failed[each]}


def test_exported_records_are_those_of_the_files(sample_run, read_rows):
    records = {(row["Format"], row["Split"]): int(row["Records"]) for row in read_rows(sample_run, "exported")}
    assert records == {
        ("momiji", "train"): len(read_momiji(sample_run)),
        ("text", "train"): len(read_table(sample_run, "text")),
    }


def test_the_top_names_the_largest_loss_the_date_and_the_cost(sample_run, read_rows):
    steps = [*read_rows(sample_run, "funnel_documents"), *read_rows(sample_run, "funnel_texts")]
    assert int(read_rows(sample_run, "losses")[0]["Lost"]) == max(int(step["Rejected"]) for step in steps)
    run = {row["Item"]: row["Value"] for row in read_rows(sample_run, "run")}
    assert abs(datetime.now(UTC) - datetime.fromisoformat(run["Made"].replace(" UTC", "Z"))).days == 0
    assert run["Total CPU time"].endswith(f" in {sum(int(row['Jobs']) for row in read_rows(sample_run, 'cost'))} jobs")


def test_a_word_filters_examples_name_the_word(sample_run, read_rows):
    examples = [row for row in read_rows(sample_run, "examples", "momiji") if row["Step"] == "words_adult_ja"]
    assert examples and all(row["Cause"] for row in examples)


def test_lists_say_what_they_removed_and_what_they_missed(awkward_run, read_rows):
    assert [list(row.values()) for row in read_rows(awkward_run, "lists", "own")] == [
        ["block_hosts", "1", "0", "1", "0", "0"],
        ["takedown", "3", "1", "1", "0", "1"],
    ]
    assert read_rows(awkward_run, "unmatched", "own") == [{"List": "takedown", "Entry": "a.example/misspelt"}]


def test_each_stage_has_a_cost_and_profiled_ones_have_phases(sample_run, read_rows):
    costs = {row["Stage"]: row for row in read_rows(sample_run, "cost")}
    assert (costs["harvest"]["Jobs"], costs["harvest"]["Items"]) == (
        "3",
        str(read_funnel(sample_run)["records", "response"]["kept"]),
    )
    assert all(int(row["Peak (MB)"]) > 10 and int(row["Per CPU s"]) > 0 for row in costs.values())
    assert {"harvest", "extract", "measure"} <= {row["Stage"] for row in read_rows(sample_run, "phases")}


def test_a_run_ends_by_saying_what_was_kept(sample_run, monkeypatch, read_rows):
    monkeypatch.chdir(sample_run)
    kept, errors = read_momiji(sample_run), sum(step["errors"] for step in read_funnel(sample_run).values())
    counts = {(row["Reason"], row["Step"]): int(row["Items"]) for row in read_rows(sample_run, "errors")}
    counts_line, report_line, *_ = closing_lines(Plan.load())
    said, _, cause = counts_line.partition(", most often ")
    assert counts[re.match(r"(\w+) at the step (\w+), for ", cause).groups()] == max(counts.values())
    assert [said, report_line] == [
        f"default: read {read_funnel(sample_run)['documents', 'html']['kept']} pages, kept {len(kept)} interleaved "
        f"documents with {sum(len(each['image_info']) for each in kept)} images and "
        f"{len(read_table(sample_run, 'text'))} text documents. {errors} items ended in an error",
        f"  Report: {sample_run}/results/default/report.html",
    ]


def test_a_run_without_images_says_nothing_of_them(tmp_path, read_rows):
    write_warc(tmp_path / "a.warc", [response("http://a.example/", article(prose(Random(0))))])
    tables = tmp_path / "results/default/tables"
    tables.mkdir(parents=True)
    for name in ("mine.csv", "funnel_images.csv"):
        (tables / name).touch()
    config = {"input": {"warcs": ["a.warc"]}, "images": {"source": "none"}, "exports": ["momiji"]}
    config |= {"network": {"contact": "https://lab.example/me"}, "export_options": {"validation_share": 0.001}}
    run_workflow(tmp_path, config)
    assert "The validation split is empty" in page_of(tmp_path)
    assert (tables / "mine.csv").exists() and not (tables / "funnel_images.csv").exists()
    assert "lab.example" not in page_of(tmp_path)
    headline = {row["Count"]: row["Items"] for row in read_rows(tmp_path, "headline")}
    assert headline["Interleaved documents"] == "1"
    assert not {"Images", "Text documents"} & headline.keys()
    assert "Image funnel" not in page_of(tmp_path)
    assert "is a toy" not in page_of(tmp_path)


def test_parquet_input_of_which_nothing_is_kept(tmp_path, read_rows):
    pq.write_table(pa.table({"url": ["a", "b", "c"], "content": ["短い。", None, ""]}), tmp_path / "a.parquet")
    run_workflow(tmp_path, {"input": {"parquet": ["a.parquet"]}})
    assert [list(row.values()) for row in read_rows(tmp_path, "funnel_reading")] == [["read", "3", "0", "0", "3"]]
    assert re.search(r"No document was kept.*: the step \w+ rejected the one document", page_of(tmp_path))
    assert "A whole crawl" not in page_of(tmp_path)
