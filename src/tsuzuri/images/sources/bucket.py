"""One fetch job: its share of the wanted URLs, settled from the configured source and written as a table."""

import math
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from tsuzuri.core import partitions, urls
from tsuzuri.core.job import Job
from tsuzuri.images.sources import local
from tsuzuri.images.sources.settings import FetchSettings
from tsuzuri.images.sources.worklist import Worklist
from tsuzuri.storage.schemas.images import FETCHED
from tsuzuri.storage.schemas.verdicts import WANTED_URLS

SECONDS_TO_WIND_UP = 300


def fetch_bucket(job: Job[FetchSettings]) -> None:
    source, path = job.settings["source"], job.settings["path"]
    stop_at = time.monotonic() + _working_seconds(job.runtime.get("minutes"))
    with closing(Worklist(_wanted(job))) as worklist:
        with job.phase("fetch"):
            if path is None:
                from tsuzuri.images.sources.web import settle_from_web

                settle_from_web(job, worklist, partial(_one_url_a_host, job.inputs["wanted"]), stop_at)
            elif source == "manifest":
                local.settle_from_manifest(worklist, path)
            else:
                local.settle_from_webdataset(worklist, path)
        with job.phase("write"), FETCHED.write(job.outputs["fetched"]) as fetched:
            for row in worklist.rows():
                fetched.add(row)
                job.ledger.tally("fetch_outcomes", row["outcome"])
                if row["length"] and path is None:
                    job.ledger.tally("fetch_bytes", "stored", row["length"])


def _working_seconds(minutes: float | None) -> float:
    """The rest of the limit is for the start of the job, the requests under way and the table.

    >>> _working_seconds(2), _working_seconds(600), _working_seconds(None)
    (60, 32100.0, inf)
    """
    return math.inf if minutes is None else max(30 * minutes, 0.9 * 60 * minutes - SECONDS_TO_WIND_UP)


def _wanted(job: Job[FetchSettings]) -> Iterator[tuple[int, str, int]]:
    bucket = partitions.in_bucket(job.settings["bucket"], job.settings["buckets"])
    for path in job.inputs["wanted"]:
        for batch in WANTED_URLS.batches(path, between=("partition", bucket[0], bucket[-1])):
            rows = ((row["partition"], row["url"], row["priority"]) for row in batch.to_pylist())
            yield from (row for row in rows if row[0] in bucket)


def _one_url_a_host(tables: list[Path], hosts: int) -> Iterator[str]:
    """Of up to that many hosts, from any bucket."""
    seen: set[str] = set()
    for path in tables:
        for row in WANTED_URLS.read(path):
            if len(seen) == hosts:
                return
            if (host := urls.host_of(row["url"])) not in seen:
                seen.add(host)
                yield row["url"]
