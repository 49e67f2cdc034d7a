"""Ingest: documents out of a Parquet file of text that is already extracted."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage
from tsuzuri.storage.checksums import xxh128_of_file

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan
    from tsuzuri.planning.sources import Source


class Settings(TypedDict):
    sources: list[Source]
    columns: dict[str, str]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    return {"sources": plan.sources[wildcards["shard"]], "columns": plan.config.input.parquet_columns.model_dump()}


def run(job: Job[Settings]) -> None:
    from tsuzuri.storage.schemas.documents import DOCUMENTS
    from tsuzuri.storage.text_tables import read_documents

    (source,) = job.settings["sources"]
    path, step = Path(source["location"]), job.ledger.step("documents", "read")
    with DOCUMENTS.write(job.outputs["documents"]) as documents:
        for rows in read_documents(path, source["name"], job.settings["columns"]):
            documents.add_batch(rows)
            step.kept += len(rows)
            job.heartbeat.update("rows", step.kept)
    job.facts["files"] = [
        {
            "name": source["name"],
            "remote": False,
            "bytes": path.stat().st_size,
            "xxh128": xxh128_of_file(path),
            "damage": [],
        }
    ]


STAGE = Stage(
    run=run,
    settings=settings,
    revision=2,
    tools=["pyarrow", "numpy", "xxhash"],
    environment="tables",
    needs=Needs(1000, 0.3, "shard"),
    ledger="ingest/{shard}",
    jobs=lambda plan, recipe: [{"shard": name} for name, shard in plan.shards.items() if shard.is_table],
)
