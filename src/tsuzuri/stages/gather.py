"""Gather: what fetching and inspection found, sorted back into the shards that use each image."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.judging.criteria import Criterion, failed_criteria
from tsuzuri.planning.stage import Needs, Stage, once
from tsuzuri.signals import catalogue

if TYPE_CHECKING:
    import pyarrow as pa

    from tsuzuri.planning.plan import Plan
    from tsuzuri.storage.scratch import Scratch

OUTAGE_FAILURES = 10


class Settings(TypedDict):
    size_criteria: list[Criterion]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    return {"size_criteria": plan.recipes[wildcards["recipe"]]["image_sizes"]}


def run(job: Job[Settings]) -> None:
    from tsuzuri.images.names import HEADER, PIXELS
    from tsuzuri.storage.schemas.images import FETCHED, INSPECTED
    from tsuzuri.storage.schemas.verdicts import IMAGE_FACTS, IMAGE_USES, WANTED_URLS
    from tsuzuri.storage.scratch import scratch_database

    folder = Path("work/scratch/gather") / job.wildcards["recipe"]
    with scratch_database(folder, job.runtime["memory_mb"], job.threads) as db:
        db.view("uses", IMAGE_USES, job.inputs["image_uses"])
        db.view("wanted", WANTED_URLS, job.inputs["wanted"])
        db.view("all_fetched", FETCHED, job.inputs["fetched"])
        db.view("inspected", INSPECTED, job.inputs["inspected"])
        _check_for_outage(db)
        # Counts take in only what this recipe asked for, so that adding a recipe changes no other's result.
        db.run("CREATE VIEW fetched AS FROM all_fetched SEMI JOIN wanted USING (url)")
        db.run("CREATE TABLE pictures (sha256 VARCHAR, picture VARCHAR)")
        db.insert("pictures", _pictures_of_accepted_size(db, job.settings["size_criteria"]))
        db.run("""
            CREATE TABLE picture_counts AS
            SELECT picture, count(*) AS picture_documents
            FROM (SELECT DISTINCT picture, shard, row FROM uses JOIN fetched USING (url) JOIN pictures USING (sha256))
            GROUP BY picture
        """)
        db.write(
            IMAGE_FACTS,
            job.outputs["image_facts"],
            """
            FROM uses
            LEFT JOIN fetched USING (url) LEFT JOIN inspected USING (sha256) LEFT JOIN picture_counts USING (picture)
            ORDER BY shard, row, url
            """,
            [*catalogue.URL_COUNTS, *HEADER, *PIXELS, "picture_documents"],
        )


def _check_for_outage(db: Scratch) -> None:
    """A fetch job sees only its own hosts, and may have too few to tell an outage from dead links."""
    from tsuzuri.net import outcomes

    transient = ", ".join(f"'{name}'" for name in outcomes.TRANSIENT)
    failures = db.value(f"SELECT count(*) FROM all_fetched WHERE outcome IN ({transient})")
    if failures > OUTAGE_FAILURES and not db.value("SELECT count(sha256) FROM all_fetched"):
        raise TsuzuriError(
            f"no image could be fetched, and {failures:,} URLs failed for reasons that may pass. "
            "Check the network, then raise `images.retry` by one."
        )


def _pictures_of_accepted_size(db: Scratch, criteria: list[Criterion]) -> Iterator[pa.RecordBatch]:
    from tsuzuri.images.names import HEADER

    for batch in db.batches(f"SELECT sha256, picture, {', '.join(HEADER)} FROM inspected WHERE picture IS NOT NULL"):
        accepted = [not failed_criteria(criteria, row) for row in batch.select(list(HEADER)).to_pylist()]
        yield batch.select(["sha256", "picture"]).filter(accepted)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=2,
    tools=["pyarrow", "numpy", "duckdb"],
    environment="tables",
    needs=Needs(lambda plan: 4000 * min(4, 1 + plan.size // 10_000), 0.005, "run", threads=4),
    after=["inspect"],
    ledger="gather/{recipe}",
    jobs=lambda plan, recipe: once(plan, recipe) if recipe["with_images"] else [],
)
