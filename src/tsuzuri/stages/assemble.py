"""Assemble: one shard's final documents under one recipe, and a verdict for every document and image."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, repeat
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypedDict

from tsuzuri.core.captures import capture_of
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage, each_shard
from tsuzuri.signals import catalogue

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan
    from tsuzuri.storage.tables import TableFormat

LISTED_HOSTS = 500
"""A ledger names this many of its shard's hosts, so that the report's cost does not grow with the corpus."""


class Settings(TypedDict):
    recipe: dict[str, Any]
    words: dict[str, Any]
    block_hosts: list[str] | dict[str, str]
    takedown: list[str] | dict[str, str]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    recipe = {key: value for key, value in plan.recipes[wildcards["recipe"]].items() if key != "description"}
    return {
        "recipe": recipe,
        "words": plan.lists["words"],
        "block_hosts": plan.lists["block_hosts"],
        "takedown": plan.lists["takedown"],
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.judging import image_judging
    from tsuzuri.judging.assembly import Assembled, Assembler
    from tsuzuri.storage.schemas.columns import number_columns
    from tsuzuri.storage.schemas.documents import DOCUMENTS
    from tsuzuri.storage.schemas.verdicts import FINAL, FINDINGS, IMAGE_FACTS, IMAGE_VERDICTS, SELECTED, VERDICTS

    findings = _by_document(job, "findings", FINDINGS)
    image_facts = _by_document(job, "image_facts", IMAGE_FACTS)
    assembler = Assembler(job.settings, job.ledger)
    with SELECTED.open(job.input("selected")) as table:
        signal_names = [name for name in table.schema_arrow.names if name != "rejected_by"]
    rows = zip(DOCUMENTS.read(job.input("documents")), SELECTED.read(job.input("selected")), strict=True)
    with (
        FINAL.write(job.outputs["final"]) as finals,
        VERDICTS.write(job.outputs["verdicts"], number_columns(signal_names)) as verdicts,
        IMAGE_VERDICTS.write(job.outputs["image_verdicts"], number_columns(image_judging.SIGNALS)) as images,
    ):
        for document, signals in job.progress(rows, "documents"):
            found, facts = _merged(next(findings)), {row["url"]: row for row in next(image_facts)}
            rejected_by = signals.pop("rejected_by")
            result = Assembled(rejected_by) if rejected_by else assembler.assemble(document, signals, found, facts)
            final = result.final
            exported = {
                "in_interleaved": bool(final and final["in_interleaved"]),
                "in_text": bool(final and final["in_text"]),
            }
            verdicts.add({**capture_of(document), **found, **signals, **exported, "rejected_by": result.rejected_by})
            for image in result.images:
                sha256 = image.facts["sha256"]
                identity = {"doc_id": document["doc_id"], "url": image.url, "sha256": sha256}
                images.add(identity | image.signals | {"rejected_by": image.rejected_by})
            if result.final:
                finals.add(result.final, size=sum(4 * len(segment["text"]) for segment in result.final["segments"]))
    job.ledger.keep_most_common("hosts", LISTED_HOSTS)


def _by_document(job: Job[Settings], name: str, table: TableFormat) -> Iterator[list[dict[str, Any]]]:
    """For each document of the shard in turn, its rows in a table of the whole run."""
    rows = (row for path in job.inputs[name] for row in table.read(path, where=("shard", job.wildcards["shard"])))
    position = 0
    for number, group in groupby(rows, itemgetter("row")):
        yield from repeat([], number - position)
        yield list(group)
        position = number + 1
    yield from repeat([])


def _merged(findings: list[dict[str, Any]]) -> dict[str, Any]:
    if findings and findings[0]["duplicate"]:
        return findings[0]
    return {"recurring_lines": [finding["recurring_line"] for finding in findings]}


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    libraries=[*catalogue.libraries_on("url"), "ada-url", "fugashi", "unidic-lite", "emoji"],
    tools=["pyarrow", "numpy", "xxhash", "pillow", "ahocorasick-rs", "stringzilla", "charset-normalizer"],
    environment="judge",
    needs=Needs(2000, 0.3, "shard"),
    after=["gather"],
    ledger="assemble/{recipe}/{shard}",
    jobs=each_shard,
    results=lambda plan, recipe: [
        f"results/{recipe['name']}/{kind}/{shard}.parquet"
        for kind in ("verdicts", "image_verdicts")
        for shard in plan.shards
    ],
)
