"""What no longer follows from the config, the libraries or the stored tables is never passed off as current."""

import json
import os
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.defaults.crawl import crawl, page, text, tsuzuri
from tests.workflow.running import read_momiji, read_table, run_workflow

URL, PHOTO = "https://a.example/first-post", "https://a.example/photo.jpg"
STRICT = {"recipes": [{"name": "mine", "extends": "default", "thresholds": {"too_short": 5000}}]}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    config = crawl(folder, [page(URL, text(0), [PHOTO])], [PHOTO], recipes=[{"name": "mine", "extends": "default"}])
    run_workflow(folder, config)
    assert len(read_momiji(folder, "mine")) == 1
    return folder, config


@pytest.fixture
def run(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / "run"), finished[1]


def rewrite(path, change_table=lambda table: table, change_bytes=lambda data: data):
    """As a disk might: the file keeps its date."""
    stat, table = path.stat(), change_table(pq.read_table(path))
    pq.write_table(table, path, compression="none", write_page_checksum=True, write_statistics=False)
    path.write_bytes(change_bytes(path.read_bytes()))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def test_an_unfinished_folder_without_snakemakes_records_follows_a_changed_config(tmp_path):
    config = crawl(tmp_path, [page(URL, text(0))], recipes=[{"name": "mine", "extends": "default"}])
    run_workflow(tmp_path, config, "--until", "assemble")
    shutil.rmtree(tmp_path / ".snakemake")
    run_workflow(tmp_path, config | STRICT)
    assert read_momiji(tmp_path, "mine") == []


def test_a_criterion_does_not_pass_over_a_signal_that_was_never_computed(run):
    folder, config = run
    (signals,) = (folder / "work/signals").rglob("*.parquet")
    rewrite(signals, change_table=lambda table: table.drop_columns("characters"))
    stopped = run_workflow(folder, config | STRICT, check=False)
    assert stopped.returncode == 1 and "`characters`" in stopped.stdout


@pytest.mark.parametrize(
    ("stage", "tables", "word"), [("index", "candidates", b"first-post"), ("gather", "fetched", b"photo.jpg")]
)
def test_a_join_refuses_a_damaged_table(run, stage, tables, word):
    folder, config = run
    (table,) = (folder / "work" / tables).rglob("*.parquet")
    flags = ("--forcerun", stage, "--until", stage)
    rewrite(table)
    run_workflow(folder, config, *flags)
    rewrite(table, change_bytes=lambda data: data.replace(word, word.upper()))
    refused = run_workflow(folder, config, *flags, check=False)
    assert refused.returncode == 1 and "damaged" in refused.stdout


def with_version_99(folder, library, code=""):
    (metadata := folder / f"site/{library}-99.0.dist-info").mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {library}\nVersion: 99.0\n")
    (folder / "site/sitecustomize.py").write_text(code)
    return os.environ | {"PYTHONPATH": str(folder / "site")}


@pytest.mark.parametrize(
    ("library", "output"), [("fugashi", "results/mine/momiji/"), ("onnxruntime", "work/inspected/")]
)
def test_a_librarys_version_is_tracked_where_it_shapes_the_output(run, tmp_path, library, output):
    assert output in run_workflow(*run, "--list-params-changes", env=with_version_99(tmp_path, library)).stdout


def test_another_pillow_scores_the_pictures_again(run, tmp_path):
    folder, config = run
    run_workflow(folder, config, env=with_version_99(tmp_path, "pillow", "import PIL.Image; PIL.__version__ = '99.0'"))
    record = json.loads((folder / "work/ledgers/inspect/000.json").read_text())
    assert record["job"]["ledger"]["tallies"]["inspection"] == {"scored": 1}


def test_a_run_does_not_read_its_own_output(tmp_path):
    pq.write_table(pa.table({"url": [URL], "content": ["\n".join(text(0))]}), tmp_path / "corpus.parquet")
    for _ in range(2):
        run_workflow(tmp_path, {"input": {"parquet": ["."]}, "recipes": ["abeja"]})
        assert len(read_table(tmp_path, "verdicts", "abeja")) == 1


def test_explain_says_that_a_recipe_is_no_longer_configured(run):
    folder, config = run
    run_workflow(folder, config | {"recipes": ["default"]})
    answer = tsuzuri(folder, "explain", "--recipe", "mine", URL)
    assert "no longer configured" in answer.stdout + answer.stderr
