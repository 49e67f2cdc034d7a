"""Measure: each document's text signals, and the hashes that duplicate removal needs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypedDict

from tsuzuri.core.documents import paragraphs
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage, each_extracted_shard
from tsuzuri.signals import catalogue

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan
    from tsuzuri.signals.own import OwnSignal


class Settings(TypedDict):
    words: dict[str, Any]
    signals: dict[str, OwnSignal]
    hashes: bool


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    return {"words": plan.lists["words"], "signals": plan.lists["signals"], "hashes": plan.config.dedup.enabled}


def run(job: Job[Settings]) -> None:
    from tsuzuri.signals.measuring import DocumentMeasurer
    from tsuzuri.storage.schemas.columns import number_columns
    from tsuzuri.storage.schemas.documents import DOCUMENTS
    from tsuzuri.storage.schemas.signals import SIGNALS

    measurer = DocumentMeasurer(job.settings["words"], job.settings["signals"])
    with SIGNALS.write(job.outputs["signals"], number_columns(measurer.names)) as signals:
        for document in job.progress(DOCUMENTS.read(job.input("documents"), ["url", "segments"]), "documents"):
            row: dict[str, Any] = {}
            if document["segments"] is not None:
                parts = paragraphs(document["segments"])
                with job.phase("signals"):
                    row |= measurer.measure(parts, document["url"])
                if job.settings["hashes"]:
                    with job.phase("hashes"):
                        row |= _hashes("\n".join(parts))
            signals.add(row)


def _hashes(text: str) -> dict[str, Any]:
    from tsuzuri.signals.minhash import signature
    from tsuzuri.text.editing import line_hash

    return {
        "text_hash": line_hash(text),
        "minhash": signature(text),
        "line_hashes": list({line_hash(line): None for line in text.split("\n") if line.strip()}),
    }


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    libraries=[*catalogue.libraries_on("document"), "rensa"],
    tools=["pyarrow", "numpy", "xxhash", "ahocorasick-rs", "stringzilla", "charset-normalizer"],
    environment="measure",
    needs=Needs(1000, 0.5, "shard"),
    after=["extract", "ingest"],
    ledger="measure/{extraction}/{shard}",
    jobs=lambda plan, recipe: each_extracted_shard(plan, recipe) if recipe["with_signals"] else [],
)
