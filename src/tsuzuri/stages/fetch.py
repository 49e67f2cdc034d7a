"""Find the bytes of every wanted image URL in one bucket of hosts, or name the reason why there are none."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.images.sources.settings import FetchSettings
from tsuzuri.planning.stage import Needs, Stage, each_bucket
from tsuzuri.storage.ledgers import read_record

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


def due_again(plan: Plan, wildcards: Wildcards, ledger: Path) -> bool:
    """Whether a pack has been lost or cut since the job ran. Packs otherwise only grow."""
    try:
        sizes: dict[str, int] = read_record(ledger).facts.get("packs", {})
    except TsuzuriError:
        return True
    return any(not Path(path).exists() or Path(path).stat().st_size < size for path, size in sizes.items())


def run(job: Job[FetchSettings]) -> None:
    from tsuzuri.images.sources.bucket import fetch_bucket

    fetch_bucket(job)


STAGE = Stage(
    run=run,
    settings=settings,
    due_again=due_again,
    revision=3,
    tools=["pyarrow", "numpy", "aiohttp", "protego", "ada-url", "pydantic", "charset-normalizer"],
    environment="fetch",
    needs=Needs(2000, 3, "bucket", memory_grows=False, online=lambda plan, wildcards: not plan.images.source_stamp),
    ledger="fetch/{bucket}",
    jobs=each_bucket,
)
