"""Carried columns: those of all input tables together, so that every file of the `text` export has the same."""

from __future__ import annotations

from typing import TypedDict

from tsuzuri.core.job import Job
from tsuzuri.planning.stage import Needs, Stage


class Settings(TypedDict):
    pass


def run(job: Job[Settings]) -> None:
    from tsuzuri.storage.carried import types_in

    job.facts["carried"] = types_in(job.inputs["ledgers"]).to_text()


STAGE = Stage(
    run=run,
    settings=lambda plan, wildcards: Settings(),
    revision=1,
    tools=["pyarrow", "numpy"],
    environment="tables",
    needs=Needs(1000, 0, "run"),
    ledger="carried_columns/all",
    jobs=lambda plan, recipe: [{}] if plan.has_tables and "text" in plan.release(recipe["name"]).exports else [],
)
