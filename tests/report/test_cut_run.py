"""The report and `show` on a run with pairs, subsets, tokens and another corpus, and without interleaved exports."""

import json
import re
import shutil
import tarfile

import pytest
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from tests.sample.runs import sample_with_both_recipes
from tests.workflow.running import read_funnel, read_table, run_workflow
from tsuzuri.commands.main import main

pytestmark = pytest.mark.slow
LOOSER = {"name": "looser", "extends": "default", "exports": ["text"], "thresholds": {"short_text": 250}}
CONFIG = {
    "recipes": ["default", LOOSER],
    "exports": ["text", "pairs"],
    "export_options": {"max_per_host": 4, "pairs_max_per_host": 8, "tokenizer": "letters.json"},
    "dedup": {"against": ["theirs.jsonl"]},
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cut")
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex("."), "isolated")
    tokenizer.save(str(folder / "letters.json"))
    texts = read_table(sample_with_both_recipes(tmp_path_factory.getbasetemp()), "text")
    theirs = [row["content"] for row in texts if "/kept/" in row["url"]][:2]
    (folder / "theirs.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in theirs))
    run_workflow(folder, CONFIG)
    return folder


@pytest.fixture
def said(tmp_path, capsys):
    def said_(folder, *flags):
        assert main(["show", "--directory", str(folder), "--output", str(tmp_path / "out.html"), *flags]) == 0
        return capsys.readouterr().out

    return said_


def exported_texts(run):
    texts = []
    for path in (run / "results/default/pairs").glob("*.tar"):
        with tarfile.open(path) as tar:
            texts += [tar.extractfile(each).read().decode() for each in tar if each.name.endswith(".txt")]
    return texts


def test_pairs_are_shown_as_they_are_exported(run, said, open_alone, tmp_path):
    said(run, "--pairs")
    page = open_alone(tmp_path / "out.html")
    assert sorted(page.locator("figcaption").all_text_contents()) == sorted(exported_texts(run)) != []
    assert page.locator("img").evaluate_all("all => all.every(image => image.naturalWidth)")
    page = open_alone(run / "results/default/report.html")
    assert set() < set(page.locator(".pairs figcaption").all_text_contents()) <= set(exported_texts(run))
    assert "has_image" not in page.inner_text("main")


def test_kept_documents_can_be_narrowed_to_an_export(run, said, open_alone, tmp_path):
    said(run, "--kept", "--export", "text")
    page = open_alone(tmp_path / "out.html")
    assert sorted(page.locator(".url").all_inner_texts()) == sorted(row["url"] for row in read_table(run, "text"))
    assert page.locator("img").count() == 0


def test_every_step_of_the_funnel_can_be_shown(run, sample_run, said):
    for folder, units in ((run, None), (sample_run, ["images"])):
        for (unit, step), counts in read_funnel(folder).items():
            if (lost := counts["rejected"] + counts["errors"]) and (not units or unit in units):
                found = int(re.search(r" of the (\d+) ", said(folder, "--rejected-by", f"{unit}/{step}", "-n", "1"))[1])
                # An item may fail an earlier step too, and a document loses many lines.
                assert found >= (1 if unit in ("lines", "characters") else lost), step
    assert f"of the {read_funnel(run)['pairs', 'pair_text']['rejected']} " in said(run, "--rejected-by", "pair_text")


def test_the_lines_that_cleaning_removed_are_marked(run, said, open_alone, tmp_path):
    said(run, "--rejected-by", "recurring_lines")
    removed = open_alone(tmp_path / "out.html").locator('[title="recurring_lines"] del').all_text_contents()
    counted = read_funnel(run)
    assert len(removed) == counted["lines", "recurring_lines"]["rejected"] > 0
    assert sum(map(len, removed)) == counted["characters", "recurring_lines"]["rejected"]


def test_the_threshold_table_says_what_a_rerun_keeps(run, read_rows):
    def kept(recipe):
        return sum(row["in_text"] for row in read_table(run, "verdicts", recipe))

    def promised(recipe, threshold):
        rows = read_rows(run, "thresholds", recipe)
        return next(
            int(r["Kept: text"]) for r in rows if r["Step"] == "short_text" and float(r["Threshold"]) == threshold
        )

    assert promised("default", 350) == kept("default") < promised("default", 250)
    assert promised("looser", 250) == kept("looser") <= promised("default", 250)
    assert promised("looser", 300) == promised("default", 300)
    loosest = next(row for row in read_rows(run, "thresholds") if row["Step"] == "too_short")
    assert int(loosest["Kept: text"]) == kept("default")


def test_the_tables_on_the_dataset_agree_with_its_files(run, read_rows):
    verdicts = read_table(run, "verdicts")
    topics = [row["topic"] for row in verdicts if row["in_text"]]
    assert {row["Topic"]: int(row["Text"]) for row in read_rows(run, "topics")} == {t: topics.count(t) for t in topics}
    assert [row["With a copy there"] for row in read_rows(run, "corpora")] == ["2"]
    removed = {row["Step"]: row for row in read_rows(run, "removed")}
    characters = sum(row["characters"] for row in verdicts if row["rejected_by"][:1] == ["repetition"])
    assert int(removed["repetition"]["Characters"]) == characters > 0
    assert int(removed["repetition"]["Tokens (estimated)"]) == pytest.approx(characters, rel=0.05)
    sets = {row["Recipe"]: row for row in read_rows(run, "training_sets") if row["Export"] == "text"}
    for recipe in ("default", "looser"):
        assert int(sets[recipe]["Characters"]) == sum(len(row["content"]) for row in read_table(run, "text", recipe))


def test_old_verdicts_stand_under_their_own_threshold(run, said, tmp_path):
    folder = shutil.copytree(run, tmp_path / "copy")
    changed = {"name": "default", "extends": "default", "thresholds": {"too_short": 333}}
    run_workflow(folder, CONFIG | {"recipes": [changed, LOOSER]}, "--until", "select")
    assert "the rerun has not finished" in said(folder, "--rejected-by", "too_short")
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "characters &lt; 80" in page and "&lt; 333" not in page
