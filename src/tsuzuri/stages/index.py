"""Index: what only the whole run shows: repeated ids, the reach of withdrawals, copies, and the images to fetch."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.judging.recipe import IndexSettings
from tsuzuri.planning.stage import Stage, joining_the_run, once
from tsuzuri.signals import catalogue
from tsuzuri.storage.checksums import fingerprint

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


def settings(plan: Plan, wildcards: Wildcards) -> IndexSettings:
    from tsuzuri.planning.corpora import fingerprint_files

    recipe = plan.recipes[wildcards["recipe"]]
    return {
        "finds_copies": recipe["finds_copies"],
        "duplicates": recipe["duplicates"],
        "corpora": [{"step": step, "files": fingerprint_files(corpus)} for step, corpus in plan.corpora.items()],
        "corpora_stamp": fingerprint([list(corpus["files"]) for corpus in plan.corpora.values()]),
        "with_images": recipe["with_images"],
        "url_criteria": [each for each in recipe["image_urls"] if each["signal"] in catalogue.URL_COUNTS],
    }


def run(job: Job[IndexSettings]) -> None:
    from tsuzuri.judging.whole_run.indexing import index

    index(job)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=3,
    measures=["url_counts"],
    tools=["stringzilla", "pyarrow", "numpy", "duckdb", "ada-url"],
    environment="tables",
    needs=joining_the_run(0.005),
    ledger="index/{recipe}",
    jobs=once,
)
