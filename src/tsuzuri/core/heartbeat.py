"""How far each running job is: a small file that it rewrites now and then, for the display and `tsuzuri status`."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

FOLDER = Path("work/heartbeats")
SECONDS = 5


class Count(TypedDict):
    done: int
    total: int | None


class JobProgress(TypedDict):
    job: str
    """The stage, then its wildcards."""
    counts: dict[str, Count]
    """By what is counted, such as "WARC files". An outer loop comes before the loops inside it."""
    hosts: dict[str, float]
    """Seconds that the slowest image hosts still need."""


class Heartbeat:
    def __init__(self, job: str) -> None:
        self._progress: JobProgress = {"job": job, "counts": {}, "hosts": {}}
        self._path = FOLDER / f"{job.replace('/', ' ')}.json"
        self._due = time.monotonic() + SECONDS

    def update(self, unit: str, done: int, total: int | None = None, hosts: Mapping[str, float] | None = None) -> None:
        """Cheap enough to call for each item."""
        self._progress["counts"][unit] = {"done": done, "total": total}
        if hosts is not None:
            self._progress["hosts"] = dict(hosts)
        if time.monotonic() > self._due:
            self._due = time.monotonic() + SECONDS
            with suppress(OSError):  # A job does not fail over its progress.
                FOLDER.mkdir(parents=True, exist_ok=True)
                self._path.with_suffix(".new").write_text(json.dumps(self._progress), encoding="utf-8")
                self._path.with_suffix(".new").replace(self._path)

    def forget(self, unit: str) -> None:
        self._progress["counts"].pop(unit, None)

    def end(self) -> None:
        self._path.unlink(missing_ok=True)


def read_heartbeats(folder: Path, since: float) -> Iterator[JobProgress]:
    """Those written since then, as a killed job leaves its file behind."""
    for path in sorted((folder / FOLDER).glob("*.json")):
        with suppress(OSError, ValueError):  # The job has just ended.
            if path.stat().st_mtime >= since:
                yield json.loads(path.read_text(encoding="utf-8"))
