"""Find the bytes of every wanted image URL in one bucket of hosts, or name the reason why there are none."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.images.sources.settings import FetchSettings
from tsuzuri.planning.stage import Needs, Stage, each_bucket

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


def settings(plan: Plan, wildcards: Wildcards) -> FetchSettings:
    images, stamp = plan.config.images, plan.images.source_stamp
    # These decide outcomes, so URLs that they had turned away get another chance.
    limits = plan.config.network.model_dump(include={"allow_private_addresses", "max_bytes", "max_redirects"})
    return {
        "bucket": int(wildcards["bucket"]),
        "buckets": len(plan.buckets),
        "source": images.source,
        "retry": images.retry,
        "host_budget": images.host_budget,
        "path": images.path if stamp else None,
        "conditions": {"files": stamp} if stamp else limits,
    }


def run(job: Job[FetchSettings]) -> None:
    from tsuzuri.images.sources.bucket import fetch_bucket

    fetch_bucket(job)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=2,
    tools=["pyarrow", "numpy", "aiohttp", "protego", "ada-url", "pydantic", "charset-normalizer"],
    environment="fetch",
    needs=Needs(2000, 3, "bucket", memory_grows=False, online=lambda plan, wildcards: not plan.images.source_stamp),
    after=["index"],
    ledger="fetch/{bucket}",
    jobs=each_bucket,
)
