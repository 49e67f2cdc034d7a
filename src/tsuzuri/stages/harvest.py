"""Harvest: see to it that the store holds the pages with kana of each of a shard's WARC files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, cast

from tsuzuri.core.captures import HarvestedFile
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.net.failures import MissingError, UnavailableError
from tsuzuri.planning.stage import Needs, Stage
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.ledgers import read_record

if TYPE_CHECKING:
    import io

    from tsuzuri.net.resuming import ResumingStream
    from tsuzuri.planning.plan import Plan
    from tsuzuri.planning.sources import Source
    from tsuzuri.warc.members import Readable

UNAVAILABLE_IN_A_ROW = 3
"""Then the server is down, and each further file would only be waited for as long."""


class Settings(TypedDict):
    sources: list[Source]
    language_hints: bool
    page_bytes: int
    salvage: bool
    base_url: str


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    return {
        "sources": plan.sources[wildcards["shard"]],
        "language_hints": plan.config.input.language_hints,
        "page_bytes": plan.config.limits.page_bytes,
        "salvage": plan.config.input.salvage,
        "base_url": plan.config.input.base_url,
    }


def due_again(plan: Plan, wildcards: Wildcards, ledger: Path) -> bool:
    """A missing file waits until the run has finished, or a run that is stopped and resumed would never get on."""
    try:
        files: list[HarvestedFile] = read_record(ledger).facts["files"]
    except TsuzuriError:
        return True
    if not all(Path(file["table"]).exists() for file in files if file["table"]):
        return True
    if not plan.config.input.salvage:
        return any(file["damage"] for file in files)
    releases = Path("work/ledgers/release").glob("*.json")
    return any(file["missing"] and file["remote"] for file in files) and any(
        release.stat().st_mtime > ledger.stat().st_mtime for release in releases
    )


def run(job: Job[Settings]) -> None:
    from importlib.metadata import version

    from tsuzuri.net.opt_outs import unchecked_notices
    from tsuzuri.warc.harvesting import Harvester, missing_file
    from tsuzuri.warc.migration import adopt_first_harvests

    settings, unavailable = job.settings, 0
    files: list[HarvestedFile] = []
    problems: list[str] = []
    sources = settings["sources"]
    with job.phase("migrate"):
        remote = [(source["name"], source["location"]) for source in sources if source["kind"] != "file"]
        adopt_first_harvests(job.wildcards["shard"], remote)
    harvester = Harvester(job, settings["page_bytes"], settings["language_hints"], settings["salvage"])
    code = [STAGE.revision, *map(version, STAGE.libraries)]
    for source in job.progress(sources, "WARC files", len(sources)):
        name, is_local = source["name"], source["kind"] == "file"
        stamp = fingerprint([source, code]) if is_local else None
        try:
            file = harvester.harvest(name, source["location"], stamp, partial(_open, source, job), distrusted=False)
            unavailable = 0
        except (MissingError, UnavailableError) as error:
            unavailable += isinstance(error, UnavailableError)
            if unavailable == UNAVAILABLE_IN_A_ROW:
                raise TsuzuriError("\n  ".join([*problems, str(error)])) from None
            file = missing_file(name, not is_local, str(error), job.ledger)
        files.append(file)
        shown = source["location"] if is_local else name
        problems += [fault if file["missing"] else f"{shown}: {fault}" for fault in file["damage"][:1]]
    if problems and not settings["salvage"]:
        advice = "The other files are stored. Mend these, or set `input.salvage: true` to go on with what can be read."
        raise TsuzuriError("\n  ".join(["these files are missing or damaged:", *problems]) + f"\n{advice}")
    for file in files:
        for fault in file["damage"]:
            job.say(f"salvaged {file['name']}: {fault}")
    for notice in unchecked_notices(job.ledger):
        job.say(notice)
    job.ledger.check_error_budget("documents", "html", job.runtime["error_share"])
    job.ledger.check_error_budget("documents", "kana", job.runtime["error_share"])
    job.facts["files"] = files
    job.extra_outputs += [Path(file["table"]) for file in files if file["table"]]


@contextmanager
def _open(source: Source, job: Job[Settings]) -> Iterator[tuple[Readable, int | None]]:
    """The file, and its size if that is known."""
    if source["kind"] == "file":
        path = Path(source["location"])
        try:
            file = path.open("rb", buffering=0)
        except OSError as error:
            raise MissingError(f"{path} cannot be opened ({error.strerror}).") from None
        with file:
            yield file, path.stat().st_size
        return
    from tsuzuri.config.network import Network
    from tsuzuri.core.secrets import with_secrets
    from tsuzuri.net.download import open_archive

    if source["kind"] == "crawl":
        url = with_secrets(job.settings["base_url"]).rstrip("/") + "/" + source["location"]
    else:
        url = with_secrets(source["location"])
    with open_archive(url, Network.model_validate(job.runtime["network"])) as opened:
        stream = cast("io.BufferedReader[ResumingStream]", opened)
        stream.peek()  # The size comes with the first answer.
        yield stream, stream.raw.size


def _is_remote(plan: Plan, wildcards: Wildcards) -> bool:
    return plan.shards[wildcards["shard"]].is_remote


STAGE: Stage[Settings] = Stage(
    run=run,
    settings=settings,
    untracked=["salvage", "base_url"],
    due_again=due_again,
    revision=3,
    libraries=["chardetng-py", "fastwarc"],
    tools=["pyarrow", "numpy", "ada-url", "deflate", "stringzilla", "xxhash", "pydantic"],
    environment="harvest",
    needs=Needs(1000, 3, "shard", online=_is_remote, reads_archive=_is_remote),
    ledger="harvest/{shard}",
    jobs=lambda plan, recipe: [{"shard": name} for name, shard in plan.shards.items() if not shard.is_table],
)
