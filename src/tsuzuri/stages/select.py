"""Select: what the steps over the whole run need of each page of one shard, its recipe's first verdict included."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.judging.recipe import PageSettings, page_rules, user_lists
from tsuzuri.planning.stage import Needs, Stage, each_shard
from tsuzuri.signals import catalogue

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


def settings(plan: Plan, wildcards: Wildcards) -> PageSettings:
    return {"recipe": page_rules(plan.recipes[wildcards["recipe"]]), **user_lists(plan.lists)}


def run(job: Job[PageSettings]) -> None:
    from tsuzuri.judging.candidates import write_candidates

    write_candidates(job)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=3,
    measures=["page", "flag", "url"],
    libraries=[*catalogue.libraries_on("url"), "ada-url"],
    tools=["pyarrow", "numpy", "xxhash", "pillow", "ahocorasick-rs", "stringzilla", "charset-normalizer"],
    environment="judge",
    needs=Needs(1000, 0.1, "shard"),
    ledger="select/{recipe}/{shard}",
    jobs=lambda plan, recipe: each_shard(plan, recipe) if recipe["with_select"] else [],
)
