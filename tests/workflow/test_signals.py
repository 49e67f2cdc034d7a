"""All the examples of docs/signals.md, in one run on the sample."""

import json
import shutil

import pytest
import yaml

from tests.signals.manual import example_file, examples
from tests.workflow.running import PROJECT, jobs_run, read_funnel, read_table, run_workflow

pytestmark = pytest.mark.slow


def manuals_config():
    sections = [yaml.safe_load(block) for block in examples("yaml")]
    recipes = [recipe for section in sections for recipe in section.get("recipes", [])]
    return {key: value for section in sections for key, value in section.items()} | {"recipes": recipes}


@pytest.fixture(scope="module")
def leaked(sample_run):
    """A kept page's URL, and 30 characters of it."""
    row = max(read_table(sample_run, "text"), key=lambda row: len(row["content"]))
    return row["url"], max(row["content"].split(), key=len)[5:35]


@pytest.fixture(scope="module")
def folder(sample_run, leaked, tmp_path_factory):
    folder = shutil.copytree(sample_run, tmp_path_factory.mktemp("signals") / "run")
    (folder / "my_signals.py").write_text(example_file("my_signals.py"), encoding="utf-8")
    (folder / "places.txt").write_text("港\n川\n", encoding="utf-8")
    shutil.copy(PROJECT / "tests/signals/neg-pos.bin", folder / "wiki.bin")
    (folder / "benchmarks").mkdir()
    item = {"id": "q1", "question": " ".join(leaked[1])}
    (folder / "benchmarks/questions.jsonl").write_text(json.dumps(item), encoding="utf-8")
    run_workflow(folder, manuals_config())
    return folder


def test_own_signals_reach_the_verdicts(folder):
    verdicts = {row["url"]: row for row in read_table(folder, "verdicts", "mine")}
    kept = read_table(folder, "text", "mine")
    for row in kept:
        assert verdicts[row["url"]]["places"] == ("港" in row["content"]) + ("川" in row["content"])
    assert {0, 1} <= {verdicts[row["url"]]["places"] for row in kept}
    assert any(row["headings"] for row in verdicts.values())
    brightness = [row["brightness"] for row in read_table(folder, "image_verdicts", "mine") if row["brightness"]]
    assert 0 < min(brightness) < max(brightness) <= 1
    assert {("documents", "too_curious"), ("images", "too_dark")} <= read_funnel(folder, "mine").keys()


def test_quality_rejects_only_where_a_recipe_says_so(folder):
    measured = [row for row in read_table(folder, "verdicts", "educational") if row["quality"] is not None]
    assert {(row["quality"] < 0.5, "quality" in row["rejected_by"]) for row in measured} == {
        (True, True),
        (False, False),
    }
    assert not any("quality" in row["rejected_by"] for row in read_table(folder, "verdicts", "mine"))


def test_a_page_with_a_benchmarks_question_leaves_and_its_verdict_names_the_item(folder, leaked):
    url, question = leaked
    rejected = {
        row["url"]: row for row in read_table(folder, "verdicts", "mine") if "contaminated" in row["rejected_by"]
    }
    assert json.loads(rejected[url]["evidence"])["contaminated"] == "questions.jsonl:1 (id q1)"
    assert read_funnel(folder, "mine")["documents", "contaminated"]["rejected"] == len(rejected) < 5
    assert not any(question in row["content"] for row in read_table(folder, "text", "mine"))


def test_only_the_unnatural_page_fails_perplexity_and_no_costly_signal_is_measured_unasked(sample_run):
    verdicts = read_table(sample_run, "verdicts")
    failed = {row["url"] for row in verdicts if "perplexity" in row["rejected_by"]}
    assert failed == {"https://zakki.example/rejected/unnatural-text"}
    assert not failed & {row["url"] for row in read_table(sample_run, "text")}
    assert not {"top_2gram", "perplexity_geometric", "quality"} & verdicts[0].keys()


def test_what_measures_again(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")

    def due(*criteria):
        config = manuals_config()
        config["recipes"][0]["documents"] += [{"signal": name, "reject_if": ">", "threshold": 0.9} for name in criteria]
        config["recipes"][0]["thresholds"] = {"quality": 0.7, "perplexity": 100}
        return jobs_run(run_workflow(copy, config, "--dry-run")).keys() & {"extract", "measure", "score", "select"}

    assert due("ellipsis_share") == {"select"}
    assert due("top_2gram", "perplexity_arithmetic") == {"measure", "score", "select"}
    (copy / "places.txt").write_text("山\n", encoding="utf-8")
    assert due() == {"measure", "select"}
