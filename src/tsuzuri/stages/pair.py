"""Pair: over the whole run, which pictures make an image-text pair, and with which text."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Stage, joining_the_run, once

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    validation_share: float
    earlier: list[str]
    """A name for each file of earlier pairs, which changes with the file."""


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    return {
        "validation_share": plan.release(wildcards["recipe"]).options.validation_share,
        "earlier": [name for corpus in plan.corpora.values() for name in corpus["pair_files"]],
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.exports import pairing, whole_run
    from tsuzuri.exports.earlier_pairs import earlier_pairs, most_rows
    from tsuzuri.storage.schemas.exports import PAIRED
    from tsuzuri.storage.schemas.verdicts import PICTURE_USES
    from tsuzuri.storage.scratch import scratch_database

    tables, share = job.inputs["picture_uses"], job.settings["validation_share"]
    rows, earlier = whole_run.rows_in(PICTURE_USES, tables), job.inputs["earlier"]
    uses = (
        use
        for shard, table in enumerate(job.progress(tables, "shards", len(tables)))
        for use in pairing.uses_of(table, shard, share)
    )
    with scratch_database(job, (rows + most_rows(earlier)) * whole_run.ROW_BYTES) as db:
        batches = whole_run.batched(uses, pairing.USES)
        outcomes = pairing.choose_pairs(db, batches, rows, earlier_pairs(earlier), job.outputs["fingerprints"])
        counts = whole_run.write_outcomes(db, outcomes, PAIRED, job.outputs["paired"], [path.stem for path in tables])
    whole_run.count_steps(job.ledger, "pairs", pairing.steps_of(share, bool(earlier)), counts)
    job.ledger.tally("kept", "pairs", counts[None])
    job.ledger.check_error_budget("pairs", "pair_text", job.runtime["error_share"])


STAGE = Stage(
    run=run,
    settings=settings,
    revision=2,
    tools=["pyarrow", "numpy", "duckdb", "xxhash", "ada-url", "stringzilla"],
    environment="tables",
    needs=joining_the_run(0.005),
    ledger="pair/{recipe}",
    jobs=lambda plan, recipe: once(plan, recipe) if recipe["with_pairs"] else [],
)
