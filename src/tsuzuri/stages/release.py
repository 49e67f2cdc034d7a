"""Release: the card, funnel, config and checksums of one recipe's results, with nothing stale beside them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.core.ledger import Ledger
from tsuzuri.core.provenance import Provenance
from tsuzuri.exports import layout
from tsuzuri.planning.stage import Needs, Stage, once
from tsuzuri.storage.atomic import write_text
from tsuzuri.storage.checksums import fingerprint, sha256_of_file
from tsuzuri.storage.ledgers import read_record

if TYPE_CHECKING:
    from tsuzuri.judging.funnel import Row
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan

# Only files named as ours, in our folders, are removed, so that one a user put there stays.
_SHARD_FILE = re.compile(r".+_\d{4,}(-\d{4,})?\.(jsonl\.gz|parquet|tar|pkl|count)|\..+\.partial")


class Settings(Provenance):
    recipe: RunRecipe
    takedown: str


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    from tsuzuri.planning.provenance import provenance

    return {
        **provenance(plan),
        "recipe": plan.recipes[wildcards["recipe"]],
        "takedown": fingerprint(plan.lists["takedown"]),
    }


def run(job: Job[Settings]) -> None:
    import yaml

    from tsuzuri.exports import card
    from tsuzuri.judging.funnel import funnel

    folder, config = job.outputs["checksums"].parent, job.settings["config"]
    ledger, input_files = Ledger(), 0
    checksums: dict[Path, str] = {}
    parts: dict[tuple[str, str], card.Part] = defaultdict(card.Part)
    for record in map(read_record, job.inputs["ledgers"]):
        ledger.add(record.ledger)
        written = {Path(path): file["sha256"] for path, file in record.outputs.items()}
        checksums |= {path: sha256 for path, sha256 in written.items() if path.is_relative_to(folder)}
        if record.stage in ("harvest", "ingest"):
            input_files += len(record.facts["files"])
        elif record.stage == "export":
            part = parts[record.facts["format"], record.facts["split"]]
            part.counts.update({name: record.facts[name] for name in ("documents", "characters", "images")})
            part.checksums += written.values()
    _remove_stale(folder, set(checksums))
    if "vila" in config["exports"] and config["export_options"]["vila_pickles"]:
        for split in layout.splits(config["export_options"]).values():
            (folder / split / layout.PICKLES).mkdir(exist_ok=True)  # The loader lists it even when it is empty.
    rows = list(funnel(job.settings["recipe"], ledger))
    write_text(job.outputs["funnel"], _funnel_table(rows))
    write_text(job.outputs["card"], card.render(job.settings, parts, rows, input_files))
    write_text(job.outputs["config"], yaml.safe_dump(config, allow_unicode=True, sort_keys=False))
    checksums |= {job.outputs[name]: sha256_of_file(job.outputs[name]) for name in ("funnel", "card")}
    lines = (f"{checksums[path]}  {path.relative_to(folder)}\n" for path in sorted(checksums))
    write_text(job.outputs["checksums"], "".join(lines))
    job.facts["takedown"] = job.settings["takedown"]
    # So that a report can set recipes side by side without reading all their ledgers.
    job.ledger.steps = ledger.steps
    job.ledger.tallies = {name: ledger.tallies.get(name, Counter()) for name in ("kept", "image_fetches")}


def _funnel_table(rows: list[Row]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["step", "unit", "entered", "rejected", "errors", "kept"])
    for step, unit, counts in rows:
        writer.writerow([step, unit, counts.entered, counts.rejected, counts.errors, counts.kept])
    return table.getvalue()


def _remove_stale(release: Path, current: set[Path]) -> None:
    for folder in sorted([*layout.data_folders(release), release / "verdicts", release / "image_verdicts"]):
        for path in list(folder.glob("*")):
            if _SHARD_FILE.fullmatch(path.name) and path not in current and path.is_file():
                path.unlink()
        while folder != release and folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
            folder.rmdir()
            folder = folder.parent


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    tools=["pyarrow", "numpy", "pyyaml", "ada-url", "jinja2"],
    environment="export",
    needs=Needs(1000, 0.0002, "run"),
    after=["export"],
    ledger="release/{recipe}",
    jobs=once,
)
