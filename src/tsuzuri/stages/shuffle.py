"""Shuffle: one shard's samples, each with its place in the order of the whole run, for the numbered files."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.exports import layout
from tsuzuri.exports.export import export_named
from tsuzuri.planning.stage import Needs, Stage, each_shard

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    validation_share: float
    seed: int | None
    """None keeps the crawl's order, for a format whose files are numbered without `shuffle`."""
    place: list[int]
    """Without a seed: the shard's number among all shards, and how many they are."""


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    options = plan.release(wildcards["recipe"]).options
    place = [list(plan.shards).index(wildcards["shard"]), len(plan.shards)] if options.shuffle_seed is None else []
    return {"validation_share": options.validation_share, "seed": options.shuffle_seed, "place": place}


def run(job: Job[Settings]) -> None:
    from tsuzuri.exports import shuffling
    from tsuzuri.exports.reading import Sample, ShardFiles, samples_of

    def key(row: int, sample: Sample) -> int:
        if (seed := job.settings["seed"]) is not None:
            return shuffling.random_key(seed, sample.id)
        shard, shards = job.settings["place"]
        return shuffling.key_in_crawl_order(shard, shards, row)

    population, split = job.wildcards["population"], layout.split_in(job.wildcards["split"])
    samples = samples_of(ShardFiles.among(job.inputs), population, split, job.settings["validation_share"])
    keyed = ((key(row, sample), tuple(sample)) for row, sample in enumerate(job.progress(samples, "samples")))
    shuffling.store(keyed, job.outputs["shuffled"])


def _jobs(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    release = plan.release(recipe["name"])
    return [
        {**job, "split": split, "population": population}
        for population in sorted({export_named(name).takes for name in release.exports if release.is_numbered(name)})
        for split in layout.splits(release.options.validation_share).values()
        for job in each_shard(plan, recipe)
    ]


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    tools=["pyarrow", "numpy", "ada-url", "xxhash", "stringzilla"],
    environment="export",
    needs=Needs(2000, 0.1, "shard"),
    ledger="shuffle/{recipe}/{split}{population}/{shard}",
    jobs=_jobs,
)
