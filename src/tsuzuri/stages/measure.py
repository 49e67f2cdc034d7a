"""Measure: each document's text signals, and the hashes that duplicate removal needs."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tsuzuri.core.documents import plain_text
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage, each_extracted_shard
from tsuzuri.signals import catalogue, own
from tsuzuri.signals.sources import SignalSources, setup_from

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan

_MEMORY_MB_FOR_BENCHMARKS = 1000


class Settings(SignalSources):
    built_in: dict[str, int]
    """The signals to measure, each with its family's revision."""
    hashes: Literal["none", "exact", "minhash"]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    from tsuzuri.planning.plan import PARQUET
    from tsuzuri.planning.used_signals import recipes_sharing, used_signals

    lists, extraction = plan.lists, wildcards["extraction"]
    finding_copies = [recipe for recipe in recipes_sharing(plan, extraction) if recipe["finds_copies"]]
    with_minhash = any(recipe["duplicates"]["near"] or recipe["takedown"] for recipe in finding_copies)
    used = used_signals(plan, extraction) - lists["signals"].keys() | ({"quality"} if lists["quality"] else set())
    # With the cheap signals at hand, a new criterion measures nothing again. But they would slow a plain refiltering.
    if extraction != PARQUET or finding_copies or used & catalogue.CHEAP:
        used |= catalogue.CHEAP
    return {
        "built_in": {name: family.revision for family in catalogue.document_families(used) for name in family.signals},
        "hashes": "minhash" if with_minhash else "exact" if finding_copies else "none",
        "words": lists["words"],
        "signals": own.reading(lists["signals"], "text", "document"),
        "quality": lists["quality"],
        "benchmarks": lists["benchmarks"],
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.signals.hashes import hashes_of
    from tsuzuri.signals.measuring import Measurer
    from tsuzuri.storage.schemas.columns import number_columns
    from tsuzuri.storage.schemas.documents import DOCUMENTS
    from tsuzuri.storage.schemas.signals import SIGNALS

    hashes = job.settings["hashes"]
    with job.phase("set up"):
        measurer = Measurer(setup_from(job.settings), job.settings["built_in"], job.settings["signals"])
    with SIGNALS.write(job.outputs["signals"], number_columns(measurer.names)) as table:
        for document in job.progress(DOCUMENTS.read(job.input("documents")), "documents"):
            row: dict[str, object] = {}
            if document["segments"] is not None:
                with job.phase("signals"):
                    signals, evidence = measurer.measure(document)
                    row = {**signals, "evidence": json.dumps(evidence, ensure_ascii=False) if evidence else None}
                if hashes != "none":
                    with job.phase("hashes"):
                        row |= hashes_of(plain_text(document["segments"]), with_minhash=hashes == "minhash")
            table.add(row)


def _memory_mb(plan: Plan) -> int:
    quality, own_signals = plan.lists["quality"], own.reading(plan.lists["signals"], "text", "document")
    models = [
        *([quality["file"]] if quality else []),
        *(file for each in own_signals.values() for file in each["files"]),
    ]
    model_bytes = sum(Path(file).stat().st_size for file in models)
    return 1000 + (model_bytes >> 20) + (_MEMORY_MB_FOR_BENCHMARKS if plan.lists["benchmarks"] else 0)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=2,
    libraries=[*catalogue.libraries_on("document"), "rensa"],
    tools=["pyarrow", "numpy", "xxhash", "ahocorasick-rs", "charset-normalizer"],
    environment="measure",
    needs=Needs(_memory_mb, 0.5, "shard"),
    ledger="measure/{extraction}/{shard}",
    jobs=lambda plan, recipe: each_extracted_shard(plan, recipe) if recipe["with_signals"] else [],
)
