import json

import pytest

from benchmarks.labelled_pages import judged_pages
from benchmarks.page_selection import cross_validated, fit_both
from tests.conftest import folder_from_environment
from tsuzuri.signals.page_kinds import WEIGHTS, probability

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pages(web_sample):
    labelled, sites = map(folder_from_environment, ("TSUZURI_LABELLED_PAGES", "TSUZURI_SITES"))
    return judged_pages(labelled, web_sample, sites)


def test_nine_in_ten_both_ways_on_sites_that_the_models_did_not_see(pages):
    judged = [(page.good, kept) for page, kept in cross_validated(pages) if page.source == "labelled-pages"]
    right = sum(good and kept for good, kept in judged)
    assert right >= 0.9 * sum(good for good, _ in judged)
    assert right >= 0.9 * sum(kept for _, kept in judged)


def test_the_stored_weights_are_those_that_the_command_fits(pages):
    stored, fitted = json.loads(WEIGHTS.read_text(encoding="utf-8")), fit_both(pages)
    for name, model in fitted.items():
        shifts = [abs(probability(model, page.signals) - probability(stored[name], page.signals)) for page in pages]
        assert max(shifts) < 0.1
