"""Extract: language scores and ordered text and image segments for each harvested page."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.extraction.fast.weights import weights_checksum
from tsuzuri.planning.stage import Needs, Stage, each_extracted_shard

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    engine: Literal["trafilatura", "fast"]
    tables: bool
    page_seconds: float
    model: str
    weights: str | None
    """The checksum of the fast engine's networks, so that training them again extracts again."""


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    recipe = next(each for each in plan.recipes.values() if each["extraction_name"] == wildcards["extraction"])
    return {
        **recipe["extraction"],
        "page_seconds": plan.config.limits.page_seconds,
        "model": plan.models["language"].checksum,
        "weights": weights_checksum() if recipe["extraction"]["engine"] == "fast" else None,
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.extraction.documents import DocumentMaker
    from tsuzuri.storage.page_store import harvested_pages
    from tsuzuri.storage.schemas.documents import DOCUMENTS

    settings, step = job.settings, job.ledger.step("documents", "extract")
    model = Path(job.runtime["models"]["language"])
    maker = DocumentMaker(model, settings["engine"], settings["tables"], settings["page_seconds"], phase=job.phase)
    with DOCUMENTS.write(job.outputs["documents"]) as documents:
        for page, document in maker.make_all(job.progress(harvested_pages(job.input("pages")), "pages")):
            documents.add(document, size=sum(2 * len(segment["text"]) for segment in document["segments"] or []))
            if not document["error"]:
                step.kept += 1
            elif not page["error"]:
                step.error_reasons[document["error"]] += 1
        job.ledger.check_error_budget("documents", "extract", job.runtime["error_share"])


STAGE = Stage(
    run=run,
    settings=settings,
    revision=6,
    measures=["page"],
    libraries=["trafilatura", "lxml", "ada-url", "fasttext-predict"],
    tools=["pyarrow", "numpy", "ahocorasick-rs", "stringzilla"],
    environment="extract",
    needs=Needs(1500, 1.5, "shard"),
    ledger="extract/{extraction}/{shard}",
    jobs=lambda plan, recipe: [
        job for job in each_extracted_shard(plan, recipe) if not plan.shards[job["shard"]].is_table
    ],
)
