"""Subset: where the seeded draw of one recipe's training documents ends."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.exports import layout
from tsuzuri.planning.stage import Needs, Stage, once
from tsuzuri.storage.atomic import write_text

if TYPE_CHECKING:
    from tsuzuri.exports.sampling import Place
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    size: int
    seed: int
    validation_share: float
    populations: list[str]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    options = plan.config.export_options
    return {
        "size": options.subset_size or 0,
        "seed": options.subset_seed,
        "validation_share": options.validation_share,
        "populations": sorted({layout.population(export) for export in plan.config.exports}),
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.exports.sampling import last_drawn

    size, ends = job.settings["size"], {}
    for population in job.settings["populations"]:
        ends[population], available = last_drawn(partial(_places, job, population), size)
        if available < size:
            kind = population.removeprefix("in_")
            job.say(f"there are only {available:,} {kind} training documents, so the subset of {size:,} takes them all")
    write_text(job.outputs["subset"], json.dumps({"format": "subset/1", "last": ends}))


def _places(job: Job[Settings], population: str) -> Iterator[Place]:
    from tsuzuri.exports.sampling import place_of, split_of
    from tsuzuri.storage.schemas.verdicts import FINAL

    share, seed = job.settings["validation_share"], job.settings["seed"]
    for path in job.progress(job.inputs["finals"], "shards", len(job.inputs["finals"])):
        shard = path.stem
        for row, document in enumerate(FINAL.read(path, ["doc_id", "url", population])):
            if document[population] and split_of(document["url"], share) == "train":
                yield place_of(document["doc_id"], shard, row, seed)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    tools=["pyarrow", "numpy", "pyyaml", "ada-url", "jinja2"],
    environment="export",
    needs=Needs(1000, 0.002, "run"),
    after=["assemble"],
    ledger="subset/{recipe}",
    jobs=lambda plan, recipe: once(plan, recipe) if plan.config.export_options.subset_size else [],
)
