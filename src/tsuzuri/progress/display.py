"""Progress as the person who started the run sees it."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from typing import TextIO

from tsuzuri.core.heartbeat import JobProgress
from tsuzuri.progress.state import SAVE_SECONDS, Jobs, RunState
from tsuzuri.report.table import counted, duration, size

Beats = Mapping[str, Sequence[JobProgress]]
"""Those of the running jobs, by stage."""


class Display:
    """Shows nothing, for when Snakemake's own output is wanted or none is."""

    seconds: float = SAVE_SECONDS
    """Between two updates."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def begin(self, state: RunState) -> None: ...

    def update(self, state: RunState, beats: Beats) -> None: ...

    def stage_done(self, stage: str, state: RunState) -> None: ...

    def end(self, state: RunState) -> None: ...


class Lines(Display):
    """For a file or a pipe: a line when a stage ends, and others at pauses that grow from 30 s to 30 min."""

    def begin(self, state: RunState) -> None:
        waiting = sum(jobs.total - jobs.done for jobs in state.stages.values())
        self._say(state, f"{counted(waiting, 'job')} to run. Add -p to see Snakemake's own output.")

    def update(self, state: RunState, beats: Beats) -> None:
        if time.time() - self._said > min(1800, max(30, (time.time() - state.started) / 10)):
            stages = (
                f"{stage} {jobs.done:,}/{jobs.total:,} ({activity(jobs, beats.get(stage, []))})"
                for stage, jobs in state.stages.items()
                if jobs.running or jobs.failed
            )
            self._say(state, "; ".join([*stages, overall(state)]))

    def stage_done(self, stage: str, state: RunState) -> None:
        total = state.stages[stage].total
        self._say(state, f"{stage} {total:,}/{total:,} done; {overall(state)}")

    def _say(self, state: RunState, text: str) -> None:
        self._said = time.time()
        print(clock(state), text, file=self._stream, flush=True)


def display_on(stream: TextIO) -> Display:
    if stream.isatty() and os.environ.get("TERM") != "dumb":
        from tsuzuri.progress.terminal import LiveTable

        return LiveTable(stream)
    return Lines(stream)


def beats_by_stage(beats: Iterable[JobProgress]) -> Beats:
    found: dict[str, list[JobProgress]] = {}
    for beat in beats:
        found.setdefault(beat["job"].split()[0], []).append(beat)
    return found


def activity(jobs: Jobs, beats: Sequence[JobProgress]) -> str:
    """How many of a stage's jobs run or have failed, and what the running ones have got through together."""
    parts = [f"{count:,} {word}" for count, word in ((jobs.running, "running"), (jobs.failed, "failed")) if count]
    for unit in dict.fromkeys(unit for beat in beats if jobs.running for unit in beat["counts"]):
        counts = [beat["counts"][unit] for beat in beats if unit in beat["counts"]]
        done, total = sum(count["done"] for count in counts), sum(count["total"] or 0 for count in counts)
        amounts = [done, total] if all(count["total"] for count in counts) else [done]
        words = " of ".join(map(size if unit == "bytes" else "{:,}".format, amounts))
        parts.append(words if unit == "bytes" else f"{words} {unit}")
    return ", ".join(parts)


def overall(state: RunState) -> str:
    done, total = (sum(getattr(jobs, name) for jobs in state.stages.values()) for name in ("done", "total"))
    left = f", about {time_left(state.seconds_left)} left" if state.seconds_left else ""
    return f"{done:,} of {counted(total, 'job')}{left}"


def time_left(seconds: float) -> str:
    return f"{max(1, round(seconds))} s" if seconds < 10 else duration(seconds)


def clock(state: RunState) -> str:
    return f"[{timedelta(seconds=round(time.time() - state.started))}]"
