"""Pair: over the whole run, which pictures make an image-text pair, and with which text."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job
from tsuzuri.planning.stage import Stage, joining_the_run, once

if TYPE_CHECKING:
    pass


class Settings(TypedDict):
    pass


def run(job: Job[Settings]) -> None:
    from tsuzuri.exports.pairing import choose_pairs
    from tsuzuri.storage.scratch import scratch_database

    tables = job.inputs["picture_uses"]
    with scratch_database(job, 0) as db:
        choose_pairs(db, job.progress(tables, "shards", len(tables)), job.outputs["paired"], job.ledger)


STAGE = Stage(
    run=run,
    settings=lambda plan, wildcards: Settings(),
    revision=1,
    tools=["pyarrow", "numpy", "duckdb", "xxhash", "stringzilla"],
    environment="tables",
    needs=joining_the_run(0.005),
    ledger="pair/{recipe}",
    jobs=lambda plan, recipe: once(plan, recipe) if recipe["with_pairs"] else [],
)
