"""Harvest a crawl's first files ahead of the rest, so that their samples can decide on the language guesses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.harvesting.settings import LIBRARIES, NEEDS, REVISION, TOOLS, HarvestSettings, harvest_settings
from tsuzuri.planning.stage import Stage

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


def settings(plan: Plan, wildcards: Wildcards) -> HarvestSettings:
    """A bad file holds up no other shard from here. `harvest` names it."""
    whole = harvest_settings(plan, wildcards)
    return {**whole, "sources": whole["sources"][: whole["first_files"]], "salvage": True}


def run(job: Job[HarvestSettings]) -> None:
    from tsuzuri.harvesting.harvester import Harvester

    Harvester(job).harvest_all()


# It lists no `jobs`, since `harvest` finds these pages in the store and counts them.
STAGE = Stage(
    run=run,
    settings=settings,
    untracked=["language_hints", "salvage", "base_url", "first_files"],
    revision=REVISION,
    libraries=LIBRARIES,
    tools=TOOLS,
    environment="harvest",
    needs=NEEDS,
    ledger="check_guesses/{shard}",
)
