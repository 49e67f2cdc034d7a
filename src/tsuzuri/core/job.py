"""What a stage is given to run with."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypedDict, TypeVar, cast

from tsuzuri.core.heartbeat import Heartbeat
from tsuzuri.core.ledger import Ledger

T = TypeVar("T")
S = TypeVar("S", bound=Mapping[str, object])
Wildcards = Mapping[str, str]


class Runtime(TypedDict):
    """What every job is told that does not shape its output, and so reruns nothing."""

    network: dict[str, object]
    """For `config.network.Network`. Pydantic is slow to import, so only a job that goes online validates it."""
    error_share: float
    profile: bool
    memory_mb: int
    minutes: int | None
    """The time limit, where a scheduler enforces one."""
    models: dict[str, str]
    workflow_folder: str


class Request(TypedDict):
    """A job as its rule describes it."""

    settings: dict[str, object]
    wildcards: dict[str, str]
    inputs: dict[str, list[str]]
    outputs: dict[str, str]
    threads: int
    runtime: Runtime
    made_with: str
    """A fingerprint of the stage's code, its settings and the names of its inputs."""


@dataclass
class Job(Generic[S]):
    """Paths are relative to the run folder, which is the working directory."""

    settings: S
    inputs: dict[str, list[Path]] = field(default_factory=dict)
    outputs: dict[str, Path] = field(default_factory=dict)
    """By name, without the ledger, which the runner writes with the checksums of all these files."""
    wildcards: dict[str, str] = field(default_factory=dict)
    runtime: Runtime = field(default_factory=lambda: cast(Runtime, {}))
    threads: int = 1
    name: str = "job"
    made_with: str = ""
    """That of its `Request`."""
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

    @cached_property
    def heartbeat(self) -> Heartbeat:
        return Heartbeat(self.name)

    def progress(self, items: Iterable[T], unit: str, total: int | None = None) -> Iterator[T]:
        """Pass items through, and note how far the job is."""
        for done, item in enumerate(items):
            self.heartbeat.update(unit, done, total)
            yield item
        self.heartbeat.forget(unit)
