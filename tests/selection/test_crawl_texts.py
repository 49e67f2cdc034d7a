"""The content model and its labels against the real crawl texts."""

import pytest

from benchmarks.content_examples import LABELS, text_hash
from benchmarks.labelled_pages import read_lines
from tests.conftest import folder_from_environment
from tsuzuri import Pipeline
from tsuzuri.signals.content import FAULTS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder():
    return folder_from_environment("TSUZURI_CRAWL_TEXTS")


def test_each_label_names_a_text(folder):
    texts = {text_hash(row["text"]) for file in folder.glob("*.jsonl") for row in read_lines(file)}
    assert {label["sha256"] for label in read_lines(LABELS / "crawl_texts.jsonl")} <= texts


def test_the_model_rejects_at_most_one_in_a_hundred_edited_texts(folder):
    pipeline = Pipeline()
    criteria = [each for key in ("documents", "without_pictures", "texts") for each in pipeline.recipe.get(key, [])]
    steps = {each["name"] for each in criteria if each["signal"] in FAULTS}
    assert {"spam", "catalogue"} <= steps
    verdicts = pipeline.texts(row["text"] for row in read_lines(folder / "edited.jsonl"))["rejected_by"].to_pylist()
    assert sum(not steps.isdisjoint(each) for each in verdicts) <= len(verdicts) / 100
