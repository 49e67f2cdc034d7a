"""Images from the web: fetch what the packs do not know yet."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterable

from tsuzuri.config.network import Network
from tsuzuri.core.job import PROGRESS_SECONDS, Job
from tsuzuri.images.sources.history import History, open_history
from tsuzuri.images.sources.outage import OutageWatch
from tsuzuri.images.sources.worklist import Worklist
from tsuzuri.net import outcomes
from tsuzuri.net.client import Result, open_client
from tsuzuri.storage.packs import STORE

HOST_LOCKS = STORE / "hosts.lock"


def settle_from_web(job: Job, worklist: Worklist, other_urls: Callable[[int], Iterable[str]]) -> None:
    """For `other_urls`, see OutageWatch."""
    with open_history(worklist, Network.model_validate(job.runtime["network"]), job.settings["retry"]) as history:
        if worklist.count(None):
            asyncio.run(_fetch(job, worklist, history, other_urls))
            history.store_held()


async def _fetch(job: Job, worklist: Worklist, history: History, other_urls: Callable[[int], Iterable[str]]) -> None:
    total, seed = worklist.count(None), job.settings["retry"]
    counts: Counter[str] = Counter()
    due = time.monotonic() + PROGRESS_SECONDS

    async def keep(result: Result) -> None:
        nonlocal due
        history.keep(result)
        counts[result.outcome] += 1
        if time.monotonic() > due:
            job.say(f"{counts.total():,} of {total:,} URLs, {counts[outcomes.OK]:,} images")
            due = time.monotonic() + PROGRESS_SECONDS
        await watch.note(result)

    async def fetch(url: str) -> None:
        await keep(await client.fetch(url))

    async with open_client(Network.model_validate(job.runtime["network"]), lock_path=HOST_LOCKS) as client:
        watch = OutageWatch(client, worklist, other_urls)
        if job.settings["source"] == "img2dataset":
            from tsuzuri.images.sources import img2dataset

            await img2dataset.fetch(client, worklist, keep, seed, STORE / f"img2dataset-{job.settings['bucket']}")
        else:
            await client.each(worklist.open_by_host(seed), fetch)
        await watch.finish()
    job.say(f"tried {total:,} URLs: " + ", ".join(f"{name} {count:,}" for name, count in counts.most_common()))
    if counts.keys() & outcomes.TRANSIENT:
        job.say("some of these failures may pass; raise images.retry to try them again")
