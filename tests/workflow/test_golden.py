"""Each stage's output on the sample, pinned to its revision number.

Users' finished work is redone only when a stage's settings change, so code that changes a stage's output must raise its
`revision`. Then run this test with TSUZURI_UPDATE_GOLDEN=1. A stage is compared whenever its settings and the output of
the stages before it are as they were.
"""

import gzip
import json
import os
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests.workflow.running import PROJECT
from tsuzuri.planning.plan import Plan
from tsuzuri.planning.stage import all_stages
from tsuzuri.progress.state import RunState
from tsuzuri.running.wiring import Wiring
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.ledgers import read_record

GOLDEN = Path(__file__).with_name("golden.json")
# These depend on the machine's zlib and JPEG encoder, or on the last bits of its floating point.
MACHINE_DEPENDENT = {"warc_offset", "warc_length", "sha256", "length", "picture", "open_nsfw", "blankness"}
MACHINE_DEPENDENT |= {"stamp", "files"}


def portable(value):
    if isinstance(value, dict):
        return {key: portable(each) for key, each in value.items() if key not in MACHINE_DEPENDENT}
    if isinstance(value, list):
        return [portable(each) for each in value]
    return f"{value:.3g}" if isinstance(value, float) else value.hex() if isinstance(value, bytes) else value


def content(path):
    if path.suffix == ".parquet":
        rows = [json.dumps(portable(row), sort_keys=True) for row in pq.read_table(path).to_pylist()]
        return sorted(rows) if path.parent.name in ("fetched", "inspected") else rows  # Those are ordered by checksum.
    return gzip.decompress(path.read_bytes()).decode()


def observed(folder):
    """For each stage: its revision, and fingerprints of what its jobs were given and of what they wrote."""
    wiring, found = Wiring(Plan.load(folder)), {}
    sample = sorted(path for path in (PROJECT / "src/tsuzuri/sample").rglob("*.*") if path.suffix != ".pyc")
    ledgers = wiring.ledgers_by_stage(wiring.recipes)
    for name in RunState.load(folder).stages:
        if name not in ledgers or name == "release":
            continue
        records = [read_record(folder / path) for path in ledgers[name]]
        given = [before["output"] for before in found.values()]
        given += [portable(wiring.tracked_settings(name, record.wildcards)) for record in records]
        given += [path.read_text(encoding="utf-8") for path in sample if name in ("harvest", "fetch")]
        outputs = {path: content(folder / path) for record in records for path in record.outputs}
        assert outputs, name
        found[name] = {
            "revision": all_stages()[name].revision,
            "given": fingerprint(given),
            "output": fingerprint(outputs),
        }
    return found


@pytest.mark.slow
def test_a_stage_whose_output_changes_has_a_new_revision(all_recipes_run):
    golden, now = json.loads(GOLDEN.read_text()), observed(all_recipes_run)
    for name in now.keys() & golden.keys():
        if now[name]["given"] == golden[name].get("given") and now[name]["output"] != golden[name]["output"]:
            assert now[name]["revision"] > golden[name]["revision"], f"`{name}` gives other output: raise its revision"
    if os.environ.get("TSUZURI_UPDATE_GOLDEN"):
        GOLDEN.write_text(json.dumps(now, indent=1) + "\n")
    else:
        assert now == golden, "run this test with TSUZURI_UPDATE_GOLDEN=1"
