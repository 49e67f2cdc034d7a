"""Which of a page's copies an export takes: the best of those that it would take were there no others."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa

from tsuzuri.judging.recipe import Duplicates, Population
from tsuzuri.judging.whole_run.copies import Likeness, duplicates_among
from tsuzuri.judging.whole_run.groups import each_group
from tsuzuri.storage.parts import Slices, Spill, each_part
from tsuzuri.storage.schemas.columns import WHOLE
from tsuzuri.storage.schemas.verdicts import CONTENDERS, DUPLICATES
from tsuzuri.storage.scratch import Scratch

_PLACED = pa.schema([("id", WHOLE), *DUPLICATES.fields])


def write_duplicates(
    db: Scratch, contenders: Path, rules: Duplicates, populations: Sequence[Population], path: Path
) -> None:
    stored, likeness = Slices(db, "contenders", CONTENDERS, [contenders]), Likeness.of_duplicates(rules)
    rivals, losers = Spill(db, "rivals", db.by_hash("grp")), Spill(db, "losers", stored.by_id())
    for _ in each_part(db, stored):
        rivals.add(f"SELECT * EXCLUDE (image_urls, layout) FROM contenders WHERE {bool(populations)}")
    for _ in each_part(db, rivals):
        groups = each_group(db, "rivals")
        losers.add_rows((row for group in groups for row in _losers(group, likeness, populations)), _PLACED)
    rivals.delete()
    with DUPLICATES.write(path) as table:
        for _ in each_part(db, losers):
            db.store("FROM losers ORDER BY id, population", DUPLICATES, table)


def _losers(ranked: list[Any], likeness: Likeness, populations: Sequence[Population]) -> Iterator[dict[str, object]]:
    for population in populations:
        by_fitness = sorted(ranked, key=itemgetter(f"{population}_fitness"))
        for page, step, original in duplicates_among(by_fitness, likeness):
            yield {
                "id": page["id"],
                "shard": page["shard"],
                "row": page["row"],
                "population": population,
                "step": step,
                "duplicate_of": original["doc_id"],
                "duplicate_of_url": original["url"],
            }
