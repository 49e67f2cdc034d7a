"""The time that a run still needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from tsuzuri.core.heartbeat import JobProgress


@dataclass
class StageTimes:
    weight: float
    """The time that a job asks a cluster for. It says how the stages compare until each has been seen at work."""
    waiting: int = 0
    finished: list[float] = field(default_factory=list)
    """The seconds that each job took."""
    running: list[tuple[float, JobProgress | None]] = field(default_factory=list)
    """Each job's seconds so far, and its beat."""


def seconds_left(stages: Sequence[StageTimes], slots: int) -> float | None:
    """As if the stages ran one after another, each on `slots` jobs at a time. None until a job tells its pace."""
    paces = [_seconds_per_job(stage) for stage in stages]
    known = [(pace, stage.weight) for pace, stage in zip(paces, stages, strict=True) if pace is not None]
    if not known:
        return None
    per_weight = sum(pace for pace, _ in known) / sum(weight for _, weight in known)
    total = 0.0
    for stage, pace in zip(stages, paces, strict=True):
        usual = per_weight * stage.weight if pace is None else pace
        running = [_rest_of_job(seconds, beat, usual) for seconds, beat in stage.running]
        longest = max([*running, usual if stage.waiting else 0])
        total += max(longest, (sum(running) + stage.waiting * usual) / slots)
    return total


def share_done(beat: JobProgress | None) -> float | None:
    """
    >>> share_done({"counts": {"files": {"done": 1, "total": 4}, "bytes": {"done": 5, "total": 10}}})
    0.375
    """
    share = None
    for count in reversed(beat["counts"].values()) if beat else []:
        if count["total"]:
            share = min(1.0, (count["done"] + (share or 0)) / count["total"])
    return share


def _seconds_per_job(stage: StageTimes) -> float | None:
    projected = [seconds / share for seconds, beat in stage.running if (share := share_done(beat))]
    return fmean(times) if (times := stage.finished + projected) else None


def _rest_of_job(seconds: float, beat: JobProgress | None, usual: float) -> float:
    share = share_done(beat)
    # A job that is overdue is taken to need a little more.
    rest = seconds / share - seconds if share else max(usual - seconds, seconds / 10)
    return max([rest, *(beat["hosts"].values() if beat else [])])
