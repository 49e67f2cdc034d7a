"""Which of a page's copies the interleaved exports take, now that each one's images can be judged."""

import json
from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter

import pyarrow as pa

from tsuzuri.core.job import Job
from tsuzuri.dedup.duplicates import find_duplicates
from tsuzuri.judging.final_verdicts import failed_for_pictures
from tsuzuri.judging.image_judging import ImageJudge
from tsuzuri.judging.page_verdicts import PageJudge
from tsuzuri.judging.picture_loss import picture_signals
from tsuzuri.judging.recipe import RecipeSettings
from tsuzuri.judging.run_findings import image_facts
from tsuzuri.storage.parts import Slices, Spill, each_part, unpacked_bytes
from tsuzuri.storage.schemas.verdicts import CHOSEN, GROUP_MEMBERS
from tsuzuri.storage.scratch import scratch_database


def choose(job: Job[RecipeSettings]) -> None:
    paths = job.inputs["group_members"]
    with scratch_database(job, unpacked_bytes(GROUP_MEMBERS, paths)) as db:
        members, unfit = Slices(db, "members", GROUP_MEMBERS, paths), job.progress(_are_unfit(job), "documents")
        rivals, duplicates = Spill(db, "rivals", db.by_hash("grp")), Spill(db, "duplicates", members.by_id())
        for part in members.parts():
            verdicts = pa.array(islice(unfit, len(part)), pa.bool_())
            rivals.add_table(part.drop_columns(["image_urls", "layout"]).append_column("unfit", verdicts))
        find_duplicates(db, rivals, job.settings["recipe"]["duplicates"], duplicates)
        with CHOSEN.write(job.outputs["chosen"]) as table:
            for _ in each_part(db, members.only("shard", "row"), duplicates):
                db.store("FROM members JOIN duplicates USING (id) ORDER BY id", CHOSEN, table)


def _are_unfit(job: Job[RecipeSettings]) -> Iterator[bool]:
    """For each member in turn, whether its pictures keep it from being interleaved."""
    recipe = job.settings["recipe"]
    judge = ImageJudge(recipe, PageJudge(recipe, job.settings).url_signals)
    rows = GROUP_MEMBERS.read(job.input("group_members"), ["shard", "row", "image_urls", "layout"])
    for shard, of_shard in groupby(rows, itemgetter("shard")):
        members = {member["row"]: member for member in of_shard}
        for row, facts in zip(range(max(members) + 1), image_facts(job.inputs, shard, members), strict=False):
            if member := members.get(row):
                verdicts = judge.verdicts(member["image_urls"], facts)
                yield bool(failed_for_pictures(recipe, picture_signals(json.loads(member["layout"]), verdicts)))
