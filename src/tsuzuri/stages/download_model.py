"""Get one model file from the cache or its publisher, and check it against its pinned checksum."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    url: str
    sha256: str


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    from tsuzuri.planning.models import DOWNLOADS

    url, sha256 = DOWNLOADS[wildcards["file"]]
    return {"url": url, "sha256": sha256}


def run(job: Job[Settings]) -> None:
    from tsuzuri.config.network import Network
    from tsuzuri.net.model_cache import get_model

    network = Network.model_validate(job.runtime["network"])
    get_model(job.settings["url"], job.settings["sha256"], job.outputs["model"], network)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    tools=["ada-url", "pydantic"],
    environment="fetch",
    needs=Needs(500, 0, "run", set_up_minutes=120, online=lambda plan, wildcards: True),
    ledger="models/{file}",
)
