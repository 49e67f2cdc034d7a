"""Export: one shard's final documents of one split, in one format."""

from __future__ import annotations

import importlib
import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.documents import plain_text
from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.exports import layout
from tsuzuri.planning.stage import Needs, Stage, each_shard

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    format: str
    split: str
    validation_share: float
    subset: dict[str, int] | None
    with_copy: bool
    own: dict[str, object]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    export, options, recipe = wildcards["format"], plan.config.export_options, plan.recipes[wildcards["recipe"]]
    split = "validation" if wildcards["split"] else "train"
    drawn = (
        {"size": options.subset_size, "seed": options.subset_seed} if options.subset_size and split == "train" else None
    )
    from tsuzuri.judging.criteria import failed_criteria

    own: dict[str, dict[str, object]] = {
        "webdataset": {"tar_bytes": int(options.tar_megabytes * 1e6), "jpeg_max_side": options.jpeg_max_side},
        "vila": {
            "pickles": options.vila_pickles,
            "jpeg_max_side": options.jpeg_max_side if options.vila_pickles else None,
        },
        "public": {
            "replay": {
                **recipe["extraction"],
                "first_use_only": bool(
                    failed_criteria(
                        recipe["images"], {each["signal"]: None for each in recipe["images"]} | {"repeated_picture": 1}
                    )
                ),
                "mask_contacts": recipe["mask_contacts"],
            }
        },
    }
    return {
        "format": export,
        "split": split,
        "validation_share": options.validation_share,
        "subset": drawn,
        "with_copy": layout.has_copy(export, plan.config.exports, options.model_dump()),
        "own": own.get(export, {}),
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.exports.writing import Target, jsonl_writer

    export, split, shard = job.settings["format"], job.settings["split"], job.input("final").stem
    depth = len(Path(layout.shard_file(export, shard)).parts)
    target = Target(job.outputs["data"].parents[depth - 1], shard, job.settings["own"])
    counts = {"documents": 0, "characters": 0, "images": 0}
    with ExitStack() as files:
        add = files.enter_context(importlib.import_module(f"tsuzuri.exports.{export}").writer(target))
        copy = job.settings["with_copy"] and files.enter_context(jsonl_writer(target.file(layout.copy_file(export, shard))))
        for document in job.progress(_chosen(job, shard), "documents"):
            record = add(document)
            if copy:
                copy(record)
            counts["documents"] += 1
            counts["characters"] += len(plain_text(document["segments"]))
            counts["images"] += 0 if export == "text" else len(document["images"])
    job.extra_outputs += [path for path in target.files if path != job.outputs["data"]]
    job.facts |= {"format": export, "split": split, **counts}


def _chosen(job: Job[Settings], shard: str) -> Iterator[FinalDocument]:
    from tsuzuri.exports.sampling import place_of, split_of
    from tsuzuri.storage.schemas.verdicts import FINAL

    settings = job.settings
    population = layout.population(settings["format"])
    last = json.loads(job.input("subset").read_bytes())["last"][population] if settings["subset"] else None
    for row, document in enumerate(FINAL.read(job.input("final"))):
        if (
            document[population]
            and split_of(document["url"], settings["validation_share"]) == settings["split"]
            and (not last or place_of(document["doc_id"], shard, row, settings["subset"]["seed"]) <= tuple(last))
        ):
            yield document


def _jobs(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    splits = layout.splits(plan.config.export_options.model_dump()).values()
    return [
        {**job, "split": split, "format": export}
        for split in splits
        for export in plan.config.exports
        for job in each_shard(plan, recipe)
    ]


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    libraries=["pillow"],
    tools=["pyarrow", "numpy", "pyyaml", "ada-url", "jinja2"],
    environment="export",
    needs=Needs(2000, 2, "shard"),
    after=["subset"],
    ledger="export/{recipe}/{split}{format}/{shard}",
    jobs=_jobs,
    results=lambda plan, recipe: [
        f"results/{recipe['name']}/{job['split']}{layout.shard_file(job['format'], job['shard'])}"
        for job in _jobs(plan, recipe)
    ],
)
