"""Running the real workflow from tests, and reading what it wrote."""

import csv
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
import yaml

PROJECT = Path(__file__).parents[2]
OFFLINE = PROJECT / "config/offline.yaml"


def workflow_command(folder, config=None, *flags, offline=True):
    """Targets may be the first flags. With `offline`, the small models stand behind `config`."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [OFFLINE] if offline and config else []
    if config:
        files.append(folder / "test-config.yaml")
        files[-1].write_text(yaml.safe_dump(config, allow_unicode=True, sort_keys=False), encoding="utf-8")
    cores = [] if {"--cores", "--profile"} & set(flags) else ["--cores", "2"]
    options = [
        "--snakefile",
        PROJECT / "Snakefile",
        "--directory",
        folder,
        *cores,
        *(["--configfile", *files] if files else []),
    ]
    return [sys.executable, "-m", "snakemake", *map(str, flags), "-p", *map(str, options)]


def run_workflow(folder, config=None, *flags, check=True, offline=True, env=None):
    """The result's `stdout` holds both output streams."""
    command = workflow_command(folder, config, *flags, offline=offline)
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=env, timeout=900)
    assert not check or result.returncode == 0, result.stdout[-6000:]
    return result


def workflow_clone(folder):
    """The workflow's own files, to edit. The package is the installed one unless PYTHONPATH names the clone's src/."""
    for name in ("rules", "scripts", "envs", "config", "profiles", "reports", "src"):
        shutil.copytree(PROJECT / name, folder / name)
    shutil.copy(PROJECT / "Snakefile", folder)
    return folder


def clone_environment(clone):
    return os.environ | {"PYTHONPATH": str(clone / "src")}


def jobs_run(result):
    """How many jobs of each rule ran, or in a dry run would."""
    return Counter(name for name in re.findall(r"^(?:local)?rule (\w+):", result.stdout, re.MULTILINE) if name != "all")


def read_funnel(folder, recipe="default"):
    with (folder / "results" / recipe / "funnel.csv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    counts = ("entered", "rejected", "errors", "kept")
    return {(row["unit"], row["step"]): {name: int(row[name]) for name in counts} for row in rows}


def read_momiji(folder, recipe="default"):
    shards = sorted((folder / "results" / recipe / "momiji").glob("*.jsonl.gz"))
    return [json.loads(line) for shard in shards for line in gzip.decompress(shard.read_bytes()).splitlines()]


def read_table(folder, name, recipe="default"):
    """All rows of `verdicts`, `image_verdicts` or `text`."""
    files = sorted((folder / "results" / recipe / name).rglob("*.parquet"))
    return [row for file in files for row in pq.read_table(file).to_pylist()]


def read_checksums(folder, recipe="default"):
    return (folder / "results" / recipe / "SHA256SUMS").read_text(encoding="utf-8")
