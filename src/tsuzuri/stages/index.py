"""Index: what can be known only over the whole run: duplicates, recurring lines, and which image URLs to fetch."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.planning.stage import Needs, Stage, once
from tsuzuri.signals import catalogue

if TYPE_CHECKING:
    from tsuzuri.judging.criteria import Criterion
    from tsuzuri.judging.recipe import Duplicates
    from tsuzuri.planning.plan import Plan
    from tsuzuri.storage.scratch import Scratch


class Settings(TypedDict):
    duplicates: Duplicates
    url_criteria: list[Criterion]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    recipe = plan.recipes[wildcards["recipe"]]
    counted = [criterion for criterion in recipe["image_urls"] if criterion["signal"] in catalogue.URL_COUNTS]
    return {"duplicates": recipe["duplicates"], "url_criteria": counted}


def run(job: Job[Settings]) -> None:
    from tsuzuri.judging.duplicates import find_duplicates
    from tsuzuri.judging.recurring_lines import find_recurring_lines
    from tsuzuri.storage.schemas.verdicts import CANDIDATES
    from tsuzuri.storage.scratch import scratch_database

    folder = Path("work/scratch/index") / job.wildcards["recipe"]
    with scratch_database(folder, job.runtime["memory_mb"], job.threads) as db:
        db.view("candidates", CANDIDATES, job.inputs["candidates"])
        with job.phase("duplicates"):
            find_duplicates(db, job.settings["duplicates"])
        with job.phase("recurring lines"):
            find_recurring_lines(db, job.settings["duplicates"])
        with job.phase("findings"):
            _write_findings(db, job.outputs["findings"])
        with job.phase("image URLs"):
            _write_image_urls(db, job)


def _write_findings(db: Scratch, path: Path) -> None:
    from tsuzuri.storage.schemas.verdicts import FINDINGS

    db.run("""
        CREATE TABLE originals AS
        SELECT rank AS survivor, doc_id AS duplicate_of, url AS duplicate_of_url
        FROM candidates JOIN (FROM ranked WHERE rank IN (SELECT survivor FROM duplicates)) USING (shard, row)
    """)
    db.write(
        FINDINGS,
        path,
        """
        SELECT shard, row, step AS duplicate, duplicate_of, duplicate_of_url
        FROM duplicates JOIN ranked USING (rank) JOIN originals USING (survivor)
        UNION ALL BY NAME SELECT shard, row, line AS recurring_line FROM recurring
        ORDER BY shard, row, recurring_line
        """,
    )


def _write_image_urls(db: Scratch, job: Job[Settings]) -> None:
    from tsuzuri.storage.schemas.verdicts import IMAGE_USES, WANTED_URLS

    db.run("""
        CREATE VIEW uses AS
        SELECT shard, row, image.url AS url, image.occurrences AS occurrences, image.partition AS partition
        FROM (SELECT shard, row, unnest(images) AS image FROM candidates SEMI JOIN survivors USING (shard, row))
    """)
    db.run("""
        CREATE TABLE counts AS
        SELECT url, min(partition) AS partition, sum(occurrences)::BIGINT AS url_occurrences, count(*) AS url_documents
        FROM uses GROUP BY url
    """)
    db.write(
        IMAGE_USES,
        job.outputs["image_uses"],
        "SELECT shard, row, url, url_occurrences, url_documents FROM uses JOIN counts USING (url) ORDER BY ALL",
    )
    with WANTED_URLS.write(job.outputs["wanted"]) as wanted:
        for batch in db.batches("FROM counts WHERE partition IS NOT NULL ORDER BY partition, url"):
            for row in batch.to_pylist():
                if not failed_criteria(job.settings["url_criteria"], row):
                    wanted.add(row)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    tools=["pyarrow", "numpy", "duckdb"],
    environment="tables",
    needs=Needs(lambda plan: 4000 * min(4, 1 + plan.size // 10_000), 0.005, "run", threads=4),
    after=["select"],
    ledger="index/{recipe}",
    jobs=lambda plan, recipe: once(plan, recipe) if recipe["with_index"] else [],
)
