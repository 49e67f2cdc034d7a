"""Subset: where the seeded draw of one recipe's training documents ends."""

import json
from collections.abc import Iterator
from functools import partial

from tsuzuri.core.job import Job
from tsuzuri.exports.sampling import Place, last_drawn, place_of, split_of
from tsuzuri.storage.atomic import write_text
from tsuzuri.storage.schemas.verdicts import FINAL


def run(job: Job) -> None:
    size, ends = job.settings["size"], {}
    for population in job.settings["populations"]:
        ends[population], available = last_drawn(partial(_places, job, population), size)
        if available < size:
            kind = population.removeprefix("in_")
            job.say(f"there are only {available:,} {kind} training documents, so the subset of {size:,} takes them all")
    write_text(job.outputs["subset"], json.dumps({"format": "subset/1", "last": ends}))


def _places(job: Job, population: str) -> Iterator[Place]:
    share, seed = job.settings["validation_share"], job.settings["seed"]
    for path in job.progress(job.inputs["finals"], "shards", len(job.inputs["finals"])):
        shard = path.stem
        for row, document in enumerate(FINAL.read(path, ["doc_id", "url", population])):
            if document[population] and split_of(document["url"], share) == "train":
                yield place_of(document["doc_id"], shard, row, seed)
