"""A takedown applied to a release folder: its files, their checksums, and the counts on its card."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.exports import layout
from tsuzuri.exports.export import all_exports, export_named
from tsuzuri.exports.release_files import Totals, checksums_file, sizes_files
from tsuzuri.judging.blocklist import Blocklist
from tsuzuri.storage.atomic import write_text
from tsuzuri.storage.checksums import fingerprint, sha256_of_file
from tsuzuri.takedown.files import FILTERS
from tsuzuri.takedown.matching import Matcher

_QUOTING = ("report.html", "tables/examples.csv", "tables/examples.md", "tables/examples.tex")
_NOTICE = (
    "Pages were taken down after this release was made. The table's documents are counted without them, but its other "
    "columns and the funnel still include them."
)


@dataclass
class Outcome:
    removed: Counter[str] = field(default_factory=Counter)
    """By export."""
    unmatched: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)


def take_down(folder: Path, listed: Blocklist) -> Outcome:
    """It can be run again after a kill. Only the report and the files that SHA256SUMS lists are touched."""
    checksums = _read_checksums(folder)
    verdicts = [path for path in checksums if path.parent == folder / "verdicts" and path.exists()]
    matcher, totals, outcome = Matcher(listed, verdicts), Totals(), Outcome()
    companions = defaultdict(list)
    for path in checksums:
        companions[path.with_suffix("")].append(path)

    def note_changes(paths: list[Path]) -> None:
        for path in paths:
            if path.exists():
                checksums[path] = sha256_of_file(path)
            else:
                checksums.pop(path, None)
        write_text(folder / "SHA256SUMS", checksums_file(checksums, folder))

    for path in list(checksums):
        if path.suffix in FILTERS and path.exists() and (owner := _owner_of(path.relative_to(folder))):
            name, split, is_copy = owner
            stays, part = FILTERS[path.suffix](path, matcher.keeps), totals.parts[name, split]
            if not all(stays):
                note_changes(companions[path.with_suffix("")])
            if not is_copy:
                outcome.removed[name] += stays.count(False)
                part.counts["documents"] += sum(stays)
                part.files |= {path: sum(stays)} if path.exists() else {}
    note_changes(list(compress(verdicts, map(matcher.mark_verdicts, verdicts))))
    sizes = {path: text for path, text in sizes_files(totals, folder).items() if path in checksums}
    card = folder / "README.md"
    if (text := card.read_text(encoding="utf-8")) != (counted := _with_counts(text, totals)) or outcome.removed.total():
        for path, new in (sizes | {card: _with_files(counted, folder, totals, checksums)}).items():
            write_text(path, new)
        note_changes([*sizes, card])
    outcome.deleted = _delete_quotations(folder) if matcher.entries else []
    outcome.unmatched = list(listed.unmatched(matcher.entries))
    return outcome


def _read_checksums(folder: Path) -> dict[Path, str]:
    if not (folder / "SHA256SUMS").is_file() or not (folder / "README.md").is_file():
        raise TsuzuriError(f"{folder} is not a release: it lacks SHA256SUMS or README.md. Name results/RECIPE.")
    if (folder.resolve().parent.parent / "work/ledgers/release" / f"{folder.resolve().name}.json").exists():
        raise TsuzuriError(
            f"{folder} still has its work/, from which the next run would write the pages again. "
            "Add them to `takedown` in its config, and run it."
        )
    lines = (line.partition("  ") for line in (folder / "SHA256SUMS").read_text(encoding="utf-8").splitlines())
    inside = ((name, sha256) for sha256, _, name in lines if name and not {"..", "/"} & set(Path(name).parts))
    return {folder / name: sha256 for name, sha256 in inside}


def _owner_of(path: Path) -> tuple[str, str, bool] | None:
    """The export and the split of a file, and whether it is a copy for `datasets`."""
    split = "validation" if path.is_relative_to(layout.SPLITS["validation"]) else "train"
    path = path.relative_to(layout.SPLITS[split])
    if path.parts[0] == layout.COPIES:
        return path.parts[1], split, True
    owners = [name for name, export in all_exports().items() if path.is_relative_to(export.folder)]
    return (max(owners, key=len), split, False) if owners else None


def _with_counts(card: str, totals: Totals) -> str:
    for (name, split), part in totals.parts.items():
        card = re.sub(rf"(?m)^(\| {name} \| {split} \| `.*?` \| )[\d,]+", rf"\g<1>{part.counts['documents']:,}", card)
    return card


def _with_files(card: str, folder: Path, totals: Totals, checksums: dict[Path, str]) -> str:
    """A new digest makes `datasets` drop its cache, and a command must not name a file that was emptied."""
    digest = fingerprint(sorted(sha256 for path, sha256 in checksums.items() if path.name != "README.md"))
    card = re.sub(r"(?m)^(  description: Contents )\w+", rf"\g<1>{digest}", card)
    commands = [
        command({str(path.relative_to(folder)): samples for path, samples in part.files.items()})
        for (name, split), part in totals.parts.items()
        if split == "train" and part.files and (command := export_named(name).command)
    ]
    training = "".join(f"\n{command}\n" for command in commands)
    card = re.sub(r"(?s)(?<=Paths start at this folder\.\n).*?(?=\n## )", lambda _: training, card)
    return card if _NOTICE in card else card.replace("\n## Contents\n", f"\n{_NOTICE}\n\n## Contents\n", 1)


def _delete_quotations(folder: Path) -> list[str]:
    """The report quotes kept and rejected pages, and shows pictures without saying whose they are."""
    found = [name for name in _QUOTING if (folder / name).exists()]
    for name in found:
        (folder / name).unlink()
    return found
