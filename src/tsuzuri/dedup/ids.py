"""An id of its own for each document, though two inputs may give theirs the same."""

from tsuzuri.storage.parts import Slices, Spill, each_part
from tsuzuri.storage.scratch import Scratch


def find_repeated_ids(db: Scratch, documents: Slices) -> Spill:
    """`renamed` (id, unique_id) by id. The first to have an id keeps it, and `captures.record_id` gives it back."""
    named, renamed = Spill(db, "named", db.by_hash("doc_id")), Spill(db, "renamed", documents.by_id())
    for _ in each_part(db, documents.only("doc_id", "warc_filename")):
        named.add(f"FROM {documents.name}")
    for _ in each_part(db, named):
        renamed.add("""
            SELECT id, doc_id || '_' || md5(concat(warc_filename, ' ', earlier))[:12] AS unique_id FROM (
                SELECT *, row_number() OVER (PARTITION BY doc_id ORDER BY warc_filename, id) - 1 AS earlier
                FROM named SEMI JOIN (SELECT doc_id FROM named GROUP BY ALL HAVING count(*) > 1) USING (doc_id)
            ) WHERE earlier > 0
        """)
    named.delete()
    return renamed
