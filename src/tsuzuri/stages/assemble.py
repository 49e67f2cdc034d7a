"""Assemble: one shard's final documents under one recipe, and a verdict for every document and image."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.exports.layout import FINGERPRINT_FOLDER, WITHDRAWN_SUFFIX
from tsuzuri.judging.recipe import RecipeSettings, RunRecipe, recipe_settings
from tsuzuri.planning.stage import Needs, Stage, each_shard
from tsuzuri.signals import catalogue
from tsuzuri.storage import written

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


def settings(plan: Plan, wildcards: Wildcards) -> RecipeSettings:
    return recipe_settings(plan.recipes[wildcards["recipe"]], plan.lists)


def run(job: Job[RecipeSettings]) -> None:
    from tsuzuri.judging.assembly import assemble

    fingerprints = _fingerprints(job.settings["recipe"], job.wildcards["shard"])
    written.note(job.name, fingerprints)
    assemble(job, *fingerprints)
    job.extra_outputs += fingerprints


def _fingerprints(recipe: RunRecipe, shard: str) -> list[Path]:
    """No output of the rule, as only a recipe that compares texts has the files."""
    names = [f"{shard}.parquet", f"{shard}{WITHDRAWN_SUFFIX}"] if recipe["finds_copies"] else []
    return [Path("results", recipe["name"], FINGERPRINT_FOLDER, name) for name in names]


def due_again(plan: Plan, wildcards: Wildcards, ledger: Path) -> bool:
    return not all(map(Path.exists, _fingerprints(plan.recipes[wildcards["recipe"]], wildcards["shard"])))


STAGE = Stage(
    run=run,
    settings=settings,
    due_again=due_again,
    revision=5,
    measures=["page", "flag", "url", "url_counts", "placed_image", "document_pictures"],
    libraries=[*catalogue.libraries_on("url"), "ada-url", "fugashi", "unidic-lite", "emoji", "pillow"],
    tools=["pyarrow", "numpy", "xxhash", "ahocorasick-rs", "stringzilla", "charset-normalizer"],
    environment="judge",
    needs=Needs(2000, 0.3, "shard"),
    ledger="assemble/{recipe}/{shard}",
    jobs=each_shard,
    results=lambda plan, recipe: [
        f"results/{recipe['name']}/{kind}/{shard}.parquet"
        for kind in ("verdicts", "image_verdicts")
        for shard in plan.shards
    ],
)
