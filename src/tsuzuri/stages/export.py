"""Export: one shard's final documents of one split, in one format."""

import importlib
import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from tsuzuri.core.documents import plain_text
from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.core.job import Job
from tsuzuri.exports import layout
from tsuzuri.exports.sampling import place_of, split_of
from tsuzuri.exports.writing import Target, jsonl_writer
from tsuzuri.storage.schemas.verdicts import FINAL


def run(job: Job) -> None:
    export, split, shard = job.settings["format"], job.settings["split"], job.input("final").stem
    depth = len(Path(layout.shard_file(export, shard)).parts)
    target = Target(job.outputs["data"].parents[depth - 1], shard, job.settings)
    counts = {"documents": 0, "characters": 0, "images": 0}
    with ExitStack() as files:
        add = files.enter_context(importlib.import_module(f"tsuzuri.exports.{export}").writer(target))
        copy = job.settings["copy"] and files.enter_context(jsonl_writer(target.file(layout.copy_file(export, shard))))
        for document in job.progress(_chosen(job, shard), "documents"):
            record = add(document)
            if copy:
                copy(record)
            counts["documents"] += 1
            counts["characters"] += len(plain_text(document["segments"]))
            counts["images"] += 0 if export == "text" else len(document["images"])
    job.extra_outputs += [path for path in target.files if path != job.outputs["data"]]
    job.facts |= {"format": export, "split": split, **counts}


def _chosen(job: Job, shard: str) -> Iterator[FinalDocument]:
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
