"""Ingest: documents out of a Parquet or JSONL file of text that is already extracted."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage
from tsuzuri.storage.checksums import xxh128_of_file

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan
    from tsuzuri.planning.sources import Source

_ERRORS_NAMED = 20
"""In the log. The verdicts have them all."""


class Settings(TypedDict):
    sources: list[Source]
    columns: dict[str, str | None]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    return {"sources": plan.sources[wildcards["shard"]], "columns": plan.config.input.parquet_columns.model_dump()}


def run(job: Job[Settings]) -> None:
    from tsuzuri.storage.carried import CarriedTypes
    from tsuzuri.storage.schemas.documents import DOCUMENTS
    from tsuzuri.storage.text_tables import documents_of, passed_by, read_texts

    (source,) = job.settings["sources"]
    path, step, carried = Path(source["location"]), job.ledger.step("documents", "read"), CarriedTypes()
    passed = passed_by(path)
    with DOCUMENTS.write(job.outputs["documents"]) as documents:
        for texts in read_texts(path, job.settings["columns"], carried):
            for rows in documents_of(texts, source["name"], passed):
                documents.add_batch(rows)
            for row in texts.select(["number", "url", "error"]).filter(texts["error"].is_valid()).to_pylist():
                step.error_reasons[row["error"]] += 1
                if step.errors <= _ERRORS_NAMED:
                    job.say(f"{path}, row {row['number']} ({row['url'] or 'no URL'!r:.200}): {row['error']}")
            step.kept += texts["error"].null_count
            job.heartbeat.update("rows", step.entered)
        job.ledger.check_error_budget("documents", "read", job.runtime["error_share"])
    job.facts["carried"] = carried.to_text()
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
    revision=3,
    tools=["pyarrow", "numpy", "xxhash", "charset-normalizer"],
    environment="tables",
    needs=Needs(1000, 0.3, "shard"),
    ledger="ingest/{shard}",
    jobs=lambda plan, recipe: [{"shard": name} for name, shard in plan.shards.items() if shard.is_table],
)
