"""Index: what can be known only over the whole run: copies, recurring lines, and which image URLs to fetch."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.judging.recipe import populations
from tsuzuri.judging.shortening import least_characters
from tsuzuri.planning.stage import Stage, joining_the_run, once
from tsuzuri.signals import catalogue

if TYPE_CHECKING:
    from tsuzuri.judging.criteria import Criterion
    from tsuzuri.judging.recipe import Duplicates, Population
    from tsuzuri.judging.whole_run.findings import LeastCharacters
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    finds_copies: bool
    duplicates: Duplicates
    populations: list[Population]
    """Those whose duplicates can be told without the images' verdicts."""
    least_characters: LeastCharacters
    url_criteria: list[Criterion]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    recipe = plan.recipes[wildcards["recipe"]]
    return {
        "finds_copies": recipe["finds_copies"],
        "duplicates": recipe["duplicates"],
        "populations": [each for each in populations(recipe) if each == "text" or not recipe["with_images"]],
        "least_characters": {
            "documents": least_characters(recipe["documents"]),
            "texts": least_characters(recipe["texts"]),
        },
        "url_criteria": [each for each in recipe["image_urls"] if each["signal"] in catalogue.URL_COUNTS],
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.judging.whole_run.duplicates import write_duplicates
    from tsuzuri.judging.whole_run.findings import write_findings
    from tsuzuri.judging.whole_run.image_urls import write_image_urls
    from tsuzuri.judging.whole_run.recurring_lines import find_recurring_lines
    from tsuzuri.judging.whole_run.standings import find_standings
    from tsuzuri.storage.parts import Slices, unpacked_bytes
    from tsuzuri.storage.schemas.verdicts import CANDIDATES
    from tsuzuri.storage.scratch import scratch_database

    given, outputs, paths, rules = job.settings, job.outputs, job.inputs["candidates"], job.settings["duplicates"]
    with scratch_database(job, unpacked_bytes(CANDIDATES, paths)) as db:
        candidates = Slices(db, "candidates", CANDIDATES, paths)
        with job.phase("copies"):
            standings = find_standings(db, candidates, rules, given["finds_copies"])
        with job.phase("recurring lines"):
            recurring = find_recurring_lines(db, candidates, standings, rules)
            tables = outputs["findings"], outputs["contenders"]
            write_findings(db, candidates, standings, recurring, given["least_characters"], tables)
        with job.phase("duplicates"):
            write_duplicates(db, outputs["contenders"], rules, given["populations"], outputs["duplicates"])
        with job.phase("image URLs"):
            write_image_urls(db, candidates, standings, given["url_criteria"], outputs["image_uses"], outputs["wanted"])


STAGE = Stage(
    run=run,
    settings=settings,
    revision=2,
    tools=["stringzilla", "pyarrow", "numpy", "duckdb"],
    environment="tables",
    needs=joining_the_run(0.005),
    ledger="index/{recipe}",
    jobs=lambda plan, recipe: once(plan, recipe) if recipe["with_index"] else [],
)
