"""The same bytes from an installed package and from conda environments."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from envs import write as environments
from tests.workflow.running import PROJECT, read_checksums, run_workflow

pytestmark = pytest.mark.slow


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def call(*command, **options):
    result = subprocess.run(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    assert result.returncode == 0, result.stdout[-5000:]
    return result.stdout


def install(source, folder):
    """The `tsuzuri` command of a new environment, with this one's versions of the indirect dependencies."""
    (folder / "pins.txt").write_text("".join(f"{name}{version}\n" for name, version in environments.pins().items()))
    call("uv", "venv", "--python", sys.executable, folder / "my env")
    call("uv", "pip", "install", "--python", folder / "my env", "--constraint", folder / "pins.txt", source, cwd=folder)
    (folder / "empty").mkdir()
    return folder / "my env/bin/tsuzuri"


def without_this_installation():
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call("uv", "build", "--wheel", "--out-dir", folder, PROJECT)
    return install(next(folder.glob("*.whl")), folder), folder / "empty"


@needs("uv")
def test_a_wheel_runs_the_sample_from_an_empty_folder(from_wheel, sample_run):
    tsuzuri, empty = from_wheel
    call(tsuzuri, "init", cwd=empty)
    call(tsuzuri, "run", cwd=empty, env=without_this_installation())
    assert read_checksums(empty) == read_checksums(sample_run)


@needs("uv")
@pytest.mark.skipif(not (PROJECT / ".git").exists(), reason="not in a clone")
def test_an_install_from_a_git_url_runs_the_sample(tmp_path):
    tsuzuri = install(f"git+{PROJECT.as_uri()}", tmp_path)
    said = call(tsuzuri, "run", "--cores", "2", cwd=tmp_path / "empty", env=without_this_installation())
    assert "results/default/report.html" in said[-1000:]
    assert "momiji/sample_0000.jsonl.gz" in read_checksums(tmp_path / "empty")


@pytest.mark.skipif(not find_spec("torch"), reason="the extra `similarity` is not installed")
def test_every_rule_names_an_environment_and_none_has_drifted():
    for name in environments.libraries():
        assert (PROJECT / f"envs/{name}.yaml").read_text() == environments.environment(name), "run envs/write.py"
    rules = "".join(path.read_text() for path in (PROJECT / "rules").glob("*.smk"))
    # The others inherit both from `stage`.
    with_commands = [rule for rule in re.split(r"(?m)^ *(?:use )?rule\b", rules) if "shell:" in rule]
    assert with_commands and all("conda:" in rule for rule in with_commands)
    assert {*environments.libraries(), *re.findall(r"envs/([\w-]+)\.yaml", rules)} == {
        path.stem for path in (PROJECT / "envs").glob("*.yaml")
    }


@needs("conda")
@needs("uv")
def test_conda_environments_give_the_same_bytes_from_a_clone_and_from_the_package(from_wheel, sample_run, tmp_path):
    flags = ("--sdm", "conda", "--conda-prefix", os.environ.get("TSUZURI_CONDA_PREFIX", tmp_path / "environments"))
    said = run_workflow(tmp_path / "clone", None, *flags).stdout
    assert "Activating conda environment" in said
    assert read_checksums(tmp_path / "clone") == read_checksums(sample_run)
    assert "are intact" in run_workflow(tmp_path / "clone", None, "verify", *flags).stdout

    said = call(
        from_wheel[0], "run", "--directory", tmp_path / "package", "-p", *flags, env=without_this_installation()
    )
    assert "Activating conda environment" in said
    assert read_checksums(tmp_path / "package") == read_checksums(sample_run)
