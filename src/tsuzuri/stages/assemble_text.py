"""Assemble text: one shard's documents for the `text` export, which need not wait for the run's images."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.judging.recipe import RecipeSettings, recipe_settings, text_alone
from tsuzuri.planning.stage import Needs, Stage, each_shard

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


def settings(plan: Plan, wildcards: Wildcards) -> RecipeSettings:
    return recipe_settings(text_alone(plan.recipes[wildcards["recipe"]]), plan.lists)


def run(job: Job[RecipeSettings]) -> None:
    from tsuzuri.judging.assembly import assemble_text

    assemble_text(job)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=4,
    measures=["page", "flag"],
    libraries=["ada-url"],
    tools=["pyarrow", "numpy", "xxhash", "pillow", "ahocorasick-rs", "stringzilla", "charset-normalizer"],
    environment="judge",
    needs=Needs(1000, 0.1, "shard"),
    ledger="assemble_text/{recipe}/{shard}",
    jobs=lambda plan, recipe: each_shard(plan, recipe) if recipe["with_images"] and recipe["with_text"] else [],
)
