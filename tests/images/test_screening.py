"""The quick five-class model saves time, and never changes a verdict."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

from benchmarks.altered_pictures import climb, decoded, pictures_in
from tests.images.inspecting import checksum, fetched, run
from tsuzuri.images import scoring
from tsuzuri.images.classifiers import FiveClass
from tsuzuri.judging.criteria import failed_criteria

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("run_folder")]


def criteria(threshold, signal="hentai_or_porn", reject_if=">="):
    return [{"name": "nsfw", "signal": signal, "reject_if": reject_if, "threshold": threshold}]


@pytest.fixture(scope="module")
def exact(five_class, sites):
    """The exact scores of some real pictures, and of altered ones that score high."""
    classifier, scores = FiveClass(five_class), {}

    def score(data):
        scores[data] = classifier.score(classifier.prepare(decoded(data)))
        return scores[data]["hentai_or_porn"]

    real = sorted(pictures_in(sorted((sites / "images").iterdir())[:40]), key=score)
    for data in real[-4:]:
        climb(data, score, 8, Random(0))
    assert sum(each["hentai_or_porn"] > 0.5 for each in scores.values()) >= 3
    return scores


@pytest.fixture
def inspect(exact, five_class):
    def rows_for(screened, **options):
        rows, tally = run([fetched(exact)], {"five_class": five_class}, screened_criteria=screened, **options)
        return {data: rows[checksum(data)] for data in exact}, tally

    return rows_for


def test_verdicts_are_the_exact_models_whatever_the_thresholds_were_before(exact, inspect):
    first, _ = inspect(criteria(0.5))
    assert sum(row["quick_score"] for row in first.values()) > len(exact) / 3
    for rule in (criteria(0.5), criteria(0.02), criteria(0.9, "neutral", "<"), criteria(0.5)):
        rows, _ = inspect(rule)
        for data, row in rows.items():
            assert failed_criteria(rule, row) == failed_criteria(rule, exact[data])
            if row["quick_score"]:
                assert not failed_criteria(rule, row)
            else:
                assert exact[data].items() <= row.items()
    assert rows == first
    rows, _ = inspect(None)
    assert all((exact[data] | {"quick_score": 0}).items() <= row.items() for data, row in rows.items())
    assert inspect(criteria(0.3))[1] == {"reused": len(exact)}


def test_the_quick_model_stays_well_inside_its_margin_in_a_batch_of_any_size(exact, five_class):
    classifier = FiveClass(five_class)
    session, tensors = scoring.quick_model(classifier), [classifier.prepare(decoded(data)) for data in exact]
    together = scoring.run(session, tensors)
    assert np.array_equal(together[:5], [scoring.run(session, [tensor])[0] for tensor in tensors[:5]])
    for quick, scores in zip(map(classifier.signals, together), exact.values(), strict=True):
        errors = [abs(scoring.log_odds(quick[name]) - scoring.log_odds(scores[name])) for name in scores]
        assert max(errors) < scoring.MARGIN / 2


def test_a_processor_with_faulty_integer_arithmetic_uses_the_exact_model(exact, five_class, monkeypatch):
    monkeypatch.setattr("tsuzuri.images.quantisation.LARGEST_WEIGHT", 200)  # which overflows a byte
    rows, _ = run([fetched(list(exact)[:3])], {"five_class": five_class}, screened_criteria=criteria(0.5))
    assert [row["quick_score"] for row in rows.values()] == [0, 0, 0]
    assert not list(Path("work/store/scores").glob("*/*quick*"))
