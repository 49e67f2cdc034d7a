"""`tsuzuri status`: what a run folder's files say of its run. Nothing in the folder is written or locked."""

import os
import socket
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.heartbeat import JobProgress, read_heartbeats
from tsuzuri.net import outcomes
from tsuzuri.planning.plan import Plan
from tsuzuri.progress.display import beats_by_stage
from tsuzuri.progress.state import Failure, Jobs, Outcome, RunState
from tsuzuri.report.summary import documents_read
from tsuzuri.report.totals import tally
from tsuzuri.running.wiring import Wiring
from tsuzuri.storage.ledgers import JobRecord, read_record
from tsuzuri.storage.locks import RUN_LOCK

SLOWEST_HOSTS = 5
SILENT_SECONDS = 120
"""A run that is led from another machine, and has not written its state for so long, has stopped."""


@dataclass
class SlowHost:
    host: str
    seconds: float
    """Still needed while it is being fetched. Afterwards, what it took at the allowed rate."""
    is_done: bool


@dataclass
class Status:
    state: Outcome
    seconds_elapsed: float | None
    seconds_left: float | None
    stages: dict[str, Jobs]
    failures: list[Failure]
    files_total: int
    files_read: int = 0
    pages_read: int = 0
    documents_kept: dict[str, dict[str, int]] = field(default_factory=dict)
    """By recipe: `interleaved` and `text`, in the shards that are assembled."""
    images_fetched: int = 0
    image_urls_tried: int = 0
    slowest_hosts: list[SlowHost] = field(default_factory=list)
    disk_bytes: dict[str, int] = field(default_factory=dict)
    """By folder."""
    running_jobs: list[JobProgress] = field(default_factory=list)


def read_status(folder: Path) -> Status:
    plan, state = Plan.load(folder), RunState.load(folder)
    outdated = set(state.outdated if state else ())
    expected = Wiring(plan).ledgers_by_stage(plan.recipes)
    written = {
        stage: [folder / path for path in paths if path not in outdated and (folder / path).exists()]
        for stage, paths in expected.items()
    }
    stages = {stage: Jobs(len(paths), len(written[stage])) for stage, paths in expected.items()}
    if state:
        stages = state.stages | {stage: jobs for stage, jobs in stages.items() if stage not in state.stages}
    elif stages["release"].done == stages["release"].total:
        # 0.1.0 keeps no state, and finishes without the stages that came later.
        stages = {stage: jobs for stage, jobs in stages.items() if jobs.done}
    outcome = _outcome(folder, state, stages)
    is_running = state is not None and outcome == "running"
    for jobs in () if is_running else stages.values():
        jobs.running = 0
    status = Status(
        state=outcome,
        seconds_elapsed=round((time.time() if is_running else state.updated) - state.started, 1) if state else None,
        seconds_left=state.seconds_left if state and is_running else 0 if outcome == "finished" else None,
        stages=stages,
        failures=state.failures if state else [],
        files_total=sum(shard.files for shard in plan.shards.values()),
        running_jobs=list(read_heartbeats(folder, state.started)) if state and is_running else [],
        disk_bytes={name: _bytes_under(folder / name) for name in ("work", "results", "models", "logs", ".snakemake")},
    )
    _count_input(status, [*written.get("harvest", []), *written.get("ingest", [])])
    # A release's ledger holds the sum of its shards', which are large.
    releases = written.get("release", [])
    unreleased = plan.recipes.keys() - {path.stem for path in releases}
    _count_kept(status, plan, [*releases, *(p for p in written.get("assemble", []) if p.parent.name in unreleased)])
    _count_images(status, written.get("fetch", []))
    return status


def _outcome(folder: Path, state: RunState | None, stages: dict[str, Jobs]) -> Outcome:
    # Some cluster file systems show a lock only on the machine that holds it.
    elsewhere = state and state.outcome == "running" and state.host != socket.gethostname()
    if _is_locked(folder / RUN_LOCK) or (state and elsewhere and time.time() < state.updated + SILENT_SECONDS):
        return state.outcome if state else "running"
    if state and state.outcome == "failed":
        return "failed"
    return "finished" if all(jobs.done == jobs.total for jobs in stages.values()) else "stopped"


def _is_locked(path: Path) -> bool:
    """Only asks: taking the lock for a moment could turn away a run that is starting."""
    with suppress(OSError), path.open("rb") as file:
        try:
            os.lockf(file.fileno(), os.F_TEST, 1)
        except (BlockingIOError, PermissionError):
            return True
    return False


def _records(paths: Sequence[Path]) -> Iterator[JobRecord]:
    for path in paths:
        try:
            yield read_record(path)
        except TsuzuriError:
            if path.exists():  # Else its job has just begun again.
                raise


def _done_so_far(status: Status, stage: str, unit: str) -> int:
    beats = beats_by_stage(status.running_jobs).get(stage, [])
    return sum(beat["counts"][unit]["done"] for beat in beats if unit in beat["counts"])


def _count_input(status: Status, ledgers: Sequence[Path]) -> None:
    status.files_read = _done_so_far(status, "harvest", "WARC files")
    for record in _records(ledgers):
        status.files_read += sum(not file.get("missing") for file in record.facts["files"])
        status.pages_read += documents_read(record.ledger)


def _count_kept(status: Status, plan: Plan, ledgers: Sequence[Path]) -> None:
    kept: dict[str, Counter[str]] = {name: Counter() for name in plan.recipes}
    for record in _records(ledgers):
        kept[record.wildcards["recipe"]].update(tally(record.ledger, "kept"))
    for name, recipe in plan.recipes.items():
        kinds = {"interleaved": recipe["with_interleaved"], "text": recipe["with_text"]}
        status.documents_kept[name] = {kind: kept[name][f"{kind}_documents"] for kind in kinds if kinds[kind]}


def _count_images(status: Status, ledgers: Sequence[Path]) -> None:
    status.images_fetched = _done_so_far(status, "fetch", "images")
    status.image_urls_tried = _done_so_far(status, "fetch", "URLs")
    hosts = [SlowHost(*host, is_done=False) for beat in status.running_jobs for host in beat["hosts"].items()]
    for record in _records(ledgers):
        fetches = tally(record.ledger, "fetch_outcomes")
        status.images_fetched += fetches[outcomes.OK]
        status.image_urls_tried += fetches.total()
        hosts += [SlowHost(*host, is_done=True) for host in tally(record.ledger, "fetch_host_seconds").items()]
    status.slowest_hosts = sorted(hosts, key=lambda each: (each.is_done, -each.seconds, each.host))[:SLOWEST_HOSTS]


def _bytes_under(folder: Path | str) -> int:
    total = 0
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):  # Files come and go during a run.
                is_folder = entry.is_dir(follow_symlinks=False)
                total += _bytes_under(entry.path) if is_folder else entry.stat(follow_symlinks=False).st_size
    return total
