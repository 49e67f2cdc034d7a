"""Which of a page's copies the interleaved exports take, now that each one's images can be judged."""

import json
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from tsuzuri.core.job import Job
from tsuzuri.judging.final_verdicts import failed_for_pictures
from tsuzuri.judging.image_judging import ImageJudge
from tsuzuri.judging.page_verdicts import PageJudge
from tsuzuri.judging.picture_loss import picture_signals
from tsuzuri.judging.recipe import RecipeSettings
from tsuzuri.judging.run_knowledge import image_facts
from tsuzuri.judging.whole_run.duplicates import write_duplicates
from tsuzuri.storage.parts import unpacked_bytes
from tsuzuri.storage.schemas.verdicts import CONTENDERS, Fitness
from tsuzuri.storage.scratch import scratch_database


def choose(job: Job[RecipeSettings]) -> None:
    with scratch_database(job, unpacked_bytes(CONTENDERS, job.inputs["contenders"])) as db:
        with job.phase("images"), CONTENDERS.write(judged := db.folder / "contenders.parquet") as table:
            for contender in job.progress(_with_images_judged(job), "documents"):
                table.add(contender)
        with job.phase("duplicates"):
            write_duplicates(db, judged, job.settings["recipe"]["duplicates"], ["interleaved"], job.outputs["chosen"])


def _with_images_judged(job: Job[RecipeSettings]) -> Iterator[Any]:
    recipe = job.settings["recipe"]
    judge = ImageJudge(recipe, PageJudge(recipe, job.settings).url_signals)
    for shard, rows in groupby(CONTENDERS.read(job.input("contenders")), itemgetter("shard")):
        contenders = {contender["row"]: contender for contender in rows}
        for row, facts in zip(range(max(contenders) + 1), image_facts(job.inputs, shard, contenders), strict=False):
            if contender := contenders.get(row):
                verdicts = judge.verdicts(contender["image_urls"], facts)
                if failed_for_pictures(recipe, picture_signals(json.loads(contender["layout"]), verdicts)):
                    contender["interleaved_fitness"] = max(contender["interleaved_fitness"], Fitness.UNFIT)
                yield contender
