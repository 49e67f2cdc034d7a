"""Harvest: the pages that hold kana, out of one shard's WARC files."""

import shutil
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job
from tsuzuri.core.ledger import Ledger
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.ledgers import JobRecord, checksums_of, read_record, write_record
from tsuzuri.storage.schemas.pages import PAGES
from tsuzuri.warc.members import Readable
from tsuzuri.warc.reader import WarcReader


def run(job: Job) -> None:
    """Each file's pages are first kept on their own, so that a job that is killed resumes at the next file."""
    folder = Path("work/partial") / job.wildcards["shard"]
    sources = job.settings["sources"]
    parts = [folder / f"{fingerprint(job.settings | {'sources': source})}.parquet" for source in sources]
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


def _harvest(job: Job, source: Mapping[str, str], part: Path) -> JobRecord:
    ledger = Ledger()
    with job.phase("read"), _open(source, job.runtime) as stream, PAGES.write(part) as pages:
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


def _open(source: Mapping[str, str], runtime: Mapping[str, Any]) -> AbstractContextManager[Readable]:
    if source["kind"] == "file":
        return Path(source["location"]).open("rb", buffering=0)
    from tsuzuri.net.download import open_url

    prefix = runtime["base_url"].rstrip("/") + "/" if source["kind"] == "crawl" else ""
    return open_url(prefix + source["location"], runtime["network"])
