"""Measure: the signals and the fingerprint of each document's cleaned text."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.cleaning.settings import Cleaning, cleaning_of, removes_lines
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage, each_cleaned_shard
from tsuzuri.signals import catalogue, own
from tsuzuri.signals.sources import SignalSources, setup_from

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan

_MEMORY_MB_FOR_BENCHMARKS = 1000


class Settings(SignalSources):
    built_in: dict[str, int]
    """The signals to measure, each with its family's revision."""
    cleaning: Cleaning
    fingerprints: bool


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    from tsuzuri.planning.used_signals import used_signals

    lists, recipes = plan.lists, plan.recipes_cleaning(wildcards)
    finds_copies = any(recipe["finds_copies"] for recipe in recipes)
    used = used_signals(plan, recipes) - lists["signals"].keys() | ({"quality"} if lists["quality"] else set())
    # With the cheap signals at hand, a new criterion measures nothing again. But they would slow a plain refiltering.
    is_plain = plan.shards[wildcards["shard"]].is_table and not finds_copies and not removes_lines(recipes[0])
    if not is_plain or used & catalogue.CHEAP:
        used |= catalogue.CHEAP
    return {
        "built_in": {name: family.revision for family in catalogue.document_families(used) for name in family.signals},
        "cleaning": cleaning_of(recipes[0]),
        "fingerprints": finds_copies,
        "words": lists["words"],
        "signals": own.reading(lists["signals"], *own.ON_DOCUMENTS),
        "quality": lists["quality"],
        "benchmarks": lists["benchmarks"],
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.cleaning.stored import counted, with_removed_lines
    from tsuzuri.signals.cleaned_texts import signal_rows
    from tsuzuri.signals.measuring import Measurer
    from tsuzuri.signals.remeasuring import write_measurements
    from tsuzuri.storage.schemas.signals import SIGNALS

    cleaning = job.settings["cleaning"]
    with job.phase("set up"):
        measurer = Measurer(setup_from(job.settings), job.settings["built_in"], job.settings["signals"])
    with job.phase("signals"):
        write_measurements(
            job,
            SIGNALS,
            measurer.names,
            counted(with_removed_lines(job.inputs), cleaning, job.ledger),
            lambda batch: signal_rows(measurer, batch, cleaning, job.settings["fingerprints"]),
        )
    measurer.check()


def _memory_mb(plan: Plan) -> int:
    quality, own_signals = plan.lists["quality"], own.reading(plan.lists["signals"], *own.ON_DOCUMENTS)
    models = [
        *([quality["file"]] if quality else []),
        *(file for each in own_signals.values() for file in each["files"]),
    ]
    model_bytes = sum(Path(file).stat().st_size for file in models)
    return 1000 + (model_bytes >> 20) + (_MEMORY_MB_FOR_BENCHMARKS if plan.lists["benchmarks"] else 0)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=5,
    measures=["page"],
    libraries=[*catalogue.libraries_on("document"), "rensa"],
    tools=["pyarrow", "numpy", "xxhash", "ahocorasick-rs", "stringzilla", "charset-normalizer"],
    environment="measure",
    needs=Needs(_memory_mb, 0.5, "shard"),
    ledger="measure/{cleaning}/{shard}",
    jobs=lambda plan, recipe: each_cleaned_shard(plan, recipe) if recipe["with_signals"] else [],
)
