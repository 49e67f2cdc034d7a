"""A release folder as a whole: what its jobs wrote, where that lies, and its funnel."""

import csv
import io
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tsuzuri.core.ledger import Ledger
from tsuzuri.exports import layout
from tsuzuri.exports.contents import Contents
from tsuzuri.exports.export import all_exports, export_named
from tsuzuri.exports.output import COUNTS
from tsuzuri.judging.funnel import Row
from tsuzuri.storage.ledgers import JobRecord
from tsuzuri.storage.written import remove_if_empty


@dataclass
class Part:
    """One split of one export."""

    counts: Counter[str] = field(default_factory=Counter)
    checksums: list[str] = field(default_factory=list)
    files: dict[Path, int] = field(default_factory=dict)
    """With the number of samples in a tar file, and 0 for any other."""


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
        if "tar_samples" in record.facts:
            part = totals.parts[record.facts["format"], record.facts["split"]]
            part.counts.update({name: record.facts[name] for name in COUNTS})
            part.checksums += written.values()
            part.files |= {path: record.facts["tar_samples"].get(str(path), 0) for path in written}
    return totals


def places_for(files: Collection[Path], fixed: Collection[Path]) -> dict[Path, Path]:
    """Where each file belongs. All files of a folder move to subfolders together, so that no glob finds only some.

    `fixed` are those that Snakemake looks for where their jobs wrote them.
    """
    crowded = crowded_folders(files)
    return {path: layout.in_subfolder(path) if path.parent in crowded and path not in fixed else path for path in files}


def crowded_folders(files: Iterable[Path]) -> set[Path]:
    """Those that have no room for these files and a sizes.json."""
    return {folder for folder, count in Counter(path.parent for path in files).items() if count >= layout.MOST_FILES}


def move(totals: Totals, places: dict[Path, Path]) -> None:
    for path, place in places.items():
        if (found := layout.located(path)) != place:
            place.parent.mkdir(exist_ok=True)
            found.replace(place)
    totals.checksums = {places[path]: sha256 for path, sha256 in totals.checksums.items()}
    for part in totals.parts.values():
        part.files = {places[path]: samples for path, samples in part.files.items()}


def sizes_files(totals: Totals, release: Path) -> dict[Path, str]:
    """The text of each sizes.json. OpenCLIP looks for one beside the tar files."""
    by_folder: dict[Path, dict[str, int]] = {}
    for (name, split), part in totals.parts.items():
        if export_named(name).with_sizes:
            sizes = {path: samples for path, samples in sorted(part.files.items()) if samples}
            if not sizes:
                by_folder[release / layout.SPLITS[split] / export_named(name).folder] = {}
            for path, samples in sizes.items():
                by_folder.setdefault(path.parent, {})[path.name] = samples
    return {folder / layout.SIZES: json.dumps(sizes, indent=1) + "\n" for folder, sizes in by_folder.items()}


def make_folders(release: Path, contents: Contents) -> None:
    """Each export has its folder even if it has no file, as readers list it. No other keeps an empty one."""
    splits = layout.splits(contents["validation_share"]).values()
    for split in layout.SPLITS.values():
        for name, export in all_exports().items():
            if split in splits and name in contents["exports"]:
                (release / split / export.folder).mkdir(parents=True, exist_ok=True)
            else:
                remove_if_empty(release / split / export.folder, release)


def funnel_table(rows: list[Row]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["step", "unit", "entered", "rejected", "errors", "kept"])
    for step, unit, counts in rows:
        writer.writerow([step, unit, counts.entered, counts.rejected, counts.errors, counts.kept])
    return table.getvalue()


def checksums_file(checksums: dict[Path, str], release: Path) -> str:
    return "".join(f"{checksums[path]}  {path.relative_to(release)}\n" for path in sorted(checksums))
