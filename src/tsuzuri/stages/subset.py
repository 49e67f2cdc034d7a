"""Subset: over the whole run, which of a recipe's training documents or pairs are exported."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.exports.draw import Draw, draw_of, drawn_populations
from tsuzuri.planning.stage import Stage, joining_the_run

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan


def settings(plan: Plan, wildcards: Wildcards) -> Draw:
    release = plan.release(wildcards["recipe"])
    return draw_of(release.options, release.recipe, wildcards["population"])


def run(job: Job[Draw]) -> None:
    from tsuzuri.exports import subsets, whole_run
    from tsuzuri.exports.reading import ShardFiles
    from tsuzuri.storage.schemas.exports import DRAWN
    from tsuzuri.storage.schemas.verdicts import FINAL, PICTURE_USES
    from tsuzuri.storage.scratch import scratch_database

    draw, population, sources = job.settings, job.wildcards["population"], job.inputs["sources"]
    paired, tokens = next(iter(job.inputs["paired"]), None), {path.stem: path for path in job.inputs["tokens"]}
    rows = whole_run.rows_in(PICTURE_USES if population == "pairs" else FINAL, sources)
    candidates = (
        candidate
        for shard, path in enumerate(job.progress(sources, "shards", len(sources)))
        for candidate in subsets.candidates_of(
            ShardFiles(path, paired, tokens=tokens.get(path.stem)), shard, population, draw
        )
    )
    with scratch_database(job, rows * whole_run.ROW_BYTES) as db:
        subset = subsets.Subset(db, draw, rows)
        subset.draw(whole_run.batched(candidates, subsets.CANDIDATES))
        shards = [path.stem for path in sources]
        counts = whole_run.write_outcomes(db, subset.outcomes, DRAWN, job.outputs["drawn"], shards)
    steps = subsets.steps_of(draw)
    whole_run.count_steps(job.ledger, f"{population}_subset", steps, counts)
    for topic, taken in zip(draw["mix"], subset.taken, strict=False):
        job.ledger.tally(f"{population}_mix", topic, taken)
    if draw["by"] and counts and not subset.has_values:
        job.say(f"none of them has a value of `{draw['by']}`, so they are drawn at random.")
    if "subset" in steps and not counts["subset"]:
        job.say(f"there are only {counts[None]:,} for training, so the subset takes them all.")
    for shortage in subset.shortages():
        job.say(shortage)


def _jobs(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    return [{"recipe": recipe["name"], "population": each} for each in drawn_populations(plan.release(recipe["name"]))]


STAGE = Stage(
    run=run,
    settings=settings,
    revision=3,
    tools=["pyarrow", "numpy", "duckdb", "ada-url", "stringzilla"],
    environment="tables",
    needs=joining_the_run(0.002),
    ledger="subset/{recipe}/{population}",
    jobs=_jobs,
)
