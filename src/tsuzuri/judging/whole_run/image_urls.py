"""How common each image URL is, which documents use it, and whether it is worth fetching."""

from pathlib import Path

import pyarrow as pa

from tsuzuri.judging.criteria import Criterion, sql_rejecting
from tsuzuri.judging.whole_run.standings import PAGE_COLUMNS, PAGES
from tsuzuri.storage.parts import Slices, Spill, each_part
from tsuzuri.storage.schemas.verdicts import IMAGE_USES, WANTED_URLS
from tsuzuri.storage.scratch import Scratch

# Where a host's budget does not reach, documents come before their duplicates, and those before pages that only give
# pairs. All of a page's images have the same priority, so that it gets all of them or none.
_PRIORITY = "((CASE WHEN NOT passed THEN 2 ELSE folded::INTEGER END)::BIGINT << 61) + (page >> 3)::BIGINT"


def write_image_urls(
    db: Scratch, candidates: Slices, standings: Spill, count_criteria: list[Criterion], uses: Path, wanted: Path
) -> None:
    """`url_documents` counts distinct pages, rejected ones too. `url_occurrences` counts as MOMIJI does."""
    mentions = Spill(db, "mentions", db.by_hash("url"))
    for _ in each_part(db, candidates.only(*PAGE_COLUMNS, "shard", "row", "images"), standings):
        mentions.add(f"""
            SELECT id, shard, row, page, passed, folded, image.url, image.partition,
                   image.judged AND covered_by IS NULL AS judged,
                   if(passed AND covered_by IS NULL AND NOT folded, image.occurrences, 0) AS occurrences
            FROM (SELECT *, unnest(images) AS image FROM {PAGES})
        """)
    by_partition = Spill(db, "wanted", "partition")
    with IMAGE_USES.write(uses) as table:
        for _ in each_part(db, mentions):
            db.run(f"""
                CREATE OR REPLACE TABLE counts AS
                SELECT url, sum(occurrences)::BIGINT AS url_occurrences, count(DISTINCT page) AS url_documents,
                       min(partition) AS partition, min({_PRIORITY}) FILTER (judged) AS priority
                FROM mentions GROUP BY url HAVING bool_or(judged)
            """)
            is_wanted = f"counts.partition NOT NULL AND NOT {sql_rejecting(count_criteria)}"
            rows = f"""
                SELECT id AS place, shard, row, url, CASE WHEN passed THEN page END AS page, {is_wanted} AS wanted,
                       url_occurrences, url_documents
                FROM mentions JOIN counts USING (url) WHERE judged ORDER BY id, url
            """
            db.store(rows, IMAGE_USES, table)
            by_partition.add(f"SELECT partition, url, priority FROM counts WHERE {is_wanted} ORDER BY url")
    mentions.delete()
    with WANTED_URLS.write(wanted) as table:
        held: list[pa.RecordBatch] = []
        for piece in by_partition.in_order():
            held.append(piece)
            if sum(map(len, held)) >= WANTED_URLS.group_rows:
                table.add_batch(pa.Table.from_batches(held))
                held = []
        if held:
            table.add_batch(pa.Table.from_batches(held))
