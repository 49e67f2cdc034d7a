"""Measure: each document's text signals, and the hashes that duplicate removal needs."""

from typing import Any

from tsuzuri.core.documents import paragraphs
from tsuzuri.core.job import Job
from tsuzuri.signals.measuring import DocumentMeasurer
from tsuzuri.storage.schemas.columns import number_columns
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.signals import SIGNALS


def run(job: Job) -> None:
    measurer = DocumentMeasurer(job.settings["words"], job.settings["signals"])
    with SIGNALS.write(job.outputs["signals"], number_columns(measurer.names)) as signals:
        for document in job.progress(DOCUMENTS.read(job.input("documents"), ["url", "segments"]), "documents"):
            row: dict[str, Any] = {}
            if document["segments"] is not None:
                parts = paragraphs(document["segments"])
                with job.phase("signals"):
                    row |= measurer.measure(parts, document["url"])
                if job.settings["hashes"]:
                    with job.phase("hashes"):
                        row |= _hashes("\n".join(parts))
            signals.add(row)


def _hashes(text: str) -> dict[str, Any]:
    from tsuzuri.signals.minhash import signature
    from tsuzuri.text.editing import line_hash

    return {
        "text_hash": line_hash(text),
        "minhash": signature(text),
        "line_hashes": list({line_hash(line): None for line in text.split("\n") if line.strip()}),
    }
