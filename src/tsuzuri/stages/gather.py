"""Gather: what fetching and inspection found, sorted back into the shards that use each image."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Stage, joining_the_run, once

if TYPE_CHECKING:
    from tsuzuri.judging.criteria import Criterion
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    size_criteria: list[Criterion]
    validation_share: float


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    name = wildcards["recipe"]
    share = plan.release(name).options.validation_share
    return {"size_criteria": plan.recipes[name]["image_sizes"], "validation_share": share}


def run(job: Job[Settings]) -> None:
    from tsuzuri.images.sources.outage import check_for_outage
    from tsuzuri.judging.whole_run.image_facts import write_image_facts
    from tsuzuri.storage.parts import Slices, unpacked_bytes
    from tsuzuri.storage.schemas.images import FETCHED, INSPECTED, signal_columns
    from tsuzuri.storage.schemas.verdicts import IMAGE_USES
    from tsuzuri.storage.scratch import scratch_database

    check_for_outage(job.inputs["fetched"])
    formats = {"image_uses": IMAGE_USES, "fetched": FETCHED, "inspected": INSPECTED}
    with scratch_database(job, sum(unpacked_bytes(table, job.inputs[name]) for name, table in formats.items())) as db:
        uses, fetched, inspected = (Slices(db, name, table, job.inputs[name]) for name, table in formats.items())
        signals, sizes = signal_columns(INSPECTED, job.inputs["inspected"][0]), job.settings["size_criteria"]
        share = job.settings["validation_share"]
        write_image_facts(db, uses, fetched, inspected, signals, sizes, share, job.outputs["image_facts"])


STAGE = Stage(
    run=run,
    settings=settings,
    revision=4,
    tools=["ada-url", "stringzilla", "pyarrow", "numpy", "duckdb"],
    environment="tables",
    needs=joining_the_run(0.005),
    ledger="gather/{recipe}",
    jobs=lambda plan, recipe: once(plan, recipe) if recipe["with_images"] else [],
)
