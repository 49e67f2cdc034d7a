"""Ingest: documents out of a Parquet file of text that is already extracted."""

from __future__ import annotations

import uuid
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.documents import text_segment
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
    from tsuzuri.storage.text_tables import read_texts

    (source,) = job.settings["sources"]
    path, step = Path(source["location"]), job.ledger.step("documents", "read")
    with DOCUMENTS.write(job.outputs["documents"]) as documents:
        for row, (url, text) in enumerate(job.progress(read_texts(path, job.settings["columns"]), "rows")):
            step.kept += 1
            document = {
                "doc_id": str(uuid.uuid5(uuid.NAMESPACE_URL, f"{source['name']} {row} {url}")),
                "url": url or "",
                "title": "",
                "opted_out": False,
                # One segment, so that the text comes out exactly as it went in.
                "segments": [text_segment(text)] if text else [],
            }
            documents.add(document, size=2 * len(text or ""))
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
    revision=1,
    tools=["pyarrow", "numpy", "xxhash"],
    environment="tables",
    needs=Needs(1000, 0.3, "shard"),
    ledger="ingest/{shard}",
    jobs=lambda plan, recipe: [{"shard": name} for name, shard in plan.shards.items() if shard.is_table],
)
