"""`tsuzuri learn` on a finished run, and its model as a recipe's signal."""

import json

import pytest
import yaml

from tests.workflow.running import read_table, run_workflow
from tsuzuri import Pipeline
from tsuzuri.commands.main import main
from tsuzuri.core.errors import TsuzuriError


def write_labels(path, verdicts):
    rows = (f"{row['url']},{'good' if '/kept/' in row['url'] else 'poor'}\n" for row in verdicts)
    path.write_text("url,label\n" + "".join(rows), encoding="utf-8")
    return str(path)


@pytest.mark.slow
def test_the_printed_lines_make_a_recipe_that_follows_the_labels(sample_run, tmp_path, capsys):
    verdicts = [row for row in read_table(sample_run, "verdicts") if row["topic"] and "/duplicates/" not in row["url"]]
    labels = write_labels(tmp_path / "labels.csv", verdicts)
    backwards = write_labels(tmp_path / "backwards.csv", verdicts[::-1])
    assert main(["learn", backwards, "-d", str(sample_run), "--output", str(tmp_path / "again"), "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    opting_out = sum(any("opted_out" in step for step in row["rejected_by"]) for row in verdicts)
    assert (figures["held_out_by"], figures["not_found"]) == ("host", opting_out) and opting_out
    assert figures["auc"] > 0.7

    assert main(["learn", labels, "--directory", str(sample_run), "--output", str(tmp_path / "taste.npz")]) == 0
    config = yaml.safe_load(capsys.readouterr().out.partition("config.yaml:")[2])
    assert (sample_run / config["signals"]["taste"]).resolve() == tmp_path / "taste.npz"
    assert config["recipes"][0] == "default"
    config["signals"] = {"taste": str(tmp_path / "taste.npz"), "again": str(tmp_path / "again")}
    run_workflow(tmp_path / "run", config | {"exports": ["text"]})
    judged = [row for row in read_table(tmp_path / "run", "verdicts", "mine") if row["topic"]]
    assert all(row["taste"] == row["again"] for row in judged)
    labelled = [row for row in judged if "/duplicates/" not in row["url"]]
    agreeing = [("taste" not in row["rejected_by"]) == ("/kept/" in row["url"]) for row in labelled]
    assert sum(agreeing) >= 0.8 * len(agreeing)


def test_labels_that_follow_nothing_in_the_text_get_a_warning(sample_run, tmp_path, capsys):
    urls = sorted({row["url"] for row in read_table(sample_run, "verdicts") if row["topic"]})
    rows = (f"{url},{('good', 'poor')[number % 2]}\n" for number, url in enumerate(urls))
    (tmp_path / "labels.csv").write_text("url,label\n" + "".join(rows), encoding="utf-8")
    assert main(["learn", str(tmp_path / "labels.csv"), "-d", str(sample_run), "-o", str(tmp_path / "t.npz")]) == 0
    assert "little better than chance" in capsys.readouterr().err


def test_too_few_of_a_kind_are_refused(sample_run, tmp_path, capsys):
    kept = [row for row in read_table(sample_run, "verdicts") if "/kept/" in row["url"]]
    labels = write_labels(tmp_path / "labels.csv", kept)
    assert main(["learn", labels, "-d", str(sample_run), "--output", str(tmp_path / "taste.npz")]) == 1
    assert "0 poor documents" in capsys.readouterr().err
    assert not (tmp_path / "taste.npz").exists()


def test_a_file_that_is_no_model_is_refused_before_a_run(tmp_path):
    (tmp_path / "taste.npz").write_text("url,label")
    with pytest.raises(TsuzuriError, match="cannot be read as a model"):
        Pipeline(config={"signals": {"taste": str(tmp_path / "taste.npz")}})
