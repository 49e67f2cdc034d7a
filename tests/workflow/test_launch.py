"""What a start of the workflow reads, writes and shows."""

import base64
import random
import shutil
import subprocess
import sys

import pytest

from tests.archives import article, members, prose, response
from tests.servers import Server, in_turn, reply
from tests.workflow.running import PROJECT, clone_environment, jobs_run, read_momiji, run_workflow, workflow_clone


def contents(folder):
    files = (path for path in folder.rglob("*") if ".snakemake" not in path.parts)
    return {path: path.is_file() and path.stat().st_mtime_ns for path in files}


def test_a_dry_run_leaves_the_folder_as_it_was(tmp_path, sample_copy):
    assert jobs_run(run_workflow(tmp_path / "new", None, "--dry-run"))["harvest"] == 3
    assert contents(tmp_path / "new") == {}
    (sample_copy / "sample/warcs/sample-0.warc.gz").touch()
    before = contents(sample_copy)
    assert jobs_run(run_workflow(sample_copy, None, "--dry-run", "--config", "recipes=[momiji]"))["extract"] == 3
    assert contents(sample_copy) == before


def test_the_clones_config_is_the_base_that_files_and_flags_override(tmp_path):
    clone = workflow_clone(tmp_path)
    with (clone / "config/config.yaml").open("ab") as config:
        config.write("recipes: [momiji]  # 論文用\nexports: [vila]\n".encode("cp932"))
    (clone / "my.yaml").write_text("exports: [obelics]\n")

    def planned(*flags):
        command = [sys.executable, "-m", "snakemake", "--dry-run", *flags]
        return subprocess.run(
            command, cwd=clone, env=clone_environment(clone), capture_output=True, text=True, check=True
        ).stdout

    assert "results/momiji/vila/" in planned()
    assert "results/momiji/obelics/" in planned("--configfile", "my.yaml")
    assert "results/abeja/obelics/" in planned("--configfile", "my.yaml", "--config", "recipes=[abeja]")


@pytest.mark.slow
def test_a_urls_secrets_reach_its_server_and_nothing_else(tmp_path):
    warc = members([response("http://a.example/", article(prose(random.Random(0))))])
    with Server({"/a.warc.gz?signature=tok123": in_turn(reply(404), warc)}) as server:
        url = server.url("/a.warc.gz?signature=tok123").replace("//", "//me:hunter2@")
        config = {"input": {"warcs": [url]}, "images": {"source": "none"}, "network": {"allow": True}}
        failed = run_workflow(tmp_path, config, check=False)
        said = failed.stdout + run_workflow(tmp_path, config).stdout
        said += run_workflow(tmp_path, config, "--report", tmp_path / "snakemake.zip").stdout
    assert failed.returncode == 1 and len(read_momiji(tmp_path)) == 1
    assert server.log[-1].headers["Authorization"] == "Basic " + base64.b64encode(b"me:hunter2").decode()
    shutil.unpack_archive(tmp_path / "snakemake.zip", tmp_path / "unpacked")
    files = [path for path in tmp_path.rglob("*") if path.is_file() and path.name != "test-config.yaml"]
    for secret in ("hunter2", "tok123"):
        assert secret not in said
        assert [path for path in files if secret.encode() in path.read_bytes()] == []


def test_tsuzuri_run_reads_a_config_from_japanese_notepad(tmp_path):
    (tmp_path / "config.yaml").write_bytes("recipes: [{name: 私の, extends: momiji}]\r\n".encode("utf-16"))
    command = [sys.executable, "-c", "from tsuzuri.commands.main import main; main()", "run", "--dry-run"]
    assert "results/私の/" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout


def test_the_stages_and_formats_are_declared_without_a_heavy_import():
    script = (
        "import sys; from tsuzuri.planning.stage import all_stages; all_stages(); import tsuzuri.exports.export as e"
    )
    command = [sys.executable, "-c", f"{script}; e.all_exports(); print(*sys.modules)"]
    loaded = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, check=True).stdout.split()
    assert not {"pydantic", "pyarrow", "numpy", "duckdb", "aiohttp", "lxml", "PIL", "torch"} & set(loaded)
