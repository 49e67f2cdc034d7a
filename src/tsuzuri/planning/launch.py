"""Checks on how Snakemake was started, as opposed to what the config says."""

import os
import shutil
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.planning.plan import Plan

_RECORDS_SETTINGS = {"--touch", "-t", "--forceall", "-F", "--unlock"}


def check_launch(plan: Plan, uses_conda: bool, arguments: list[str]) -> None:
    remembers = any(Path(".snakemake").glob("metadata/*")) or Path(".snakemake/metadata.db").exists()
    if any(Path("work/ledgers/release").glob("*.json")) and not remembers and not _RECORDS_SETTINGS & set(arguments):
        raise TsuzuriError(
            "This folder holds a finished run but not its .snakemake/ folder, so a changed setting would go unnoticed. "
            "Restore that folder, or run once with the config as it was and `--touch --forceall`."
        )
    needs_program = plan.config["images"]["source"] == "img2dataset" and "source_stamp" in plan.images
    if needs_program and not uses_conda and not shutil.which(os.environ.get("TSUZURI_IMG2DATASET") or "img2dataset"):
        raise TsuzuriError("`images.source: img2dataset` needs `--sdm conda`, or the program img2dataset on PATH.")
