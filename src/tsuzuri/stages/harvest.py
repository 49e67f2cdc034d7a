"""Harvest: the pages that hold kana, out of one shard's WARC files."""

from __future__ import annotations

import shutil
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.core.ledger import Ledger
from tsuzuri.planning.stage import Needs, Stage
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.ledgers import JobRecord, checksums_of, read_record, write_record

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan
    from tsuzuri.planning.sources import Source
    from tsuzuri.warc.members import Readable


class Settings(TypedDict):
    sources: list[Source]
    salvage: bool
    page_bytes: int
    base_url: str


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    return {
        "sources": plan.sources[wildcards["shard"]],
        "salvage": plan.config.input.salvage,
        "page_bytes": plan.config.limits.page_bytes,
        "base_url": plan.config.input.base_url,
    }


def run(job: Job[Settings]) -> None:
    """Each file's pages are first kept on their own, so that a job that is killed resumes at the next file."""
    from tsuzuri.storage.schemas.pages import PAGES

    folder = Path("work/partial") / job.wildcards["shard"]
    sources = job.settings["sources"]
    parts = [
        folder / f"{fingerprint([source, job.settings['salvage'], job.settings['page_bytes']])}.parquet"
        for source in sources
    ]
    job.facts["files"] = []
    for source, part in job.progress(zip(sources, parts, strict=True), "WARC files", len(sources)):
        record = _finished(part) or _harvest(job, source, part)
        job.ledger.add(record.ledger)
        job.facts["files"].append(record.facts)
    job.ledger.check_error_budget("documents", "html", job.runtime["error_share"])
    job.ledger.check_error_budget("documents", "kana", job.runtime["error_share"])
    if len(parts) == 1:
        parts[0].replace(job.outputs["pages"])
    else:
        with job.phase("merge"), PAGES.write(job.outputs["pages"]) as pages:
            for part in parts:
                for batch in PAGES.batches(part):
                    pages.add_batch(batch)
    shutil.rmtree(folder)


def _finished(part: Path) -> JobRecord | None:
    with suppress(TsuzuriError, FileNotFoundError):
        record = read_record(part.with_suffix(".json"))
        if record.outputs == checksums_of([part]):
            return record
    return None


def _harvest(job: Job[Settings], source: Source, part: Path) -> JobRecord:
    from tsuzuri.storage.schemas.pages import PAGES
    from tsuzuri.warc.reader import WarcReader

    ledger = Ledger()
    with job.phase("read"), _open(source, job) as stream, PAGES.write(part) as pages:
        reader = WarcReader(
            stream,
            source["name"],
            ledger,
            max_page_bytes=job.settings["page_bytes"],
            salvage=job.settings["salvage"],
            shown_as=source["location"] if source["kind"] == "file" else None,
        )
        for page in job.progress(reader.pages(), f"pages with kana from {source['name']}"):
            pages.add(page, size=2 * len(page["html"] or ""))
    for damage in reader.damage[:10]:
        job.say(f"salvaged {source['name']}: {damage}")
    facts = {
        "name": source["name"],
        "remote": source["kind"] != "file",
        "bytes": reader.inflater.offset,
        "xxh128": reader.inflater.checksum.hexdigest(),
        "damage": reader.damage[:10],
    }
    record = JobRecord("harvest", job.wildcards, ledger, checksums_of([part]), {}, facts)
    write_record(part.with_suffix(".json"), record)
    return record


def _open(source: Source, job: Job[Settings]) -> AbstractContextManager[Readable]:
    if source["kind"] == "file":
        return Path(source["location"]).open("rb", buffering=0)
    from tsuzuri.config.network import Network
    from tsuzuri.core.secrets import with_secrets
    from tsuzuri.net.download import open_url

    network = Network.model_validate(job.runtime["network"])
    if source["kind"] == "crawl":
        return open_url(with_secrets(job.settings["base_url"]).rstrip("/") + "/" + source["location"], network)
    return open_url(with_secrets(source["location"]), network)


STAGE = Stage(
    run=run,
    settings=settings,
    untracked=["base_url"],
    revision=1,
    libraries=["chardetng-py", "fastwarc"],
    tools=["pyarrow", "numpy", "ada-url", "deflate", "stringzilla", "xxhash", "pydantic"],
    environment="harvest",
    needs=Needs(1000, 3, "shard", online=lambda plan, wildcards: plan.shards[wildcards["shard"]].is_remote),
    ledger="harvest/{shard}",
    jobs=lambda plan, recipe: [{"shard": name} for name, shard in plan.shards.items() if not shard.is_table],
)
