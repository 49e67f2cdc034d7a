"""Ingest: documents out of a Parquet file of text that is already extracted."""

import uuid
from pathlib import Path

from tsuzuri.core.documents import text_segment
from tsuzuri.core.job import Job
from tsuzuri.storage.checksums import xxh128_of_file
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.text_tables import read_texts


def run(job: Job) -> None:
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
