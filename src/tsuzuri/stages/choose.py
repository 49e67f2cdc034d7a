"""Choose: which of a page's copies the interleaved exports take, now that each one's images can be judged."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.judging.recipe import RecipeSettings, recipe_settings
from tsuzuri.planning.stage import Needs, Stage, once
from tsuzuri.signals import catalogue

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


def settings(plan: Plan, wildcards: Wildcards) -> RecipeSettings:
    return recipe_settings(plan.recipes[wildcards["recipe"]], plan.lists)


def run(job: Job[RecipeSettings]) -> None:
    from tsuzuri.judging.whole_run.choosing import choose

    choose(job)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=2,
    measures=["page", "flag", "url", "url_counts", "placed_image", "document_pictures"],
    libraries=[*catalogue.libraries_on("url"), "ada-url", "pillow"],
    tools=["pyarrow", "numpy", "xxhash", "ahocorasick-rs", "stringzilla", "charset-normalizer", "duckdb"],
    environment="judge",
    needs=Needs(lambda plan: 4000 * min(4, 1 + plan.size // 10_000), 0.005, "run"),
    ledger="choose/{recipe}",
    jobs=lambda plan, recipe: once(plan, recipe) if recipe["with_choice"] else [],
)
