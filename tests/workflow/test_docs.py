"""The manual's commands, configs and code, run as it gives them."""

import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.archives import article, prose
from tests.workflow.running import PROJECT, run_workflow
from tsuzuri.commands.main import parse
from tsuzuri.config.reference import generated_files
from tsuzuri.config.settings import Config
from tsuzuri.planning.recipes import flat_recipes, for_run

PAGES = [*sorted(PROJECT.glob("*.md")), *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(language):
    return [
        block for page in PAGES for block in re.findall(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    ]


COMMANDS = sorted({line for block in blocks("sh") for line in block.splitlines()})


@pytest.fixture(scope="module")
def folder(sample_run, tmp_path_factory):
    """A stand-in for a clone in which the sample has run, with the files that the examples name."""
    folder = shutil.copytree(sample_run, tmp_path_factory.mktemp("docs") / "clone")
    for name in ("Snakefile", "rules", "scripts", "envs", "config", "profiles", "reports"):
        (folder / name).symlink_to(PROJECT / name)
    (folder / "page.html").write_text(article(prose(random.Random(0))), encoding="utf-8")
    run_workflow(folder, {"exports": ["momiji", "text", "public"]})
    return folder


def call(folder, command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "HF_HOME": str(folder / "cache"), "HF_HUB_OFFLINE": "1"}
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]


@pytest.mark.parametrize("line", COMMANDS)
def test_commands(line, folder, tmp_path):
    words = shlex.split(line.removeprefix("uv run "), comments=True)
    if words == ["pytest"] or words[:3] == ["python", "-m", "benchmarks.run"]:
        call(PROJECT, [*words, "--help"])
    elif "--allow-network" in words:
        assert parse(words[1:]).allow_network  # It would reach the live web.
    elif "my.yaml" in words:
        # The first config of docs/configuration.md, on a file of the sample.
        own = shutil.copytree(
            folder, tmp_path / "own", symlinks=True, ignore=shutil.ignore_patterns("work", "results", ".*")
        )
        for place in (own, own / "run"):
            (place / "data").mkdir(parents=True)
            shutil.copy(folder / "sample/warcs/sample-0.warc.gz", place / "data")
        config = next(block for block in blocks("yaml") if "data/*.warc.gz" in block)
        (own / "my.yaml").write_text(config + ("" if "--offline" in words else "models: {language: bundled}\n"))
        # test_deployment.py runs Slurm and conda for real.
        if "conda" in words:
            words.remove("--conda-create-envs-only"), words.remove("--sdm"), words.remove("conda")
        is_dry = "--profile" in words or "--sdm" in line
        call(own, [*words, *(["--dry-run"] if is_dry else [])])
        assert is_dry or "prepare" in words or list(own.glob("**/results/default/momiji/*.jsonl.gz"))
    elif words[0] == "snakemake":
        call(shutil.copytree(folder, tmp_path / "copy", symlinks=True), words)
    else:
        call(folder, words)


@pytest.mark.parametrize("block", blocks("yaml"))
def test_configs(block):
    config = Config(**yaml.safe_load(block))
    assert [for_run(recipe, config)["documents"] for recipe in flat_recipes(config)]


@pytest.mark.parametrize("block", blocks("python"))
def test_code(block, folder):
    call(folder, ["python", "-c", block])


def test_generated_files_have_not_drifted():
    for name, content in generated_files().items():
        assert (PROJECT / name).read_text(encoding="utf-8") == content, "run python -m tsuzuri.config.reference"
    assert Config(**yaml.safe_load((PROJECT / "config/config.yaml").read_text(encoding="utf-8"))) == Config()


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings], f"{page.name}: {anchor}"
