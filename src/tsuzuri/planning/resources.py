"""A stage's needs as Snakemake's resources. docs/clusters.md gives the measurements behind the figures."""

import math
from collections.abc import Callable
from pathlib import Path

from tsuzuri.core.job import Wildcards
from tsuzuri.planning.plan import Plan
from tsuzuri.planning.stage import Needs, shard_of

LONGEST_MINUTES = 24 * 60
"""Many partitions allow no more, and the long stages resume where they were stopped."""

_TEXT_BYTES = 2_000_000
"""Of the compressed Japanese text in one WARC file."""
_TSUBAME_CORES = (4, 8, 16, 40, 80, 160)
"""Of its resource types without a GPU."""
_TSUBAME_MB_PER_CORE = 2300

Resource = Callable[[Wildcards, int], int | str | None]
"""Of a job's wildcards and its attempt."""


def resources(plan: Plan, needs: Needs) -> dict[str, Resource]:
    cluster = plan.config.cluster
    gpus = cluster.gpus if needs.gpu else 0

    def memory_mb(wildcards: Wildcards, attempt: int) -> int:
        memory = needs.memory_mb(plan) if callable(needs.memory_mb) else needs.memory_mb
        return memory * (attempt if needs.memory_grows else 1)

    def minutes(wildcards: Wildcards, attempt: int) -> int:
        work = math.ceil(needs.minutes_per_file * _files_covered(plan, needs, wildcards))
        return min(LONGEST_MINUTES, (needs.set_up_minutes + work) * attempt)

    def partition(wildcards: Wildcards, attempt: int) -> str | None:
        if gpus:
            return cluster.gpu_partition or cluster.partition
        return (needs.online(plan, wildcards) and cluster.network_partition) or cluster.partition

    def resource_type(wildcards: Wildcards, attempt: int) -> str:
        chosen = cluster.gpu_resource_type if gpus else cluster.resource_type
        if chosen or cluster.machine != "tsubame":
            return chosen or ""
        fitting = (cores for cores in _TSUBAME_CORES if cores * _TSUBAME_MB_PER_CORE >= memory_mb(wildcards, attempt))
        return "gpu_1" if gpus else f"cpu_{next(fitting, _TSUBAME_CORES[-1])}"

    found: dict[str, Resource] = {
        "mem_mb": memory_mb,
        "runtime": minutes,
        "gpu": lambda wildcards, attempt: gpus,
        "archive_connections": lambda wildcards, attempt: int(needs.reads_archive(plan, wildcards)),
        "slurm_partition": partition,
        # For the submit commands in profiles/, which cannot ask whether a resource is there.
        "queue": lambda wildcards, attempt: partition(wildcards, attempt) or "",
        "account": lambda wildcards, attempt: cluster.account or "",
        "machine": lambda wildcards, attempt: cluster.machine or "",
        "resource_type": resource_type,
    }
    if cluster.account:
        found["slurm_account"] = lambda wildcards, attempt: cluster.account
    return found


def _files_covered(plan: Plan, needs: Needs, wildcards: Wildcards) -> float:
    if needs.covers == "shard":
        name = shard_of(wildcards)
        tables = plan.sources[name] if plan.shards[name].is_table else []
        return max([plan.shards[name].size, *(Path(each["location"]).stat().st_size / _TEXT_BYTES for each in tables)])
    return plan.size / {"bucket": len(plan.buckets), "part": plan.parts, "run": 1}[needs.covers]
