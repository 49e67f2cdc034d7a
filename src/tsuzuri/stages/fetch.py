"""Find the bytes of every wanted image URL in one bucket of hosts, or name the reason why there are none."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core import partitions
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage, each_bucket

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    bucket: int
    buckets: int
    source: str
    retry: int
    path: str | None
    conditions: dict[str, object]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    images, stamp = plan.config.images, plan.images.source_stamp
    # These decide outcomes, so URLs that they had turned away get another chance.
    limits = plan.config.network.model_dump(include={"allow_private_addresses", "max_bytes", "max_redirects"})
    return {
        "bucket": int(wildcards["bucket"]),
        "buckets": len(plan.buckets),
        "source": images.source,
        "retry": images.retry,
        "path": images.path if stamp else None,
        "conditions": {"files": stamp} if stamp else limits,
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.images.sources import local
    from tsuzuri.images.sources.worklist import Worklist
    from tsuzuri.storage.schemas.images import FETCHED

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


def _wanted(job: Job[Settings]) -> Iterator[tuple[int, str]]:
    from tsuzuri.storage.schemas.verdicts import WANTED_URLS

    bucket = partitions.in_bucket(job.settings["bucket"], job.settings["buckets"])
    for path in job.inputs["wanted"]:
        for batch in WANTED_URLS.batches(path, between=("partition", bucket[0], bucket[-1])):
            rows = zip(batch["partition"].to_pylist(), batch["url"].to_pylist(), strict=True)
            yield from (row for row in rows if row[0] in bucket)


def _urls_of_any_bucket(job: Job[Settings], hosts: int) -> Iterator[str]:
    """One URL each of up to that many hosts."""
    from tsuzuri.core import urls
    from tsuzuri.storage.schemas.verdicts import WANTED_URLS

    seen: set[str] = set()
    for path in job.inputs["wanted"]:
        for row in WANTED_URLS.read(path):
            if len(seen) == hosts:
                return
            if (host := urls.host_of(row["url"])) not in seen:
                seen.add(host)
                yield row["url"]


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    tools=["pyarrow", "numpy", "aiohttp", "protego", "ada-url", "pydantic", "charset-normalizer"],
    environment="fetch",
    needs=Needs(2000, 3, "bucket", online=lambda plan, wildcards: not plan.images.source_stamp),
    after=["index"],
    ledger="fetch/{bucket}",
    jobs=each_bucket,
)
