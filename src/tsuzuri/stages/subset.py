"""Subset: over the whole run, which of a recipe's training documents are exported."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.exports.draw import Draw, draw_of
from tsuzuri.exports.export import populations
from tsuzuri.planning.stage import Stage, joining_the_run

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan


def settings(plan: Plan, wildcards: Wildcards) -> Draw:
    return draw_of(plan.config.export_options, plan.recipes[wildcards["recipe"]])


def run(job: Job[Draw]) -> None:
    from tsuzuri.exports.subsets import documents_of, draw_subset
    from tsuzuri.storage.scratch import scratch_database

    population, finals = job.wildcards["population"], job.inputs["finals"]
    tokens = {path.stem: path for path in job.inputs["tokens"]}
    documents = (
        document
        for final in job.progress(finals, "shards", len(finals))
        for document in documents_of(final, tokens.get(final.stem), population, job.settings)
    )
    with scratch_database(job, 0) as db:
        draw_subset(db, documents, job.settings, job.outputs["drawn"], job.ledger, f"{population}_subset")
    if (step := job.ledger.steps[f"{population}_subset"].get("subset")) and not step.rejected:
        job.say(f"there are only {step.kept:,} {population} training documents, so the subset takes them all")


def _jobs(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    drawn = populations(plan.config.exports) if plan.config.export_options.is_drawn else []
    return [{"recipe": recipe["name"], "population": population} for population in drawn]


STAGE = Stage(
    run=run,
    settings=settings,
    revision=2,
    tools=["pyarrow", "numpy", "duckdb", "ada-url"],
    environment="tables",
    needs=joining_the_run(0.002),
    ledger="subset/{recipe}/{population}",
    jobs=_jobs,
)
