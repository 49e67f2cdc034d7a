"""Inspect: the size, hashes and NSFW scores of each distinct image in one bucket of checksums."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core import partitions
from tsuzuri.core.documents import Signals
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.judging.criteria import Criterion, failed_criteria
from tsuzuri.planning.stage import Needs, Stage, each_bucket
from tsuzuri.signals import own, pictures
from tsuzuri.storage.checksums import canonical_json

if TYPE_CHECKING:
    from tsuzuri.images.inspector import Findings
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    bucket: int
    buckets: int
    classifiers: dict[str, str]
    size_criteria: list[list[Criterion]]
    """Each recipe's. An image is decoded if one of them accepts it."""
    own_signals: dict[str, own.OwnSignal]
    exclude: str
    exclude_images: list[str]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    sizes = {canonical_json(recipe["image_sizes"]): recipe["image_sizes"] for recipe in plan.recipes.values()}
    return {
        "bucket": int(wildcards["bucket"]),
        "buckets": len(plan.buckets),
        "classifiers": {name: plan.models[name].checksum for name in plan.config.images.classifiers},
        "size_criteria": [sizes[key] for key in sorted(sizes)],
        "own_signals": own.reading(plan.lists["signals"], "image"),
        "exclude": plan.images.exclude_stamp,
        "exclude_images": plan.images.exclude,
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.images.bucket import distinct_images
    from tsuzuri.images.exclusion import read_exclusions
    from tsuzuri.images.inspector import Inspector
    from tsuzuri.images.own_signals import OwnImageSignals
    from tsuzuri.storage.schemas.columns import number_columns
    from tsuzuri.storage.schemas.images import INSPECTED

    settings = job.settings

    def accepts_size(size: Signals) -> bool:
        return any(not failed_criteria(criteria, size) for criteria in settings["size_criteria"])

    models = {name: (Path(job.runtime["models"][name]), sha256) for name, sha256 in settings["classifiers"].items()}
    inspector = Inspector(models, OwnImageSignals(settings["own_signals"]), accepts_size, job.phase)
    with job.phase("exclusions"):
        exclusions = read_exclusions([Path(path) for path in settings["exclude_images"]])
    bucket = job.inputs["fetched"], partitions.in_bucket(settings["bucket"], settings["buckets"])
    total = sum(1 for _ in distinct_images(*bucket))
    columns = number_columns([*pictures.HEADER.signals, *pictures.PIXELS.signals, *settings["own_signals"]])
    with INSPECTED.write(job.outputs["inspected"], columns) as table:
        for found in job.progress(inspector.inspect(distinct_images(*bucket), job.threads), "images", total):
            signals = found.signals(exclusions)
            table.add({"sha256": found.ref["sha256"], "error": found.error, "picture": found.picture_hash, **signals})
            job.ledger.tally("inspection", _outcome(found, signals))


def _outcome(found: Findings, signals: Signals) -> str:
    if found.error:
        return found.error
    if not found.appearance:
        return "too_small_or_large"
    if not signals["scored"]:
        return "no_score"
    return "scored" if found.newly_scored else "reused"


STAGE = Stage(
    run=run,
    settings=settings,
    untracked=["exclude_images"],
    revision=2,
    libraries=pictures.PIXELS.libraries,
    tools=["pyarrow", "numpy"],
    environment="inspect",
    needs=Needs(4000, 2, "bucket", threads=8),
    ledger="inspect/{bucket}",
    jobs=each_bucket,
)
