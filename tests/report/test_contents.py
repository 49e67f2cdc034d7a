from collections import Counter
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.archives import article, prose, response, write_warc
from tests.workflow.running import read_funnel, read_table, run_workflow
from tsuzuri.judging.criteria import OPERATORS
from tsuzuri.report.costs import crawl_scale, projection_table
from tsuzuri.report.summary import closing_lines
from tsuzuri.report.totals import Cost, Totals


def page_of(folder):
    return (folder / "results/default/report.html").read_text(encoding="utf-8")


def test_thresholds_agree_with_the_verdicts(sample_run, read_rows):
    signal_of = {row["Step"]: row["Rejects when"].split()[0] for row in read_rows(sample_run, "criteria")}
    verdicts = {"documents": read_table(sample_run, "verdicts"), "images": read_table(sample_run, "image_verdicts")}
    rows = [row for row in read_rows(sample_run, "thresholds") if row["Unit"] in verdicts]
    assert len(rows) > 100
    for row in rows:
        values = [value for each in verdicts[row["Unit"]] if (value := each[signal_of[row["Step"]]]) is not None]
        assert int(row["Pass"]) == sum(not OPERATORS[row["Reject if"]](v, float(row["Threshold"])) for v in values)


def test_fail_and_alone_agree_with_the_verdicts(sample_run, read_rows):
    failures = [row["rejected_by"] for row in read_table(sample_run, "verdicts", "momiji")]
    for row in read_rows(sample_run, "funnel_documents", "momiji"):
        assert int(row["Fail"]) == sum(row["Step"] in failed for failed in failures)
        assert int(row["Alone"]) == failures.count([row["Step"]])


def test_recipes_stand_side_by_side(sample_run, read_rows):
    rows = {row.pop("Count"): row for row in read_rows(sample_run, "recipes")}
    kept = {
        name: str(read_funnel(sample_run, name)["documents", "has_image"]["kept"]) for name in ("default", "momiji")
    }
    assert rows["Kept interleaved documents"] == kept
    assert rows["Documents rejected by near_duplicate"] == {"default": "1", "momiji": ""}


def test_each_stage_has_a_cost_and_profiled_ones_have_phases(sample_run, read_rows):
    costs = {row["Stage"]: row for row in read_rows(sample_run, "cost")}
    assert (costs["harvest"]["Jobs"], costs["harvest"]["Items"]) == ("3", "46")
    assert all(int(row["Peak (MB)"]) > 10 and int(row["Per CPU s"]) > 0 for row in costs.values())
    assert {"harvest", "extract", "measure"} <= {row["Stage"] for row in read_rows(sample_run, "phases")}


def pilot(files, size):
    totals = Totals(files=[{"bytes": size}] * files, stored_bytes=Counter(work=2 * 10**9))
    totals.stages["harvest"] = Cost(cpu=360.0)
    totals.ledger.tally("kept", "text_documents", 1234)
    return totals


def test_a_pilot_is_scaled_to_its_crawl():
    totals = pilot(10, 10**9)
    assert projection_table(totals, crawl_scale(totals, {"CC-MAIN-2024-10": 80_000}, ["CC-MAIN-2024-10"])).rows == [
        ("CPU hours", 0.1, 800),
        ("WARC download (GB)", 10, 80_000),
        ("Working files (GB)", 2, 16_000),
        ("Text documents", 1234, 9_900_000),
    ]


@pytest.mark.parametrize(("size", "factor"), [(10**9, 90_000), (10**8, 900_000), (10**8 - 1, None)])
def test_other_warc_files_are_scaled_by_size_if_there_is_enough(size, factor):
    scale = crawl_scale(pilot(1, size), {}, ["warcs"])
    assert (scale and scale.factor) == factor


def test_a_run_ends_by_saying_what_was_kept(sample_run, monkeypatch):
    monkeypatch.chdir(sample_run)
    assert closing_lines(["default", "not-built"]) == [
        "default: read 44 pages, kept 18 interleaved documents with 26 images and 18 text documents. "
        "2 items ended in an error.",
        f"  Report: {sample_run}/results/default/report.html",
    ]


def test_a_run_without_images_says_nothing_of_them(tmp_path, read_rows):
    write_warc(tmp_path / "a.warc", [response("http://a.example/", article(prose(Random(0))))])
    run_workflow(tmp_path, {"input": {"warcs": ["a.warc"]}, "images": {"source": "none"}, "exports": ["momiji"]})
    headline = {row["Count"]: row["Items"] for row in read_rows(tmp_path, "headline")}
    assert headline["Interleaved documents"] == "1"
    assert not {"Images", "Text documents"} & headline.keys()
    assert "Image funnel" not in page_of(tmp_path)
    assert "toy" not in page_of(tmp_path)


def test_parquet_input_of_which_nothing_is_kept(tmp_path, read_rows):
    pq.write_table(pa.table({"url": ["a", "b", "c"], "content": ["短い。", None, ""]}), tmp_path / "a.parquet")
    run_workflow(tmp_path, {"input": {"parquet": ["a.parquet"]}})
    assert [list(row.values()) for row in read_rows(tmp_path, "funnel_reading")] == [["read", "3", "0", "0", "3"]]
    assert "No document was kept: the step has_text dropped the most (2)." in page_of(tmp_path)
    assert "A whole crawl" not in page_of(tmp_path)
