"""Score: each document's perplexity. It is apart from `measure` because its model is large and often not needed."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict

from tsuzuri.core.documents import plain_text
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage, each_extracted_shard

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


PUBLISHED_MODEL_MB = 3500


class Settings(TypedDict):
    model: str
    tokens: Literal["characters", "fugashi"]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    return {"model": plan.models["perplexity"].checksum, "tokens": plan.config.models.perplexity_tokens}


def run(job: Job[Settings]) -> None:
    from tsuzuri.signals.perplexity import PerplexityScorer
    from tsuzuri.storage.schemas.documents import DOCUMENTS
    from tsuzuri.storage.schemas.signals import PERPLEXITIES

    with job.phase("load model"):
        scorer = PerplexityScorer(Path(job.runtime["models"]["perplexity"]), job.settings["tokens"])
    with job.phase("score"), PERPLEXITIES.write(job.outputs["perplexities"]) as perplexities:
        for document in job.progress(DOCUMENTS.read(job.input("documents"), ["segments"]), "documents"):
            perplexities.add(scorer.score(plain_text(document["segments"] or [])))


def _memory_mb(plan: Plan) -> int:
    # Jobs on one node share a binary model, but a cluster charges its pages to the first that reads them.
    model = plan.models["perplexity"]
    return 1000 + (PUBLISHED_MODEL_MB if model.origin == "publisher" else model.bytes >> 20)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    libraries=["ufal-kenlm", "fugashi", "unidic-lite", "stringzilla"],
    tools=["pyarrow", "numpy"],
    environment="measure",
    needs=Needs(_memory_mb, 0.5, "shard"),
    after=["extract", "ingest"],
    ledger="score/{extraction}/{shard}",
    jobs=lambda plan, recipe: each_extracted_shard(plan, recipe) if recipe["with_perplexity"] else [],
)
