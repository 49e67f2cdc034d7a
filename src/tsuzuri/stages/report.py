"""Report: one recipe's page, tables and figures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan
    from tsuzuri.report.settings import ReportSettings


def settings(plan: Plan, wildcards: Wildcards) -> ReportSettings:
    from tsuzuri.planning.provenance import provenance

    lists = {"takedown": plan.lists["takedown"], "block_hosts": plan.lists["block_hosts"]}
    return {
        **provenance(plan, plan.recipes[wildcards["recipe"]]),
        "recipe": plan.recipes[wildcards["recipe"]],
        "recipes": plan.recipes,
        "lists": {name: source for name, source in lists.items() if source},
        "host_budget": plan.config.images.host_budget,
        "host_rate": plan.config.network.host_requests_per_second,
    }


def run(job: Job[ReportSettings]) -> None:
    from tsuzuri.report.building import build_report

    build_report(job)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=3,
    tools=[
        "stringzilla",
        "pyarrow",
        "numpy",
        "jinja2",
        "reportlab",
        "pypdfium2",
        "pillow",
        "matplotlib-fontja",
        "pyyaml",
        "ada-url",
        "xxhash",
        "charset-normalizer",
    ],
    environment="report",
    needs=Needs(1000, 0.0002, "run"),
    ledger=None,
)
