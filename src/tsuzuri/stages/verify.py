"""Verify: find the damaged and missing files of a run, and say how to rebuild just those."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core import partitions
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.exports.layout import located
from tsuzuri.planning.stage import MODEL_LEDGERS, Needs, Stage, all_stages
from tsuzuri.storage.checksums import sha256_of_file
from tsuzuri.storage.ledgers import read_record

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan

LISTED_PROBLEMS = 50


class Settings(TypedDict):
    ledgers: list[str]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    stages = all_stages().values()
    jobs = (
        stage.ledger_path.format_map(job)
        for recipe in plan.recipes.values()
        for stage in stages
        for job in stage.jobs(plan, recipe)
    )
    models = sorted(map(str, MODEL_LEDGERS.rglob("*.json")))
    return {"ledgers": [*models, *dict.fromkeys(jobs)]}


def run(job: Job[Settings]) -> None:
    from concurrent.futures import ThreadPoolExecutor

    ledgers = [Path(path) for path in job.settings["ledgers"]]
    if not any(ledger.exists() for ledger in ledgers):
        raise TsuzuriError("nothing has been built with this config yet.")
    _forget_damaged_images(job, ledgers)
    with ThreadPoolExecutor(job.threads) as pool:
        found = dict(zip(ledgers, job.progress(pool.map(_problems, ledgers), "jobs", len(ledgers)), strict=True))
    problems = [problem for problems in found.values() for problem in problems]
    rebuild = [str(ledger) for ledger, problems in found.items() if problems]
    if not problems:
        job.say(f"the files of all {len(ledgers):,} jobs are intact.")
        return
    more = [f"and {len(problems) - LISTED_PROBLEMS:,} more"] if len(problems) > LISTED_PROBLEMS else []
    raise TsuzuriError(
        "\n  ".join(["these files are not as their jobs wrote them:", *problems[:LISTED_PROBLEMS], *more])
        + "\nTo rebuild them and what rests on them, run the same command without `verify` and with this at its end:"
        + f"\n  --forcerun {shlex.join(rebuild)}"
    )


def _forget_damaged_images(job: Job[Settings], ledgers: list[Path]) -> None:
    """Packs are no job's output. Without its ledger, the job that fetched a damaged image is one to run again."""
    from tsuzuri.storage.packs import forget_damaged

    fetches = [ledger for ledger in ledgers if ledger.parent.name == "fetch"]
    for damage in forget_damaged():
        job.say(f"damaged in {damage.path}, and to be fetched again: {damage.url or 'an entry of its index'}")
        for bucket, ledger in enumerate(fetches):
            if damage.partition in partitions.in_bucket(bucket, len(fetches)):
                ledger.unlink(missing_ok=True)


def _problems(ledger: Path) -> list[str]:
    try:
        outputs = read_record(ledger).outputs
    except TsuzuriError:
        return [f"{'damaged' if ledger.exists() else 'missing'}: {ledger}"]
    checksums = {located(Path(path)): written["sha256"] for path, written in outputs.items()}
    return [
        f"{'damaged' if path.exists() else 'missing'}: {path}"
        for path, sha256 in checksums.items()
        if not path.exists() or sha256_of_file(path) != sha256
    ]


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    tools=["pyarrow", "numpy"],
    environment="tables",
    needs=Needs(1000, 0.01, "run", threads=4),
    ledger=None,
)
