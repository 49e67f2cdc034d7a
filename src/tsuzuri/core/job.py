"""What a stage is given to run with."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from tsuzuri.core.ledger import Ledger

T = TypeVar("T")
PROGRESS_SECONDS = 30


@dataclass
class Job:
    """Paths are relative to the run folder, which is the working directory."""

    settings: dict[str, Any]
    """What shapes the output. A change reruns the job."""
    inputs: dict[str, list[Path]] = field(default_factory=dict)
    outputs: dict[str, Path] = field(default_factory=dict)
    """By name, without the ledger, which the runner writes with the checksums of all these files."""
    wildcards: dict[str, str] = field(default_factory=dict)
    runtime: dict[str, Any] = field(default_factory=dict)
    """What does not shape the output, and so reruns nothing: `network`, `error_share`, `profile` and `memory_mb`."""
    threads: int = 1
    name: str = "job"
    ledger: Ledger = field(default_factory=Ledger)
    extra_outputs: list[Path] = field(default_factory=list)
    """Files that the job wrote but Snakemake does not know, for the runner to checksum."""
    facts: dict[str, Any] = field(default_factory=dict)
    """What the ledger file should say that is not a sum, such as the checksums of inputs."""
    phases: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(lambda: {"wall": 0.0, "cpu": 0.0}))

    def input(self, name: str) -> Path:
        (path,) = self.inputs[name]
        return path

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """Add the block's time to a named phase, when the run is profiled."""
        if not self.runtime.get("profile"):
            yield
            return
        wall, cpu = time.perf_counter(), time.thread_time()
        try:
            yield
        finally:
            self.phases[name]["wall"] += time.perf_counter() - wall
            self.phases[name]["cpu"] += time.thread_time() - cpu

    def say(self, message: str) -> None:
        print(f"{self.name}: {message}", file=sys.stderr, flush=True)

    def progress(self, items: Iterable[T], unit: str, total: int | None = None) -> Iterator[T]:
        """Pass items through, and say how far the job is twice a minute."""
        due = time.monotonic() + PROGRESS_SECONDS
        for done, item in enumerate(items):
            if time.monotonic() > due:
                self.say(f"{done:,}{f' of {total:,}' if total else ''} {unit}")
                due = time.monotonic() + PROGRESS_SECONDS
            yield item
