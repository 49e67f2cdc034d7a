"""What the process that leads a run knows of it, saved for `tsuzuri status`."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.atomic import write_text

STATE = Path("work/progress.json")
FORMAT = "progress/1"
SAVE_SECONDS = 5

Outcome = Literal["running", "finished", "failed", "stopped"]


@dataclass
class Jobs:
    """Of one stage. Those that an earlier run left up to date are done."""

    total: int = 0
    done: int = 0
    running: int = 0
    failed: int = 0


@dataclass
class Failure:
    job: str
    message: str
    log: str


@dataclass
class RunState:
    host: str
    started: float
    updated: float
    outcome: Outcome = "running"
    seconds_left: float | None = None
    stages: dict[str, Jobs] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)
    """Ledgers from an earlier run whose jobs are yet to be done again."""

    def save(self) -> None:
        write_text(STATE, json.dumps({"format": FORMAT, **asdict(self)}))

    @classmethod
    def load(cls, folder: Path) -> "RunState | None":
        try:
            stored = json.loads((folder / STATE).read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError):
            return None  # The ledgers still tell what is done.
        if (found := stored.pop("format", None)) != FORMAT:
            raise TsuzuriError(f"{folder / STATE} holds {found}, but this Tsuzuri reads {FORMAT}.")
        stages = {name: Jobs(**jobs) for name, jobs in stored["stages"].items()}
        return cls(**stored | {"stages": stages, "failures": [Failure(**each) for each in stored["failures"]]})
