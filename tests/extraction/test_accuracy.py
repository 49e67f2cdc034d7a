"""The fast engine on real pages, with networks that have not seen their sites."""

import os
from functools import partial
from pathlib import Path
from statistics import fmean

import pytest

from benchmarks.extraction_accuracy import RUINED, ours, picture_figures, scored
from benchmarks.extraction_labels import URL, labelled_pages, sample_pages
from benchmarks.train_extraction import train, training_pages
from tests.text.test_markdown import letters, read_back
from tsuzuri.core.documents import plain_text
from tsuzuri.extraction.page import parse_page
from tsuzuri.text.markdown import to_markdown

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pages(web_sample):
    if not (folder := os.environ.get("TSUZURI_LABELLED_PAGES")):
        pytest.skip("TSUZURI_LABELLED_PAGES does not name the labelled pages")
    return [*labelled_pages(Path(folder)), *sample_pages(web_sample)]


@pytest.fixture(scope="module")
def unseen(pages):
    networks = train(training_pages(page for page in pages if page.part))
    return scored((page for page in pages if not page.part), partial(ours, "fast", [networks]))


def test_japanese_pages_of_unseen_sites(unseen):
    good = [score for score in unseen if score.page.group == "good"]
    recall, precision = picture_figures(good)
    assert fmean(score.f1 for score in good) > 0.95
    assert sum(score.f1 < RUINED for score in good) <= 1
    assert recall > 0.88 and precision > 0.9


@pytest.mark.parametrize("group", ["sample", "foreign"])
def test_the_text_is_found_as_well_as_by_trafilatura(unseen, group):
    fast = [score for score in unseen if score.page.group == group]
    slow = scored((score.page for score in fast), partial(ours, "trafilatura", None))
    assert len(fast) > 20
    assert fmean(score.f1 for score in slow) > 0.7
    assert fmean(score.f1 for score in fast) >= fmean(score.f1 for score in slow) - 0.01


def test_the_networks_that_ship_fit_the_features_and_markdown_keeps_the_text(pages):
    good = scored((page for page in pages if page.group == "good"), partial(ours, "fast", None))
    assert fmean(score.f1 for score in good) > 0.97
    for page in (page for page in pages if page.group not in ("sample", "foreign")):
        segments = parse_page(page.html, URL, engine="fast", tables=True).segments()
        assert letters(read_back(to_markdown(segments))) == letters(plain_text(segments)), page.file
