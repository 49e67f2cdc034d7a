"""Exactly which rules run again after each kind of change."""

import os
import random
import re
import shlex
import shutil

import pytest

from tests.archives import article, prose, response, write_warc
from tests.workflow.running import PROJECT, jobs_run, read_checksums, read_momiji, run_workflow
from tsuzuri.planning.config_files import merged
from tsuzuri.storage.ledgers import read_record

pytestmark = pytest.mark.slow

CONFIG = {
    "input": {"warcs": ["sample/warcs/*.gz"]},
    "recipes": ["default"],
    "images": {"source": "manifest", "path": "sample/images.csv"},
    "models": {"perplexity": "model.arpa"},
    "words": {"exempt": "exempt.txt"},
}
LAST = {"release": 1, "report": 1}
FROM_ASSEMBLE = {"choose": 1, "assemble": 3, "assemble_text": 3, "export": 6, **LAST}
OF_PICTURES = {"choose": 1, "assemble": 3, "export": 3, **LAST}
CORPUS_WIDE = {"index": 1, "fetch": 1, "inspect": 1, "gather": 1}
FROM_SELECT = {"select": 3, **CORPUS_WIDE, **FROM_ASSEMBLE}
ONE_SHARD = {"harvest": 1, "extract": 1, "clean": 1}


def from_count_lines(shards):
    return {"count_lines": 1, "measure": shards, "score": shards, "select": shards, **CORPUS_WIDE}


@pytest.fixture(scope="module")
def finished(sample_run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    shutil.copytree(sample_run / "sample", folder / "sample")
    shutil.copy(PROJECT / "src/tsuzuri/sample/toy.arpa", folder / "model.arpa")
    (folder / "exempt.txt").write_text("バイク\n", encoding="utf-8")
    run_workflow(folder, CONFIG)
    return folder


@pytest.fixture
def run(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "run")


def rerun(folder, changes, *flags):
    jobs = jobs_run(run_workflow(folder, merged(CONFIG, changes), *flags))
    exports = sum(jobs.pop(name) for name in list(jobs) if name.startswith("export"))
    return dict(jobs) | ({"export": exports} if exports else {})


def tally(folder, ledger, name):
    return read_record(folder / "work/ledgers" / ledger).ledger.tallies[name]


def test_touched_inputs_reordered_keys_and_runtime_settings_rerun_nothing(run):
    for file in [*(run / "sample").rglob("*.*"), run / "model.arpa", run / "exempt.txt"]:
        os.utime(file)
    reordered = {
        key: dict(reversed(value.items())) if isinstance(value, dict) else value
        for key, value in reversed(CONFIG.items())
    }
    assert not jobs_run(run_workflow(run, reordered))
    assert (
        rerun(run, {"network": {"contact": "a@b.example"}, "cluster": {"partition": "x"}, "profile": True}, "-n")
        == LAST
    )


def changed_threshold(name, value):
    return {"recipes": [{"name": "default", "extends": "default", "thresholds": {name: value}}]}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (changed_threshold("too_short", 100), FROM_SELECT),
        (changed_threshold("perplexity", 30), FROM_SELECT),
        (changed_threshold("nsfw_open", 0.5), OF_PICTURES),
        (changed_threshold("too_small", 100), {"inspect": 1, "gather": 1, **OF_PICTURES}),
        ({"exports": ["momiji", "text", "obelics"]}, {"export": 3, **LAST}),
        (
            {"recipes": ["default", {"name": "mine", "extends": "default"}]},
            FROM_SELECT | {"gather": 2, "choose": 2, "assemble": 6, "export": 9, "release": 2, "report": 2},
        ),
    ],
)
def test_a_changed_setting(run, changes, expected):
    assert rerun(run, changes, "--dry-run") == expected


@pytest.mark.parametrize(
    ("file", "expected"),
    [("model.arpa", {"score": 3, **FROM_SELECT}), ("exempt.txt", {"measure": 3, **FROM_SELECT})],
)
def test_a_changed_model_or_word_list(run, file, expected):
    with (run / file).open("a") as stream:
        stream.write("\nmore\n")
    assert rerun(run, {}, "--dry-run") == expected


def test_a_warc_that_changed_but_kept_its_size(run):
    warc = run / "sample/warcs/sample-1.warc.gz"
    data = bytearray(warc.read_bytes())
    data[4] ^= 1  # The first member's time stamp.
    warc.write_bytes(data)
    assert rerun(run, {}, "--dry-run") == ONE_SHARD | from_count_lines(3) | FROM_ASSEMBLE


def test_an_added_warc_is_the_only_one_read_and_no_image_is_scored_again(run):
    image = read_momiji(run)[0]["image_info"][-1]["url"]
    page = article([*prose(random.Random(0)), f'<img src="{image}">', *prose(random.Random(1))])
    write_warc(run / "sample/warcs/a-first-by-name.warc.gz", [response("http://new.example/", page)])
    assert rerun(run, {}) == ONE_SHARD | from_count_lines(4) | {
        "choose": 1,
        "assemble": 4,
        "assemble_text": 4,
        "export": 8,
        **LAST,
    }
    assert "scored" not in tally(run, "inspect/000.json", "inspection")
    assert read_momiji(run)[-1]["url"] == "http://new.example/"


def test_a_removed_warc_and_export_leave_nothing_stale_and_come_back_without_a_harvest(run, finished):
    (run / "results/default/text/notes.txt").write_text("mine")
    kept = ["sample/warcs/sample-0.warc.gz", "sample/warcs/sample-2.warc.gz"]
    jobs = rerun(run, {"input": {"warcs": kept}, "exports": ["momiji"]})
    assert not {"harvest", "extract", "clean"} & set(jobs)
    release = run / "results/default"
    files = {
        str(path.relative_to(release))
        for path in release.glob("*/**/*.*")
        if path.parent.name not in ("figures", "tables")
    }
    shards = ("warcs_0000", "warcs_0002")
    of_a_shard = ["momiji/{}.jsonl.gz", "fingerprints/{}.withdrawn.parquet"]
    of_a_shard += ["verdicts/{}.parquet", "image_verdicts/{}.parquet", "fingerprints/{}.parquet"]
    assert files == {"text/notes.txt"} | {name.format(shard) for name in of_a_shard for shard in shards}
    assert not {"harvest", "extract", "clean"} & set(rerun(run, {}))
    assert read_checksums(run) == read_checksums(finished)


def test_verify_finds_damage_and_its_advice_repairs_it(run, finished):
    assert "are intact" in run_workflow(run, CONFIG, "verify").stdout
    (damaged,) = run.glob("work/signals/*/warcs_0001.parquet")
    damaged.write_bytes(damaged.read_bytes()[::-1])
    (run / "work/final/default/warcs_0002.parquet").unlink()
    result = run_workflow(run, CONFIG, "verify", check=False)
    assert result.returncode == 1
    assert set(re.findall(r"^  (damaged|missing): (.*)", result.stdout, re.MULTILINE)) == {
        ("damaged", str(damaged.relative_to(run))),
        ("missing", "work/final/default/warcs_0002.parquet"),
    }
    advice = shlex.split(re.search(r"^  (--forcerun .*)", result.stdout, re.MULTILINE)[1])
    assert rerun(run, {}, *advice) == {"measure": 1, "select": 1, **CORPUS_WIDE, **FROM_ASSEMBLE}
    assert "are intact" in run_workflow(run, CONFIG, "verify").stdout
    assert read_checksums(run) == read_checksums(finished)


def test_a_takedown_must_reach_the_results_of_earlier_recipes(run):
    changes = {"recipes": ["abeja"], "takedown": ["kurashi.example"]}
    refused = run_workflow(run, merged(CONFIG, changes), "--dry-run", check=False)
    assert "results/default was made without this `takedown` list" in refused.stdout
    assert rerun(run, changes | {"recipes": ["default"]}, "--dry-run") == FROM_SELECT


def test_a_folder_that_lost_snakemakes_records_knows_from_its_ledgers_what_to_run(run):
    shutil.rmtree(run / ".snakemake")
    assert rerun(run, {}, "--dry-run") == {}
    assert rerun(run, {"input": {"warcs": ["sample/warcs/sample-0.warc.gz"]}}, "--dry-run")["index"] == 1
    (run / "work/ledgers/release/default.json").unlink()  # As if it had not finished.
    rerun(run, changed_threshold("too_short", 10**6))
    assert read_momiji(run) == []
