"""The record of the files that runs have written under results/. No other file there is ever deleted.

A job notes each file before it writes it, so that the record survives a kill, and again with its size at the end.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.atomic import write_text
from tsuzuri.storage.checksums import fingerprint, sha256_of_file
from tsuzuri.storage.ledgers import read_record

FOLDER = Path("work/written/v1")
RESULTS = Path("results")
_RELEASED = "released.jsonl"

Sizes = Mapping[Path, int | None]
"""None stands for a size that is not known."""


def note(job: str, paths: Iterable[Path]) -> None:
    """Call it before the job writes these files. Those outside results/ are ignored."""
    _append(job, dict.fromkeys(paths))


def note_sizes(job: str, paths: Iterable[Path]) -> None:
    _append(job, {path: path.stat().st_size for path in paths if path.is_file()})


def remove_stale(release: Path, current: Collection[Path]) -> list[Path]:
    """Delete what runs wrote there, except `current`. Returns the files that stay because someone has changed them."""
    journals, changed = sorted((FOLDER / release.name).glob("*.jsonl")), []
    written: dict[Path, set[int | None]] = defaultdict(set)
    for journal in journals:
        for path, size in _read(journal).items():
            written[path].add(size)
    for path in sorted(written.keys() - current):
        path.with_name(f".{path.name}.partial").unlink(missing_ok=True)
        if path.is_file() and not written[path] & {None, path.stat().st_size}:
            changed.append(path)
        elif path.is_file():
            path.unlink()
        remove_if_empty(path.parent, release)
    sizes = {path: path.stat().st_size if path.exists() else None for path in current}
    write_text(FOLDER / release.name / _RELEASED, _lines(sizes))
    for journal in journals:
        if journal.name != _RELEASED:
            journal.unlink()
    return changed


def remove_if_empty(folder: Path, release: Path) -> None:
    """With its parents, as far as that leaves them empty."""
    while folder != release and folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
        folder.rmdir()
        folder = folder.parent


def adopt_unrecorded() -> None:
    """For results from before this record, or whose work/ was deleted. A run calls it before any job starts."""
    for release in RESULTS.glob("*/"):
        if not (FOLDER / release.name).exists():
            write_text(FOLDER / release.name / _RELEASED, _lines(_named_by_earlier_runs(release)))


def _named_by_earlier_runs(release: Path) -> Sizes:
    found: dict[Path, int | None] = {}
    checksums, is_ours = release / "SHA256SUMS", True
    ledgers = Path("work/ledgers")
    for ledger in (*ledgers.glob(f"*/{release.name}/**/*.json"), *ledgers.glob(f"release/{release.name}.json")):
        with suppress(TsuzuriError):
            outputs = {Path(name): file for name, file in read_record(ledger).outputs.items()}
            found |= {path: file["bytes"] for path, file in outputs.items()}
            if checksums in outputs and checksums.exists():
                is_ours = outputs[checksums]["sha256"] == sha256_of_file(checksums)
    lines = checksums.read_text(encoding="utf-8", errors="replace").splitlines() if checksums.is_file() else []
    names = [line.partition("  ")[2] for line in lines]
    if is_ours and "funnel.csv" in names:
        found = dict.fromkeys(release / name for name in names) | found
    return {path: size for path, size in found.items() if release in path.parents and ".." not in path.parts}


def _append(job: str, sizes: Sizes) -> None:
    by_release: dict[str, dict[Path, int | None]] = defaultdict(dict)
    for path, size in sizes.items():
        if RESULTS in path.parent.parents:
            by_release[path.parts[1]][path] = size
    for release, files in by_release.items():
        (FOLDER / release).mkdir(parents=True, exist_ok=True)
        with (FOLDER / release / f"{fingerprint(job)}.jsonl").open("a", encoding="utf-8") as journal:
            journal.write(_lines(files))


def _lines(sizes: Sizes) -> str:
    """Each begins with its line break, so that one that a kill cut short spoils no other."""
    return "".join("\n" + json.dumps([str(path), size]) for path, size in sizes.items())


def _read(journal: Path) -> Sizes:
    sizes = {}
    for line in journal.read_text(encoding="utf-8", errors="replace").splitlines():
        with suppress(ValueError):
            name, size = json.loads(line)
            sizes[Path(name)] = size
    return sizes
