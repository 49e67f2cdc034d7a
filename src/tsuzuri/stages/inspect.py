"""Inspect: the size, hashes and NSFW scores of each distinct image in one bucket of checksums."""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from tsuzuri.core import partitions
from tsuzuri.core.final_documents import ImageRef
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage, each_bucket
from tsuzuri.storage.checksums import canonical_json

if TYPE_CHECKING:
    from concurrent.futures import Future

    from tsuzuri.images.inspector import Findings, Inspector
    from tsuzuri.judging.criteria import Criterion
    from tsuzuri.planning.plan import Plan

BATCH_IMAGES = 16
BATCHES_PER_THREAD = 4
ROWS_AT_ONCE = 256


class Settings(TypedDict):
    bucket: int
    buckets: int
    classifiers: dict[str, str]
    size_criteria: list[list[Criterion]]
    exclude: str
    exclude_images: list[str]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    sizes = {canonical_json(recipe["image_sizes"]): recipe["image_sizes"] for recipe in plan.recipes.values()}
    return {
        "bucket": int(wildcards["bucket"]),
        "buckets": len(plan.buckets),
        "classifiers": {name: plan.models[name].checksum for name in plan.config.images.classifiers},
        "size_criteria": [sizes[key] for key in sorted(sizes)],
        "exclude": plan.images.exclude_stamp,
        "exclude_images": plan.images.exclude,
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.images import names
    from tsuzuri.images.inspector import Inspector, read_exclusions, row_of
    from tsuzuri.storage.schemas.columns import NUMBER
    from tsuzuri.storage.schemas.images import INSPECTED

    settings = job.settings
    models = {name: (Path(job.runtime["models"][name]), sha256) for name, sha256 in settings["classifiers"].items()}
    inspector = Inspector(models, settings["size_criteria"], STAGE.revision, job.phase)
    with job.phase("exclusions"):
        listed = [Path(path) for path in settings["exclude_images"]]
        exclusions = read_exclusions(listed, STAGE.revision)
    images = _distinct_images(job.inputs["fetched"], partitions.in_bucket(settings["bucket"], settings["buckets"]))
    signals = [(name, NUMBER) for name in (*names.HEADER, *names.PIXELS)]
    with INSPECTED.write(job.outputs["inspected"], signals) as table:
        for found in job.progress(_inspected(inspector, images, job.threads), "images"):
            row = row_of(found, exclusions)
            table.add(row)
            job.ledger.tally("inspection", _outcome(found, row))


def _outcome(found: Findings, row: dict[str, Any]) -> str:
    if found.error:
        return found.error
    if not found.appearance:
        return "too_small_or_large"
    if not row["scored"]:
        return "no_score"
    return "scored" if found.newly_scored else "reused"


def _inspected(inspector: Inspector, images: Iterable[ImageRef], threads: int) -> Iterator[Findings]:
    """In the order of `images`. Unlike `Executor.map`, this does not take them all in at once."""
    from concurrent.futures import ThreadPoolExecutor

    recalled = map(inspector.recall, images)
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[Sequence[Findings]]] = deque()
    try:
        while batch := list(islice(recalled, BATCH_IMAGES)):
            waiting.append(pool.submit(inspector.complete, batch))
            if len(waiting) >= BATCHES_PER_THREAD * threads:
                yield from waiting.popleft().result()
        for future in waiting:
            yield from future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _distinct_images(tables: Sequence[Path], bucket: range) -> Iterator[ImageRef]:
    merged = heapq.merge(*(_images_in(table, bucket) for table in tables), key=itemgetter("sha256"))
    return (next(copies) for _, copies in groupby(merged, key=itemgetter("sha256")))


def _images_in(table: Path, bucket: range) -> Iterator[ImageRef]:
    """Every table is open at once, so each holds only its rows of this bucket, and few of them as Python objects."""
    import pyarrow.compute as pc

    from tsuzuri.storage.schemas.columns import IMAGE_REF
    from tsuzuri.storage.schemas.images import FETCHED

    low, high = f"{bucket.start:02x}".ljust(64, "0"), f"{bucket.stop - 1:02x}".ljust(64, "f")
    for batch in FETCHED.batches(table, [name for name, _ in IMAGE_REF], ("sha256", low, high)):
        batch = batch.filter(pc.and_(pc.greater_equal(batch["sha256"], low), pc.less_equal(batch["sha256"], high)))
        for rows in batch.to_batches(ROWS_AT_ONCE):
            yield from rows.to_pylist()


STAGE = Stage(
    run=run,
    settings=settings,
    untracked=["exclude_images"],
    revision=1,
    libraries=["pillow", "onnxruntime"],
    tools=["pyarrow", "numpy", "filelock"],
    environment="inspect",
    needs=Needs(4000, 2, "bucket", threads=8),
    after=["fetch", "convert_model"],
    ledger="inspect/{bucket}",
    jobs=each_bucket,
)
