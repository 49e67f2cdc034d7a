"""Following a run's jobs as they start and end. rules/progress.smk passes on what Snakemake says of them."""

import socket
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tsuzuri.core.heartbeat import JobProgress, read_heartbeats
from tsuzuri.progress.display import Display, beats_by_stage
from tsuzuri.progress.estimate import StageTimes, seconds_left
from tsuzuri.progress.state import SAVE_SECONDS, Failure, Jobs, Outcome, RunState
from tsuzuri.report.table import counted
from tsuzuri.running.runner import ERROR_PREFIX

_NO_MESSAGE = "it ended without a message, as a job does that is killed for its memory or its time."


class PlannedJob(NamedTuple):
    id: int
    stage: str
    name: str
    """As in its own messages."""
    log: str
    ledger: str | None
    is_needed: bool
    """False when it is up to date."""
    minutes: float
    """What it asks a cluster for."""


class Tracker:
    def __init__(self, jobs: Iterable[PlannedJob], display: Display) -> None:
        """`jobs` come in the order of their stages."""
        self._display = display
        self._state = RunState(socket.gethostname(), time.time(), time.time())
        self._jobs: dict[int, PlannedJob] = {}
        self._times: dict[str, StageTimes] = {}
        for job in jobs:
            counts = self._state.stages.setdefault(job.stage, Jobs())
            counts.total += 1
            counts.done += not job.is_needed
            if job.is_needed:
                self._jobs[job.id] = job
                self._times.setdefault(job.stage, StageTimes(job.minutes))
        self._outdated = {job.ledger for job in self._jobs.values() if job.ledger and Path(job.ledger).exists()}
        self._running: dict[int, float] = {}
        self._failures: dict[int, Failure] = {}
        self._beats: dict[str, JobProgress] = {}
        self._slots = 1
        self._lock, self._ended = threading.RLock(), threading.Event()
        self._save()
        display.begin(self._state)
        threading.Thread(target=self._keep_up, daemon=True).start()

    @property
    def has_failures(self) -> bool:
        return bool(self._failures)

    @property
    def has_ended(self) -> bool:
        return self._ended.is_set()

    def started(self, job_id: int) -> None:
        with self._lock:
            if job := self._jobs.get(job_id):
                self._running[job_id] = time.monotonic()
                self._slots = max(self._slots, len(self._running))
                self._failures.pop(job_id, None)  # It is being tried again.
                self._outdated.discard(job.ledger or "")

    def finished(self, job_id: int) -> None:
        with self._lock:
            if job_id in self._running:
                stage = self._jobs[job_id].stage
                self._times[stage].finished.append(time.monotonic() - self._running.pop(job_id))
                counts = self._state.stages[stage]
                counts.done += 1
                if counts.done == counts.total:
                    self._refresh()
                    self._display.stage_done(stage, self._state)

    def failed(self, job_id: int, executor_says: str | None) -> None:
        with self._lock:
            if self._running.pop(job_id, None) is not None:
                job = self._jobs[job_id]
                message = _last_error(Path(job.log)) or f"{job.name}: {executor_says or _NO_MESSAGE}".strip()
                self._failures[job_id] = Failure(job.name, message, job.log)

    def end(self, outcome: Outcome) -> list[str]:
        """The lines that say what failed."""
        with self._lock:
            self._ended.set()
            self._running.clear()
            if outcome == "stopped":  # Jobs that the interrupt killed have not failed.
                self._failures = {key: each for key, each in self._failures.items() if _last_error(Path(each.log))}
            self._state.outcome = outcome
            self._save()
            self._display.end(self._state)
        alike: dict[str, list[Failure]] = {}
        for failure in self._state.failures if outcome == "failed" else []:
            alike.setdefault(failure.message.removeprefix(failure.job), []).append(failure)
        lines = []
        for first, *others in alike.values():
            more = f" The same ended {counted(len(others), 'other job')}." if others else ""
            lines += [f"{ERROR_PREFIX}{first.message}{more}", f"  Log: {Path(first.log).resolve()}"]
        return lines

    def _keep_up(self) -> None:
        while not self._ended.wait(self._display.seconds):
            with self._lock:
                if not self._ended.is_set():
                    self._save() if time.time() > self._state.updated + SAVE_SECONDS else self._refresh()
                    self._display.update(self._state, beats_by_stage(self._beats.values()))

    def _save(self) -> None:
        self._beats = {beat["job"]: beat for beat in read_heartbeats(Path(), self._state.started)}
        self._refresh()
        self._state.updated, self._state.outdated = time.time(), sorted(self._outdated)
        with suppress(OSError):  # On a full disk, the jobs say so.
            self._state.save()

    def _refresh(self) -> None:
        state, now = self._state, time.monotonic()
        state.failures = list(self._failures.values())
        failed = [self._jobs[job_id].stage for job_id in self._failures]
        for stage, times in self._times.items():
            times.running = [
                (now - since, self._beats.get(job.name))
                for job_id, since in self._running.items()
                if (job := self._jobs[job_id]).stage == stage
            ]
            counts = state.stages[stage]
            counts.running, counts.failed = len(times.running), failed.count(stage)
            times.waiting = counts.total - counts.done - counts.running - counts.failed
        state.seconds_left = (
            seconds_left(list(self._times.values()), self._slots) if state.outcome == "running" else None
        )


def _last_error(log: Path) -> str | None:
    with suppress(OSError):
        _, found, message = ("\n" + log.read_text(encoding="utf-8", errors="replace")).rpartition("\n" + ERROR_PREFIX)
        return message.strip() if found else None
    return None
