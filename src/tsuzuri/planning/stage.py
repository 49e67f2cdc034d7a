"""What a stage's module declares. Reruns, resources, conda environments and the run's list of jobs follow from it."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal

from tsuzuri.core.job import Job, S, Wildcards
from tsuzuri.core.locations import PACKAGE

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan
    from tsuzuri.signals.family import Subject

MODEL_LEDGERS = Path("work/ledgers/models")
"""A model that the user copied into models/ has none there."""


@dataclass(frozen=True)
class Needs:
    """What a job asks of a cluster."""

    memory_mb: int | Callable[[Plan], int]
    minutes_per_file: float
    """For each WARC file of Common Crawl's size that the job covers, with room for a slow node."""
    covers: Literal["shard", "bucket", "part", "run"]
    threads: int = 1
    set_up_minutes: int = 10
    memory_grows: bool = True
    """With each attempt. Not for a job that ends itself before its time limit and is started again."""
    online: Callable[[Plan, Wildcards], bool] = lambda plan, wildcards: False
    reads_archive: Callable[[Plan, Wildcards], bool] = lambda plan, wildcards: False
    """Whether the job takes one of `network.archive_connections`."""
    gpu: bool = False


def joining_the_run(minutes_per_file: float) -> Needs:
    """For a join over the whole run, which spills to disk but is quicker with room."""
    return Needs(lambda plan: 4000 * min(4, 1 + plan.size // 10_000), minutes_per_file, "run", threads=4)


@dataclass(frozen=True, kw_only=True)
class Stage(Generic[S]):
    """Each module of `tsuzuri.stages` holds one as `STAGE`.

    Every start of Snakemake imports them all, so a module imports what is heavy inside `run`.
    """

    run: Callable[[Job[S]], None]
    settings: Callable[[Plan, Wildcards], S]
    """As a TypedDict of JSON values. A change in one reruns the job, so they hold nothing that it does not use."""
    untracked: Sequence[str] = ()
    """The keys of those settings that do not shape the output, and so rerun nothing."""
    revision: int
    """Raise it when the code gives other output. tests/workflow/test_golden.py insists on that."""
    measures: Sequence[Subject] = ()
    """What it measures signals on, other than by a setting. Their families' revisions count as its own."""
    libraries: Sequence[str] = ()
    """Those whose versions shape the output."""
    tools: Sequence[str] = ()
    """The other libraries that a job imports."""
    environment: str
    """The file in envs/ that holds both kinds. Stages may share one."""
    needs: Needs
    ledger: str | None
    """Its path under work/ledgers/, with the rule's wildcards and without a suffix."""
    jobs: Callable[[Plan, RunRecipe], Iterable[Wildcards]] = lambda plan, recipe: ()
    """The wildcards of each job that a recipe's results rest on."""
    results: Callable[[Plan, RunRecipe], Iterable[str]] = lambda plan, recipe: ()
    """The files under results/ that those jobs write."""
    due_again: Callable[[Plan, Wildcards, Path], bool] = lambda plan, wildcards, ledger: False
    """Whether a job that has left this ledger has more to do, though its settings are the same."""

    @property
    def ledger_path(self) -> str:
        return f"work/ledgers/{self.ledger}.json"


def stage_named(name: str) -> Stage[Any]:
    return importlib.import_module(f"tsuzuri.stages.{name}").STAGE


@cache
def all_stages() -> Mapping[str, Stage[Any]]:
    return {module.name: stage_named(module.name) for module in pkgutil.iter_modules([str(PACKAGE / "stages")])}


def each_shard(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    return [{"recipe": recipe["name"], "shard": shard} for shard in plan.shards]


def each_extracted_shard(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    return [{"extraction": plan.extraction(recipe["name"], shard), "shard": shard} for shard in plan.shards]


def each_cleaned_shard(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    return [{"cleaning": plan.cleaning(recipe["name"], shard), "shard": shard} for shard in plan.shards]


def each_bucket(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    return [{"bucket": bucket} for bucket in plan.buckets] if recipe["with_images"] else []


def once(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    return [{"recipe": recipe["name"]}]


def shard_of(wildcards: Wildcards) -> str:
    return wildcards.get("shard") or f"{wildcards['source']}_{wildcards['number']}"
