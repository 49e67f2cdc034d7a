"""Score: each document's perplexity. It is apart from `measure` because its model is large and often not needed."""

from pathlib import Path

from tsuzuri.core.documents import plain_text
from tsuzuri.core.job import Job
from tsuzuri.signals.perplexity import PerplexityScorer
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.signals import PERPLEXITIES


def run(job: Job) -> None:
    with job.phase("load model"):
        scorer = PerplexityScorer(Path(job.runtime["models"]["perplexity"]), job.settings["tokens"])
    with job.phase("score"), PERPLEXITIES.write(job.outputs["perplexities"]) as perplexities:
        for document in job.progress(DOCUMENTS.read(job.input("documents"), ["segments"]), "documents"):
            perplexities.add(scorer.score(plain_text(document["segments"] or [])))
