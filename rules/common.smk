# Reads the config and makes the plan. Holds what every rule uses to call its stage.

import json
import os
import re
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from snakemake_interface_executor_plugins.settings import DeploymentMethod

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.locations import PACKAGE
from tsuzuri.planning.config_files import merged, read_config
from tsuzuri.planning.exports import is_drawn
from tsuzuri.planning.launch import check_launch
from tsuzuri.planning.models import DOWNLOADS
from tsuzuri.planning.plan import Plan, make_plan
from tsuzuri.planning.resources import NEEDS, JobSizes
from tsuzuri.planning.rule_settings import rule_settings
from tsuzuri.planning.wiring import FIVE_CLASS_ONNX, PARQUET, Wiring
from tsuzuri.running.runner import describe_failure, recent_failures
from tsuzuri.storage.locks import lock_run

STARTED = time.time()
USES_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method


@contextmanager
def ending_in_one_line():
    try:
        yield
    except (TsuzuriError, OSError) as error:
        sys.exit(f"Error: {describe_failure(error)}")


with ending_in_one_line():
    if workflow.is_main_process:
        # In Snakemake's own merge, a section whose keys are all commented out erases that of an earlier file.
        plan = make_plan(merged(read_config(workflow.config_settings.configfiles), config))
        check_launch(plan, USES_CONDA, sys.argv)
    else:
        # A job on a cluster node reads this file again, and must see the run as it was planned.
        plan = Plan.load()
wiring, job_sizes = Wiring(plan), JobSizes(plan)
workflow.register_resource("archive_connections", plan.config["network"]["archive_connections"])

# In the environment rather than in the command, which Snakemake remembers: moving the installation reruns nothing.
os.environ.update(
    TSUZURI_HOST_PYTHON=sys.executable,
    TSUZURI_PYTHON="python" if USES_CONDA else sys.executable,
    TSUZURI_PACKAGE=str(PACKAGE),
    TSUZURI_SCRIPTS=str(Path(workflow.basedir) / "scripts"),
)


wildcard_constraints:
    recipe="[^/]+",
    shard=r"[^/]+_\d+",
    extraction="[^/]+",
    bucket=r"\d+",


def stage(name, python="$TSUZURI_PYTHON"):
    """The command that runs tsuzuri.stages.<name>. Unlike `script:`, it imports no part of Snakemake."""
    feed = r"printf '%s\n' {params.settings:q} {params.job:q}"
    return f'{feed} | "{python}" "$TSUZURI_SCRIPTS/run_stage.py" {name} {{log:q}}'


def settings(name):
    return lambda wildcards: rule_settings(plan, name, dict(wildcards.items()))


def job(wildcards, input, output, threads, resources):
    """Snakemake does not compare a parameter that is derived from these arguments, so this one reruns nothing."""
    return wiring.describe_job(
        dict(wildcards.items()), input.items(), dict(output.items()), threads, resources.get("mem_mb")
    )


def needs(name):
    account = plan.config["cluster"]["account"]
    return {
        "mem_mb": lambda wildcards, attempt: job_sizes.memory_mb(name, attempt),
        "runtime": lambda wildcards, attempt: job_sizes.minutes(name, dict(wildcards.items()), attempt),
        "slurm_partition": lambda wildcards: job_sizes.partition(name, dict(wildcards.items())),
    } | ({"slurm_account": account} if account else {})


def from_extraction(template, needed_if=None):
    """The template's file for the extraction that the job's recipe uses."""

    def find(wildcards):
        if needed_if and not plan.recipes[wildcards.recipe][needed_if]:
            return []
        return template.format(extraction=wiring.extraction(wildcards.recipe, wildcards.shard), shard=wildcards.shard)

    return find


def only_if(switch, template):
    return lambda wildcards: template.format(recipe=wildcards.recipe) if plan.recipes[wildcards.recipe][switch] else []


def subset_if_drawn(wildcards):
    return SUBSET.format(recipe=wildcards.recipe) if is_drawn(plan, wildcards.split) else []


def claim_folder():
    with ending_in_one_line():
        lock_run()
        plan.save()


def say_what_was_kept():
    from tsuzuri.report.summary import closing_lines

    print(*closing_lines(wiring.recipes), sep="\n", file=sys.stderr)
    if not plan.is_sample and plan.models.get("perplexity", {}).get("origin") == "bundled":
        print("The perplexities are the toy model's. For a real text export, set models.perplexity.", file=sys.stderr)


def say_what_failed():
    print(*recent_failures(Path("logs"), STARTED)[:10], sep="\n", file=sys.stderr)
