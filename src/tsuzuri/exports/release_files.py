"""A release folder as a whole: what its jobs wrote, its funnel, and what must no longer be there."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tsuzuri.core.ledger import Ledger
from tsuzuri.exports import layout
from tsuzuri.judging.funnel import Row
from tsuzuri.storage.ledgers import JobRecord

# Only files named as ours, in our folders, are removed, so that one a user put there stays.
_SHARD_FILE = re.compile(r".+_\d{4,}(-\d{4,})?\.(jsonl\.gz|parquet|tar|pkl|count)|\..+\.partial")


@dataclass
class Part:
    """One split of one export."""

    counts: Counter[str] = field(default_factory=Counter)
    checksums: list[str] = field(default_factory=list)


@dataclass
class Totals:
    ledger: Ledger = field(default_factory=Ledger)
    checksums: dict[Path, str] = field(default_factory=dict)
    parts: dict[tuple[str, str], Part] = field(default_factory=lambda: defaultdict(Part))
    """By export and split."""
    input_files: Counter[str] = field(default_factory=Counter)
    """`sound`, `missing` and `damaged`."""


def add_up(records: Iterable[JobRecord], folder: Path) -> Totals:
    totals = Totals()
    for record in records:
        totals.ledger.add(record.ledger)
        written = {Path(path): file["sha256"] for path, file in record.outputs.items()}
        totals.checksums |= {path: sha256 for path, sha256 in written.items() if path.is_relative_to(folder)}
        for file in record.facts.get("files", []):
            totals.input_files["missing" if file.get("missing") else "damaged" if file["damage"] else "sound"] += 1
        if record.stage == "export":
            part = totals.parts[record.facts["format"], record.facts["split"]]
            part.counts.update({name: record.facts[name] for name in ("documents", "characters", "images", "tokens")})
            part.checksums += written.values()
    return totals


def funnel_table(rows: list[Row]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["step", "unit", "entered", "rejected", "errors", "kept"])
    for step, unit, counts in rows:
        writer.writerow([step, unit, counts.entered, counts.rejected, counts.errors, counts.kept])
    return table.getvalue()


def remove_stale(release: Path, current: set[Path]) -> None:
    for folder in sorted([*layout.data_folders(release), release / "verdicts", release / "image_verdicts"]):
        for path in list(folder.glob("*")):
            if _SHARD_FILE.fullmatch(path.name) and path not in current and path.is_file():
                path.unlink()
        while folder != release and folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
            folder.rmdir()
            folder = folder.parent
