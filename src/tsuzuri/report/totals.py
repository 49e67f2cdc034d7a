"""All of a recipe's ledgers as one, read a file at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from tsuzuri.core.ledger import Ledger
from tsuzuri.storage.ledgers import JobRecord

EXPORTED = ("documents", "characters", "images", "tokens")


class InputFile(TypedDict):
    """As the harvest and ingest stages describe it."""

    name: str
    bytes: int
    xxh128: str
    damage: list[str]
    missing: NotRequired[bool]


@dataclass
class Cost:
    jobs: int = 0
    wall: float = 0.0
    cpu: float = 0.0
    peak_memory: int = 0

    def add(self, wall: float, cpu: float, peak_memory: int = 0) -> None:
        self.jobs += 1
        self.wall += wall
        self.cpu += cpu
        self.peak_memory = max(self.peak_memory, peak_memory)


@dataclass
class Totals:
    ledger: Ledger = field(default_factory=Ledger)
    stages: dict[str, Cost] = field(default_factory=lambda: defaultdict(Cost))
    phases: dict[str, dict[str, Cost]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(Cost)))
    """By stage, then by phase."""
    stored_bytes: Counter[str] = field(default_factory=Counter)
    """By top folder, such as `work` or `results`."""
    files: list[InputFile] = field(default_factory=list)
    exported: dict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By format and split, then by the names in `EXPORTED`."""

    @property
    def cpu(self) -> float:
        return sum(cost.cpu for cost in self.stages.values())

    @property
    def input_bytes(self) -> int:
        return sum(file["bytes"] for file in self.files)


def add_up(records: Iterable[JobRecord]) -> Totals:
    totals = Totals()
    for record in records:
        totals.ledger.add(record.ledger)
        totals.stages[record.stage].add(record.cost["wall"], record.cost["cpu"], record.cost["peak_memory"])
        for phase, cost in record.cost["phases"].items():
            totals.phases[record.stage][phase].add(cost["wall"], cost["cpu"])
        for path, file in record.outputs.items():
            totals.stored_bytes[path.partition("/")[0]] += file["bytes"]
        totals.files += record.facts.get("files", [])
        if record.stage in ("export", "export_numbered"):
            counts = {name: record.facts.get(name) or 0 for name in EXPORTED}
            totals.exported[record.facts["format"], record.facts["split"]].update(counts)
    return totals


def tally(ledger: Ledger, name: str) -> Counter[str]:
    return ledger.tallies.get(name, Counter())
