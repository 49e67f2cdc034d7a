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
RESOURCES = {name: resources_for(plan, each.needs) for name, each in STAGES.items()}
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
    cleaning="[^/]+",
    bucket=r"\d+",


def reads(name, **files):
    """A rule's inputs, and one more that makes a job run if its ledger is missing or tells of other settings.

    Snakemake's own records would do, but for a folder that was copied without .snakemake/.
    """

    def started(wildcards):
        if not workflow.is_main_process:
            return ancient(launch.STARTED)
        inputs = flatten(each(wildcards) if callable(each) else fill(each, wildcards) for each in files.values())
        return launch.STARTED if wiring.is_due(name, dict(wildcards.items()), inputs) else ancient(launch.STARTED)

    return files | {"started": started}


def fill(templates, wildcards):
    return [template.format(**wildcards) for template in flatten([templates])]


def settings(name, *keys):
    """A rule's parameters: its stage's settings by name, the code's revision, and the request that the job reads."""

    def setting(key):
        return lambda wildcards: wiring.settings(name, dict(wildcards.items()))[key]

    def job(wildcards, input, output, threads, resources):
        # Snakemake does not compare a parameter that is derived from these arguments, so this one reruns nothing.
        wildcards, minutes = dict(wildcards.items()), None if workflow.is_main_process else resources.get("runtime")
        if differing := set(keys) ^ set(wiring.tracked_settings(name, wildcards)):
            raise ValueError(f"the rule and the stage `{name}` disagree on the settings {sorted(differing)}")
        inputs = {key: files for key, files in input.items() if key != "started"}
        return wiring.request(name, wildcards, inputs, dict(output.items()), threads, resources.get("mem_mb"), minutes)

    return {key: setting(key) for key in keys} | {"stage": {"name": name, **wiring.code(name)}, "job": job}


def ledger(name):
    return STAGES[name].ledger_path


def environment(name):
    return f"../envs/{STAGES[name].environment}.yaml"


def stage_of(rule_name):
    return getattr(rules, rule_name).rule.params.stage["name"]


def stages_in_order():
    """As their rules stand in the rule files."""
    return list(dict.fromkeys(stage_of(each.name) for each in workflow.rules if "stage" in each.params.keys()))


def needed(key):
    def for_job(wildcards, attempt, rulename):
        return RESOURCES[stage_of(rulename)][key](dict(wildcards.items()), attempt)

    return for_job
