"""Clean: each page's junk lines, and the hashes of its other lines for `count_lines`."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.cleaning.settings import Cleaning, cleaning_of, removes_lines
from tsuzuri.core.batches import document_batches
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.core.locations import PACKAGE
from tsuzuri.planning.stage import Needs, Stage, each_cleaned_shard
from tsuzuri.storage.checksums import fingerprint, sha256_of_file

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    cleaning: Cleaning
    model: str


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    return {"cleaning": cleaning_of(plan.recipes_cleaning(wildcards)[0]), "model": _model_checksum()}


@cache
def _model_checksum() -> str:
    files = (path for path in (PACKAGE / "cleaning").iterdir() if path.is_file() and path.suffix != ".py")
    return fingerprint(sorted(map(sha256_of_file, files)))


def run(job: Job[Settings]) -> None:
    from tsuzuri.cleaning.page_lines import page_lines
    from tsuzuri.storage.schemas.documents import DOCUMENTS
    from tsuzuri.storage.schemas.lines import PAGE_LINES

    documents = DOCUMENTS.read(job.input("documents"), ["url", "segments", "markup", "passed"])
    with PAGE_LINES.write(job.outputs["lines"]) as table:
        for batch in document_batches(job.progress(documents, "documents"), lambda document: document):
            for row in page_lines(batch, job.settings["cleaning"]):
                table.add(row)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=3,
    libraries=["ada-url"],
    tools=["pyarrow", "numpy", "xxhash", "ahocorasick-rs", "stringzilla"],
    environment="measure",
    needs=Needs(1000, 0.2, "shard"),
    ledger="clean/{cleaning}/{shard}",
    jobs=lambda plan, recipe: each_cleaned_shard(plan, recipe) if removes_lines(recipe) else [],
)
