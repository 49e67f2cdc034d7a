"""Images from the web: fetch what the packs do not know yet, within each host's budget and the job's time."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import timedelta
from itertools import islice

from tsuzuri.config.network import Network
from tsuzuri.core.captures import UNCHECKED
from tsuzuri.core.errors import UNEXPECTED, TsuzuriError
from tsuzuri.core.job import Job
from tsuzuri.core.ledger import Ledger, Step
from tsuzuri.images.sources.history import History, open_history
from tsuzuri.images.sources.outage import OutageWatch
from tsuzuri.images.sources.settings import FetchSettings
from tsuzuri.images.sources.worklist import Worklist
from tsuzuri.net import outcomes
from tsuzuri.net.client import Client, Result, open_client
from tsuzuri.net.content import IMAGES
from tsuzuri.net.opt_outs import unchecked_notices
from tsuzuri.net.scheduler import Scheduler
from tsuzuri.storage.packs import STORE, file_sizes

HOST_LOCKS = STORE / "locks"
HOSTS_IN_THE_LEDGER = 10
HOSTS_SHOWN = 5
SECONDS_WORTH_A_FORECAST = 60
LEAST_SECONDS_FOR_A_URL = 0.2
"""A host that takes longer than this, and twice as long as the rate allows, gets less than the whole budget."""


OtherUrls = Callable[[int], Iterable[str]]


def settle_from_web(job: Job[FetchSettings], worklist: Worklist, other_urls: OtherUrls, stop_at: float) -> None:
    """For `other_urls`, see OutageWatch. Raises if work is left at `stop_at`, a time on the monotonic clock."""
    network = Network.model_validate(job.runtime["network"])

    async def fetch() -> None:
        async with open_client(network, IMAGES, HOST_LOCKS) as client:
            await _Session(job, client, worklist, history, other_urls).run(count, stop_at)

    with open_history(worklist, network, job.settings["retry"]) as history:
        if count := worklist.choose_urls(job.settings["host_budget"]):
            _say_forecast(job, worklist, network)
            asyncio.run(fetch())
    _check_error_budget(worklist.count(UNEXPECTED), count, job.runtime["error_share"])
    worklist.settle_rest(outcomes.OVER_BUDGET)
    worklist.drop_placeholders()
    job.facts["packs"] = file_sizes(worklist.partitions())
    if unchecked := worklist.count_from_earlier_releases():
        job.ledger.tally(UNCHECKED, "images", unchecked)
        job.say(*unchecked_notices(job.ledger))
    _note_largest_hosts(job, worklist, network)


def _check_error_budget(unexpected: int, tried: int, share: float) -> None:
    """Dead links are the web's nature. Only bugs count."""
    step = Step(kept=tried - unexpected, error_reasons=Counter({UNEXPECTED: unexpected}))
    Ledger({"images": {"fetch": step}}).check_error_budget("images", "fetch", share)


def _note_largest_hosts(job: Job[FetchSettings], worklist: Worklist, network: Network) -> None:
    for host in worklist.largest_hosts(HOSTS_IN_THE_LEDGER):
        seconds = (host.urls - host.left_over) / network.host_requests_per_second
        job.ledger.tally("fetch_host_urls", host.name, host.urls)
        job.ledger.tally("fetch_host_seconds", host.name, math.ceil(seconds))
        if host.left_over:
            job.ledger.tally("fetch_host_left_over", host.name, host.left_over)
            job.say(f"{host.left_over:,} URLs of {host.name} are left over; raise images.host_budget to fetch them")


def _say_forecast(job: Job[FetchSettings], worklist: Worklist, network: Network) -> None:
    for host in islice(worklist.chosen_by_host(), HOSTS_SHOWN):
        if (seconds := round(host.size / network.host_requests_per_second)) >= SECONDS_WORTH_A_FORECAST:
            job.say(f"{host.name} will take at least {timedelta(seconds=seconds)} for {host.size:,} URLs")


class _Session:
    """One job's time on the network."""

    def __init__(
        self, job: Job[FetchSettings], client: Client, worklist: Worklist, history: History, other_urls: OtherUrls
    ) -> None:
        self._job, self._client, self._worklist, self._history = job, client, worklist, history
        self._counts: Counter[str] = Counter()
        self._settled_before, self._images_before = worklist.count_settled(), worklist.count(outcomes.OK)
        self._out_of_time = asyncio.Event()
        self._watch = OutageWatch(client, worklist, other_urls)
        seconds_for_a_url = max(LEAST_SECONDS_FOR_A_URL, 2 / client.network.host_requests_per_second)
        self._scheduler = Scheduler(
            client, self._keep, job.settings["host_budget"] * seconds_for_a_url, self._out_of_time
        )

    async def run(self, count: int, stop_at: float) -> None:
        asyncio.get_running_loop().call_later(stop_at - time.monotonic(), self._out_of_time.set)
        telling = asyncio.create_task(self._report_progress(count))
        try:
            if self._job.settings["source"] == "img2dataset":
                await self._pass_with_img2dataset()
            await self._scheduler.run(self._worklist.chosen_by_host())
            await self._watch.finish()
        finally:
            telling.cancel()
        self._history.store_held()
        self._say_result()
        if self._out_of_time.is_set() and (left := count - self._counts.total()):
            raise TsuzuriError(
                f"stopped before its time limit, with {left:,} URLs to go. "
                "Nothing is lost: the job's next attempt, or the same command, goes on from here."
            )

    async def _pass_with_img2dataset(self) -> None:
        from tsuzuri.images.sources.img2dataset import FirstPass

        settings = self._job.settings
        scratch = STORE / f"img2dataset-{settings['bucket']}"
        await FirstPass(self._client, self._keep, scratch, self._out_of_time).run(self._worklist.chosen_interleaved())
        self._worklist.choose_urls(settings["host_budget"])

    async def _report_progress(self, count: int) -> None:
        settled, images = self._settled_before, self._images_before
        while True:
            slowest = self._scheduler.slowest(HOSTS_SHOWN)
            self._job.heartbeat.update("URLs", settled + self._counts.total(), settled + count, slowest)
            self._job.heartbeat.update("images", images + self._counts[outcomes.OK])
            await asyncio.sleep(1)

    async def _keep(self, result: Result) -> None:
        self._history.keep(result)
        self._counts[result.outcome] += 1
        if result.outcome == outcomes.OK:
            self._history.store_held(but_for=self._watch.doubted)
        await self._watch.note(result)

    def _say_result(self) -> None:
        listed = ", ".join(f"{name} {count:,}" for name, count in self._counts.most_common())
        self._job.say(f"tried {self._counts.total():,} URLs: {listed}")
        if self._counts.keys() & outcomes.TRANSIENT:
            self._job.say("some of these failures may pass; raise images.retry to try them again")
