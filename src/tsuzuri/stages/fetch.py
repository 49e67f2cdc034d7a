"""Find the bytes of every wanted image URL in one bucket of hosts, or name the reason why there are none."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

from tsuzuri.core import partitions, urls
from tsuzuri.core.job import Job
from tsuzuri.images.sources import local
from tsuzuri.images.sources.worklist import Worklist
from tsuzuri.storage.schemas.images import FETCHED
from tsuzuri.storage.schemas.verdicts import WANTED_URLS


def run(job: Job) -> None:
    settings = job.settings
    with closing(Worklist(_wanted(job))) as worklist:
        with job.phase("fetch"):
            if settings["source"] == "manifest":
                local.settle_from_manifest(worklist, settings["path"])
            elif settings["source"] == "webdataset":
                local.settle_from_webdataset(worklist, settings["path"])
            else:
                from tsuzuri.images.sources.web import settle_from_web

                settle_from_web(job, worklist, partial(_urls_of_any_bucket, job))
        with job.phase("write"), FETCHED.write(job.outputs["fetched"]) as fetched:
            for row in worklist.rows():
                fetched.add(row)
                job.ledger.tally("fetch_outcomes", row["outcome"])
                if row["length"] and settings["source"] not in local.SOURCES:
                    job.ledger.tally("fetch_bytes", "stored", row["length"])


def _wanted(job: Job) -> Iterator[tuple[int, str]]:
    bucket = partitions.in_bucket(job.settings["bucket"], job.settings["buckets"])
    for path in job.inputs["wanted"]:
        for batch in WANTED_URLS.batches(path, between=("partition", bucket[0], bucket[-1])):
            rows = zip(batch["partition"].to_pylist(), batch["url"].to_pylist(), strict=True)
            yield from (row for row in rows if row[0] in bucket)


def _urls_of_any_bucket(job: Job, hosts: int) -> Iterator[str]:
    """One URL each of up to that many hosts."""
    seen: set[str] = set()
    for path in job.inputs["wanted"]:
        for row in WANTED_URLS.read(path):
            if len(seen) == hosts:
                return
            if (host := urls.host_of(row["url"])) not in seen:
                seen.add(host)
                yield row["url"]
