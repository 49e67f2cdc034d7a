"""Fingerprint: the texts in one file of a corpus of `dedup.against`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan

_PLACEHOLDER = re.compile(r"<image\d*>")
"""As in a `momiji` export."""


class Settings(TypedDict):
    path: str


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    corpora = (each for each in plan.corpora.values() if each["name"] == wildcards["corpus"])
    return {"path": next(each["files"][wildcards["file"]] for each in corpora if wildcards["file"] in each["files"])}


def run(job: Job[Settings]) -> None:
    from tsuzuri.signals.fingerprints import fingerprint_of
    from tsuzuri.storage.schemas.signals import FINGERPRINTS
    from tsuzuri.storage.text_tables import read_texts

    step = job.ledger.step("corpora", "fingerprint")
    with FINGERPRINTS.write(job.outputs["fingerprints"]) as table:
        for batch in read_texts(Path(job.settings["path"])):
            step.error_reasons.update(batch["error"].drop_null().to_pylist())
            for text in batch["text"].drop_null().to_pylist():
                table.add(fingerprint_of(bare := _PLACEHOLDER.sub("", text), bare))
            step.kept = table.count
            job.heartbeat.update("texts", table.count)
        job.ledger.check_error_budget("corpora", "fingerprint", job.runtime["error_share"])


def _jobs(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    return [{"corpus": corpus["name"], "file": file} for corpus in plan.corpora.values() for file in corpus["texts"]]


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    libraries=["rensa"],
    tools=["pyarrow", "numpy", "xxhash", "stringzilla"],
    environment="measure",
    needs=Needs(1000, 0, "run", set_up_minutes=120),
    ledger="fingerprint/{corpus}/{file}",
    jobs=_jobs,
)
