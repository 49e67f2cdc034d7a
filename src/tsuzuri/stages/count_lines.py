"""Count lines: over the whole run, those that belong to a page's site or to another of its articles."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tsuzuri.cleaning.settings import Recurrence
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Stage, joining_the_run

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan

_WIDENING = 4
"""A page's list of lines becomes a row for each, in several tables."""


def settings(plan: Plan, wildcards: Wildcards) -> Recurrence:
    recurrence = plan.recipes_cleaning(wildcards)[0]["recurring_lines"]
    assert recurrence
    return recurrence


def run(job: Job[Recurrence]) -> None:
    from tsuzuri.cleaning.recurring_lines import write_recurring_lines
    from tsuzuri.storage.parts import Slices, unpacked_bytes
    from tsuzuri.storage.schemas.lines import PAGE_LINES
    from tsuzuri.storage.scratch import scratch_database

    with scratch_database(job, _WIDENING * unpacked_bytes(PAGE_LINES, job.inputs["lines"])) as db:
        pages = Slices(db, "pages", PAGE_LINES, job.inputs["lines"])
        write_recurring_lines(db, pages, job.settings, job.outputs["recurring"])


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    tools=["pyarrow", "numpy", "duckdb"],
    environment="tables",
    needs=joining_the_run(0.005),
    ledger="count_lines/{cleaning}",
    jobs=lambda plan, recipe: [{"cleaning": plan.cleaning(recipe["name"])}] if recipe["recurring_lines"] else [],
)
