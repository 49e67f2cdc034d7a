"""Extract: language scores and ordered text and image segments for each harvested page."""

from pathlib import Path

from tsuzuri.core.job import Job
from tsuzuri.extraction.documents import DocumentMaker
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.pages import PAGES


def run(job: Job) -> None:
    settings, step = job.settings, job.ledger.step("documents", "extract")
    model = Path(job.runtime["models"]["language"])
    maker = DocumentMaker(model, settings["engine"], settings["tables"], settings["page_seconds"], phase=job.phase)
    with DOCUMENTS.write(job.outputs["documents"]) as documents:
        for page in job.progress(PAGES.read(job.input("pages")), "pages"):
            document = maker.make(page)
            documents.add(document, size=sum(2 * len(segment["text"]) for segment in document["segments"] or []))
            if not document["error"]:
                step.kept += 1
            elif not page["error"]:
                step.error_reasons[document["error"]] += 1
        job.ledger.check_error_budget("documents", "extract", job.runtime["error_share"])
