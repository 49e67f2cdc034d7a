# Reads the config and makes the plan. Holds what every rule uses to call its stage.

import gc

# Walking through all that Snakemake has imported, at each collection and again at exit, would cost a third of a second.
gc.freeze()
gc.set_threshold(200_000, 50, 100)

import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

from snakemake_interface_executor_plugins.settings import DeploymentMethod

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.locations import PACKAGE
from tsuzuri.planning.models import FIVE_CLASS_ONNX
from tsuzuri.planning.plan import PARQUET
from tsuzuri.planning.resources import resources as resources_for
from tsuzuri.planning.stage import all_stages
from tsuzuri.running import launch
from tsuzuri.running.runner import describe_failure
from tsuzuri.running.wiring import Wiring

STAGES = all_stages()
USES_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method


@contextmanager
def ending_in_one_line():
    try:
        yield
    except (TsuzuriError, OSError) as error:
        sys.exit(f"Error: {describe_failure(error)}")


with ending_in_one_line():
    if workflow.is_main_process:
        files, dry = workflow.config_settings.configfiles, workflow.output_settings.dryrun
        plan = launch.plan_run(files, config, uses_conda=USES_CONDA, dry=dry)
    else:
        plan = launch.plan_on_node(config)
wiring = Wiring(plan)
workflow.register_resource("archive_connections", plan.config.network.archive_connections)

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
    feed = "printf '%s' {params.job:q}"
    return f'{feed} | "{python}" "$TSUZURI_SCRIPTS/run_stage.py" {name} {{log:q}}'


def settings(name, *keys):
    """A rule's parameters: its stage's settings by name, the code's revision, and the request that the job reads."""

    def setting(key):
        return lambda wildcards: wiring.settings(name, dict(wildcards.items()))[key]

    def job(wildcards, input, output, threads, resources):
        # Snakemake does not compare a parameter that is derived from these arguments, so this one reruns nothing.
        wildcards, minutes = dict(wildcards.items()), None if workflow.is_main_process else resources.get("runtime")
        if differing := set(keys) ^ set(wiring.tracked_settings(name, wildcards)):
            raise ValueError(f"the rule and the stage `{name}` disagree on the settings {sorted(differing)}")
        files = dict(input.items()), dict(output.items())
        return wiring.request(name, wildcards, *files, threads, resources.get("mem_mb"), minutes)

    return {key: setting(key) for key in keys} | {"stage": {"name": name, **wiring.code(name)}, "job": job}


def needs(name):
    def for_job(resource):
        return lambda wildcards, attempt: resource(dict(wildcards.items()), attempt)

    return {key: for_job(resource) for key, resource in resources_for(plan, STAGES[name].needs).items()}


def cores(name):
    return STAGES[name].needs.threads


def environment(name):
    return f"../envs/{STAGES[name].environment}.yaml"


def ledger(name):
    return STAGES[name].ledger_path


def build_dag_by_ledgers(build_dag=workflow._build_dag):
    """Snakemake takes a file that it has no record of for current. A job's own ledger knows better."""
    build_dag()
    dag = workflow.dag
    outdated = [
        job.output.ledger
        for job in (dag.jobs if workflow.is_main_process else [])
        if job.output.get("ledger") and not dag.needrun(job)
        if wiring.is_outdated(job.rule.params.stage["name"], job.wildcards_dict, job.input, Path(job.output.ledger))
    ]
    if outdated:
        dag.forcefiles.update(outdated)
        workflow.async_run(dag.update_needrun())


workflow._build_dag = build_dag_by_ledgers
