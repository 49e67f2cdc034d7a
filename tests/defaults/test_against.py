"""Crawl after crawl, each a run of its own, beside corpora that are already there."""

import gzip
import json
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.defaults.crawl import crawl, page, run_crawl, text
from tests.workflow.running import jobs_run, read_checksums, read_funnel, read_table, run_workflow

pytestmark = pytest.mark.slow


def pages(month, numbers):
    """Every third article moves to a new address each month and gains a sentence, and one address has a new text."""
    for number in numbers:
        moved = number % 3 == 0
        paragraphs = text(number) + [f"この話には{month}月に少しだけ手を入れました。"] * moved
        yield page(f"https://{number}.example/{month * moved}", paragraphs, date=f"2024-0{month}-01T00:00:00Z")
    yield page("https://news.example/", text(f"news {month}"), date=f"2024-0{month}-01T00:00:00Z")


def run(folder, records, against=()):
    config = crawl(folder, records, exports=["text"], dedup={"against": list(map(str, against))})
    run_workflow(folder, config)
    return config


def openings(folder):
    return [row["content"][:100] for row in read_table(folder, "text")]


def test_three_crawls_as_three_runs(tmp_path):
    crawls = {1: range(0, 12), 2: range(6, 18), 3: range(0, 24, 2)}
    first, second, third = (tmp_path / f"month{month}" for month in crawls)
    run(first, pages(1, crawls[1]))
    before = read_checksums(first), {path: path.stat().st_mtime_ns for path in first.rglob("*")}
    run(second, pages(2, crawls[2]), ["../month1/results/default"])
    # A colleague sends the fingerprints alone.
    sent = shutil.copytree(second / "results/default/fingerprints", tmp_path / "colleague")
    run(third, pages(3, crawls[3]), [first / "results/default", sent])
    run(tmp_path / "all", [each for month, numbers in crawls.items() for each in pages(month, numbers)])

    assert (read_checksums(first), {path: path.stat().st_mtime_ns for path in first.rglob("*")}) == before
    published = [opening for folder in (first, second, third) for opening in openings(folder)]
    assert len(published) == len(set(published)) == 21 + 3
    assert set(openings(tmp_path / "all")) <= set(published)
    steps = ("against:month1/default", "against:colleague")
    assert [read_funnel(third)["documents", step]["rejected"] for step in steps] == [6, 3]
    assert "against:colleague" in (third / "results/default/report.html").read_text(encoding="utf-8")
    assert {kind for file in sent.iterdir() for kind in pq.read_schema(file).types} == {pa.uint64(), pa.binary()}


def test_other_peoples_corpora_are_fingerprinted_once(tmp_path):
    theirs = ["\n".join(text(number)) for number in range(4)]
    pq.write_table(pa.table({"text": [theirs[0], theirs[1] + "\nトップへ戻る", None]}), tmp_path / "web.parquet")
    (tmp_path / "books").mkdir()
    lines = "".join(json.dumps({"text": each}) + "\n" for each in theirs[1:3])
    (tmp_path / "books/a.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    ours = [page(f"https://{number}.example/", text(number)) for number in range(4)]
    config = run(tmp_path / "run", ours, ["../web.parquet", "../books"])
    assert [row["rejected_by"] for row in read_table(tmp_path / "run", "verdicts")] == [
        ["against:web"],
        ["against:web", "against:books"],
        ["against:books"],
        [],
    ]
    config["recipes"] = [{"name": "default", "extends": "default", "thresholds": {"too_short": 90}}]
    again = jobs_run(run_workflow(tmp_path / "run", config, "--dry-run"))
    assert "index" in again and "fingerprint" not in again


def test_a_subset_is_known_by_what_it_holds_in_any_export(tmp_path):
    """One page has too little text to stand alone, and is only in `vila`."""
    picture = "https://short.example/a.jpg"
    ours = [page("https://long.example/", text(0)), page("https://short.example/", text(1)[:2], [picture])]
    settings = {"exports": ["text", "vila"], "export_options": {"subset_size": 5}}
    run_crawl(tmp_path / "first", ours, [picture], **settings)
    assert [row["in_text"] for row in read_table(tmp_path / "first", "verdicts")] == [True, False]
    run_crawl(tmp_path / "next", ours, [picture], dedup={"against": ["../first/results/default"]})
    assert all("against:first/default" in row["rejected_by"] for row in read_table(tmp_path / "next", "verdicts"))


@pytest.mark.parametrize("options", [{}, {"subset_size": 5}])
def test_a_later_crawl_exports_no_copy_of_a_page_that_was_taken_down_or_opts_out(tmp_path, options):
    earlier = [
        page("https://gone.example/", text(0)),
        page("https://unwilling.example/", text(1), header="X-Robots-Tag: noai"),
        page("https://kept.example/", text(2)),
    ]
    run_crawl(tmp_path / "first", earlier, exports=["text"], export_options=options, takedown=["gone.example"])
    mirrors = [page(f"https://mirror{number}.example/", text(number)) for number in range(4)]
    run(tmp_path / "next", mirrors, ["../first/results/default"])
    assert [row["url"] for row in read_table(tmp_path / "next", "text")] == ["https://mirror3.example/"]
