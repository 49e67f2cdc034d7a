"""Score: each document's perplexity. It is apart from `measure` because its model is large and often not needed."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.cleaning.settings import Cleaning, cleaning_of
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage, each_cleaned_shard
from tsuzuri.signals import catalogue
from tsuzuri.signals.perplexity import PerplexityScorer, Tokens

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan

PUBLISHED_MODEL_MB = 3500


class Settings(TypedDict):
    model: str
    tokens: Tokens
    cleaning: Cleaning
    built_in: dict[str, int]
    """The signals to measure, each with its family's revision."""


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    from tsuzuri.planning.used_signals import used_signals

    recipes = plan.recipes_cleaning(wildcards)
    families = [catalogue.FAMILY_OF[name] for name in used_signals(plan, recipes) & {*catalogue.PERPLEXITY}]
    return {
        "model": plan.models["perplexity"].checksum,
        "tokens": plan.config.models.perplexity_tokens,
        "cleaning": cleaning_of(recipes[0]),
        "built_in": dict(sorted((name, family.revision) for family in families for name in family.signals)),
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.cleaning.stored import with_removed_lines
    from tsuzuri.signals.cleaned_texts import perplexity_rows
    from tsuzuri.signals.remeasuring import write_measurements
    from tsuzuri.storage.schemas.signals import PERPLEXITIES

    with job.phase("load model"):
        model = Path(job.runtime["models"]["perplexity"])
        scorer = PerplexityScorer(model, job.settings["tokens"], job.settings["built_in"])
    with job.phase("score"):
        write_measurements(
            job,
            PERPLEXITIES,
            scorer.names,
            with_removed_lines(job.inputs, ["url", "segments"]),
            lambda batch: perplexity_rows(scorer, batch, job.settings["cleaning"]),
        )


def _memory_mb(plan: Plan) -> int:
    # Jobs on one node share a binary model, but a cluster charges its pages to the first that reads them.
    model = plan.models["perplexity"]
    return 1000 + (PUBLISHED_MODEL_MB if model.origin == "publisher" else model.bytes >> 20)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=4,
    libraries=catalogue.libraries_on("perplexity"),
    tools=["pyarrow", "numpy", "xxhash", "stringzilla"],
    environment="measure",
    needs=Needs(_memory_mb, 0.5, "shard"),
    ledger="score/{cleaning}/{shard}",
    jobs=lambda plan, recipe: each_cleaned_shard(plan, recipe) if recipe["with_perplexity"] else [],
)
