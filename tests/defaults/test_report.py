"""The report's counts, notices and examples."""

import pytest

from tests.archives import article, response
from tests.defaults.crawl import page, report_table, run_crawl, text
from tests.workflow.running import read_funnel

ENGLISH = "The harbour is quiet in the morning, and the boats come back before noon. "


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Most pages hold only stray kana, some are short, and the good ones lose their pictures."""
    stray = [response(f"https://s{n}.example/", article([ENGLISH * 200, "の"], "Boats")) for n in range(30)]
    short = [page(f"https://a.example/{n}/0312345678?to=taro@b.example", [text(n)[0][:30]]) for n in range(5)]
    good = [page(f"https://g{n}.example/1", text(n), [f"/{n}.jpg"]) for n in range(3)]
    return run_crawl(tmp_path_factory.mktemp("report"), stray + short + good, ["https://a.example/unused.jpg"])


def test_the_threshold_in_use_passes_what_the_funnel_counts(run):
    (row,) = (row for row in report_table(run, "thresholds") if row["Step"] == "language" and row["In use"])
    assert int(row["Pass"]) == read_funnel(run)["documents", "language"]["kept"] == 8


def test_an_empty_export_blames_the_step_at_which_it_ran_out(run):
    assert "the step has_image rejected all 3" in (run / "results/default/report.html").read_text(encoding="utf-8")


def test_the_top_says_that_the_manifest_lacked_the_images(run):
    top = (run / "results/default/report.html").read_text(encoding="utf-8").partition('id="funnel"')[0]
    assert "The manifest or WebDataset does not have this URL." in top and "refuse" not in top


@pytest.mark.parametrize("contact", ["0312345678", "taro@b.example"])
def test_contacts_in_an_examples_url_are_masked(run, contact):
    report = (run / "results/default/report.html").read_text(encoding="utf-8")
    assert "https://a.example/" in report and contact not in report
