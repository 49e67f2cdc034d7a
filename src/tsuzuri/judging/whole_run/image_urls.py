"""How common each image URL is, which documents use it, and whether it is worth fetching."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from tsuzuri.judging.criteria import sql_rejecting
from tsuzuri.judging.recipe import IndexSettings
from tsuzuri.storage.parts import Slices, Spill, each_part
from tsuzuri.storage.schemas.verdicts import IMAGE_USES, WANTED_URLS
from tsuzuri.storage.scratch import Scratch

# Where a host's budget does not reach, documents come before their duplicates, and those before pages that only give
# pairs. All of a page's images have the same priority, so that it gets all of them or none.
_PRIORITY = "((CASE WHEN NOT passed THEN 2 ELSE is_duplicate::INTEGER END)::BIGINT << 61) + (page >> 3)::BIGINT"


def write_image_urls(
    db: Scratch, candidates: Slices | None, findings: Sequence[Spill], settings: IndexSettings, uses: Path, wanted: Path
) -> None:
    """`url_documents` counts distinct pages, rejected ones too. `url_occurrences` counts as MOMIJI does."""
    with IMAGE_USES.write(uses) as used, WANTED_URLS.write(wanted) as to_fetch:
        if not candidates or not settings["with_images"]:
            return
        mentions, by_partition = _mentions(db, candidates, findings, settings), Spill(db, "wanted", "partition")
        for _ in each_part(db, mentions):
            db.run(f"""
                CREATE OR REPLACE TABLE counts AS
                SELECT url, sum(occurrences)::BIGINT AS url_occurrences,
                       least(count(DISTINCT page), count(DISTINCT text)) AS url_documents,
                       min(partition) AS partition, min({_PRIORITY}) FILTER (judged) AS priority
                FROM mentions GROUP BY url HAVING bool_or(judged)
            """)
            is_wanted = f"counts.partition NOT NULL AND NOT {sql_rejecting(settings['url_criteria'])}"
            rows = f"""
                SELECT id, id AS place, url, CASE WHEN passed THEN page END AS page, {is_wanted} AS wanted,
                       split_key, url_occurrences, url_documents
                FROM mentions JOIN counts USING (url) WHERE judged
            """
            db.store(f"{candidates.placed(rows)}, url", IMAGE_USES, used)
            by_partition.add(f"SELECT partition, url, priority FROM counts WHERE {is_wanted} ORDER BY url")
        mentions.delete()
        held: list[pa.RecordBatch] = []
        for piece in by_partition.in_order():
            held.append(piece)
            if sum(map(len, held)) >= WANTED_URLS.group_rows:
                to_fetch.add_batch(pa.Table.from_batches(held))
                held = []
        if held:
            to_fetch.add_batch(pa.Table.from_batches(held))


def _mentions(db: Scratch, candidates: Slices, findings: Sequence[Spill], settings: IndexSettings) -> Spill:
    """A duplicate is the same `page` as its original. Rejected pages have no original, and count once for a `text`."""
    mentions = Spill(db, "mentions", db.by_hash("url"))
    columns = candidates.only("doc_id", "address", "text_hash", "passed", "split_key", "images")
    for _ in each_part(db, columns, *findings):
        mentions.add(f"""
            SELECT id, passed, coalesce(original_address, address, hash(coalesce(duplicate_of, doc_id))) AS page,
                   coalesce(if({settings["duplicates"]["texts"]} AND NOT passed, text_hash, NULL), page) AS text,
                   step NOT NULL AS is_duplicate, coalesce(group_split_key, split_key) AS split_key,
                   image.url, image.partition, image.judged AND goes_on AS judged,
                   if(passed AND goes_on AND step IS NULL, image.occurrences, 0) AS occurrences
            FROM (
                SELECT *, unnest(images) AS image, withdrawn_by IS NULL AND corpora IS NULL AS goes_on
                FROM candidates LEFT JOIN marks USING (id) LEFT JOIN duplicates USING (id)
            )
        """)
    return mentions
