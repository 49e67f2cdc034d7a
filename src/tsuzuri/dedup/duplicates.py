"""Which of a page's copies an export takes: the best of those that it would take were there no others.

A page gives way only to one that it copies itself and that stays. Were it enough to copy a copy, a new page between two
different ones would take one of them away.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import pyarrow as pa

from tsuzuri.dedup.copies import Member, Originals
from tsuzuri.dedup.likeness import Likeness
from tsuzuri.storage.parts import Spill, each_part
from tsuzuri.storage.schemas.columns import HASH, TEXT, WHOLE
from tsuzuri.storage.scratch import Scratch

RANK = "unfit, truncated, date DESC NULLS LAST, characters DESC, doc_id"
"""One that the export would take, then a whole capture, the newest and the longest. Shards have no bearing on it."""
DUPLICATES = pa.schema(
    [
        ("id", WHOLE),
        *((name, TEXT) for name in ("step", "duplicate_of", "duplicate_of_url")),
        ("original_address", HASH),
        ("copies", WHOLE),
        ("group_split_key", HASH),
    ]
)


def find_duplicates(db: Scratch, members: Spill, likeness: Likeness, duplicates: Spill) -> None:
    """Add a row for each of `members`, which lie in parts by `grp` and say whether they are `unfit` for the export."""
    for _ in each_part(db, members):
        batches = db.batches(f"SELECT {', '.join(Member.__annotations__)} FROM {members.name} ORDER BY grp, {RANK}")
        groups = groupby((row for batch in batches for row in batch.to_pylist()), itemgetter("grp"))
        duplicates.add_rows((row for _, group in groups for row in _in_group(group, likeness)), DUPLICATES)
    members.delete()


def _in_group(ranked: Iterable[Member], likeness: Likeness) -> Iterator[dict[str, object]]:
    """Only the pages that stay are held. The whole group goes to the side of the split that its best page is on."""
    staying, duplicates = Originals(likeness), Counter[int]()
    for page in ranked:
        if found := staying.copied_by(page):
            step, original = found
            duplicates[original["id"]] += 1
            yield {
                "id": page["id"],
                "step": step,
                "duplicate_of": original["doc_id"],
                "duplicate_of_url": original["url"],
                "original_address": original["address"],
                "group_split_key": staying.pages[0]["split_key"],
            }
        else:
            staying.add(page)
    for page in staying.pages:
        yield {"id": page["id"], "copies": 1 + duplicates[page["id"]], "group_split_key": staying.pages[0]["split_key"]}
