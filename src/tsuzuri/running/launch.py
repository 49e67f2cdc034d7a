"""The plan for this start of Snakemake: made anew by the main process, and loaded by a job on a cluster's node."""

import json
import os
import shutil
import time
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from tsuzuri.config.input import Input
from tsuzuri.config.validation import validate
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.secrets import lend_secrets
from tsuzuri.net.failures import BLOCK_NOTICE
from tsuzuri.planning.config_files import FILES_VARIABLE, Written, merged, read_over_base
from tsuzuri.planning.plan import FIRST_PLAN, Plan
from tsuzuri.planning.planner import make_plan
from tsuzuri.planning.sources import urls_in
from tsuzuri.storage import first_harvests, written
from tsuzuri.storage.atomic import write_text
from tsuzuri.storage.locks import lock_run

STARTED = ".snakemake/tsuzuri-started"
"""Written anew at each start, so that a job which takes it for an input runs."""


def plan_run(config_files: Iterable[Path], overrides: Written, *, uses_conda: bool, dry: bool) -> Plan:
    files = [*json.loads(os.environ.get(FILES_VARIABLE, "[]")), *map(str, config_files)]
    # In Snakemake's own merge, a section whose keys are all commented out erases that of an earlier file.
    plan = make_plan(merged(read_over_base(map(Path, files)), overrides), dry=dry)
    plan.config_files = files
    needs_program = plan.config.images.source == "img2dataset" and plan.with_images
    if needs_program and not uses_conda and not shutil.which(os.environ.get("TSUZURI_IMG2DATASET") or "img2dataset"):
        raise TsuzuriError("`images.source: img2dataset` needs `--sdm conda`, or the program img2dataset on PATH.")
    if "similarity" in plan.models and not uses_conda and not all(map(find_spec, ("torch", "transformers"))):
        raise TsuzuriError("`models.similarity` needs `--sdm conda`, or the extra: `uv sync --extra similarity`.")
    write_text(Path(STARTED), str(time.time_ns()))
    return plan


def plan_on_node(overrides: Written) -> Plan:
    """The run as it was planned, with the secrets that only the config has."""
    plan = Plan.load()
    if any(shard.is_remote for shard in plan.shards.values()):
        written = merged(read_over_base(map(Path, plan.config_files)), overrides)
        lend_secrets(urls_in(validate(Input, written.get("input"), "config")))
    return plan


def claim_folder(plan: Plan) -> None:
    lock_run()
    if FIRST_PLAN.exists():
        first_harvests.keep_records(Plan.load().config.limits.page_bytes)
    written.adopt_unrecorded()
    plan.save()
    BLOCK_NOTICE.unlink(missing_ok=True)
