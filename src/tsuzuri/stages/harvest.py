"""Harvest: see to it that the store holds the pages with kana of each of a shard's WARC files."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.core import hint_counts
from tsuzuri.core.captures import HarvestedFile
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.harvesting.settings import LIBRARIES, NEEDS, REVISION, TOOLS, HarvestSettings, harvest_settings
from tsuzuri.planning.stage import Stage
from tsuzuri.storage.ledgers import read_record

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


def due_again(plan: Plan, wildcards: Wildcards, ledger: Path) -> bool:
    """A missing file waits until the run has finished, or a run that is stopped and resumed would never get on."""
    try:
        files: list[HarvestedFile] = read_record(ledger).facts["files"]
    except TsuzuriError:
        return True
    if not all(Path(file["table"]).exists() for file in files if file["table"]):
        return True
    if not plan.config.input.salvage:
        return any(file["damage"] for file in files)
    releases = Path("work/ledgers/release").glob("*.json")
    return any(file["missing"] and file["remote"] for file in files) and any(
        release.stat().st_mtime > ledger.stat().st_mtime for release in releases
    )


def run(job: Job[HarvestSettings]) -> None:
    from tsuzuri.harvesting.harvester import Harvester
    from tsuzuri.net.opt_outs import unchecked_notices

    files = Harvester(job).harvest_all(_guesses_are_wrong(job.inputs.get("first_files", [])))
    if not job.settings["salvage"]:
        _refuse_bad_files(job, files)
    for file in files:
        for fault in file["damage"]:
            job.say(f"salvaged {file['name']}: {fault}")
    for notice in unchecked_notices(job.ledger):
        job.say(notice)
    job.ledger.check_error_budget("documents", "html", job.runtime["error_share"])
    job.ledger.check_error_budget("documents", "kana", job.runtime["error_share"])
    job.facts["files"] = files
    job.extra_outputs += [Path(file["table"]) for file in files if file["table"]]


def _guesses_are_wrong(checks: list[Path]) -> bool:
    total: Counter[str] = Counter()
    for ledger in checks:
        total.update(read_record(ledger).ledger.tallies.get(hint_counts.TALLY))
    return hint_counts.guesses_are_wrong(total[hint_counts.SAMPLED], total[hint_counts.MISSED])


def _refuse_bad_files(job: Job[HarvestSettings], files: list[HarvestedFile]) -> None:
    problems = [
        fault if file["missing"] else f"{file['name'] if file['remote'] else source['location']}: {fault}"
        for source, file in zip(job.settings["sources"], files, strict=True)
        for fault in file["damage"][:1]
    ]
    if problems:
        advice = "The other files are stored. Mend these, or set `input.salvage: true` to go on with what can be read."
        raise TsuzuriError("\n  ".join(["these files are missing or damaged:", *problems]) + f"\n{advice}")


STAGE = Stage(
    run=run,
    settings=harvest_settings,
    untracked=["salvage", "base_url", "first_files"],
    due_again=due_again,
    revision=REVISION,
    libraries=LIBRARIES,
    tools=TOOLS,
    environment="harvest",
    needs=NEEDS,
    ledger="harvest/{shard}",
    jobs=lambda plan, recipe: [{"shard": name} for name, shard in plan.shards.items() if not shard.is_table],
)
