"""Cutting the run into small groups, so that all copies of a page lie in its own group."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa

from tsuzuri.judging.whole_run.copies import BAND_BYTES, BANDS, agreement
from tsuzuri.storage.parts import Slices, Spill, each_part
from tsuzuri.storage.scratch import Scratch

RANK = "truncated, date DESC NULLS LAST, characters DESC, doc_id, warc_filename, warc_offset, row"
"""A whole capture first, then the newest, then the longest. It depends on neither the shards nor the files' order."""
RANK_COLUMNS = ("truncated", "date", "characters", "doc_id", "warc_filename", "warc_offset", "row")
COPY_COLUMNS = ("url_key", "text_hash", "minhash")

_REJECTED = 2 << 62


def find_groups(db: Scratch, candidates: Slices, near: float) -> Spill:
    """`grouped` (id, grp) by id, for the pages that are not alone."""
    suspects = _suspects(db, candidates)
    _confirm(db, candidates, suspects, near)
    db.run(
        "CREATE TABLE members AS SELECT id, id AS grp FROM (SELECT one AS id FROM links UNION SELECT other FROM links)"
    )
    while db.value("SELECT count(*) FROM links"):
        _merge_linked_groups(db)
    grouped = Spill(db, "grouped", candidates.by_id())
    grouped.add("FROM members")
    db.run("DROP TABLE members")
    return grouped


def each_group(db: Scratch, table: str) -> Iterator[list[Any]]:
    """The rows of each group, by rank."""
    rows = (row for batch in db.batches(f"FROM {table} ORDER BY grp, {RANK}") for row in batch.to_pylist())
    return (list(group) for _, group in groupby(rows, itemgetter("grp")))


def _suspects(db: Scratch, candidates: Slices) -> Spill:
    """Each page with one centre among those that share its URL, its text or a band: linear, even where thousands do.

    A page that covers its copies is the centre if there is one, and else a page that passed.
    """
    keys = Spill(db, "keys", db.by_hash("key"))
    for _ in each_part(db, candidates.only("doc_id", "covers", "passed", *COPY_COLUMNS)):
        keys.add(f"""
            WITH pages AS NOT MATERIALIZED (
                SELECT *, (CASE WHEN covers NOT NULL THEN 0 WHEN passed THEN {1 << 62} ELSE {_REJECTED} END)::UBIGINT
                          + (hash(doc_id) >> 2) AS lot
                FROM candidates
            )
            SELECT id, lot, true AS exact, hash(url_key) AS key FROM pages WHERE url_key NOT NULL
            UNION ALL SELECT id, lot, true, text_hash FROM pages WHERE text_hash NOT NULL
            UNION ALL SELECT id, lot, false, hash(band, minhash[band * {BAND_BYTES} + 1:(band + 1) * {BAND_BYTES}])
                      FROM pages, range({BANDS}) AS bands(band) WHERE minhash NOT NULL
        """)
    suspects = Spill(db, "suspects", candidates.by_id())
    for _ in each_part(db, keys):
        # Rejected pages that are merely alike stay apart: what they share is just what should be counted as recurring.
        suspects.add(f"""
            SELECT id, centre, exact FROM keys
            JOIN (SELECT key, arg_min(id, lot) AS centre, min(lot) AS best FROM keys GROUP BY key HAVING count(*) > 1)
            USING (key) WHERE id <> centre AND (exact OR best < {_REJECTED})
        """)
    keys.delete()
    return suspects


def _confirm(db: Scratch, candidates: Slices, suspects: Spill, near: float) -> None:
    """Create `links` (one, other). A shared band is only a hint: 6% of the pairs at Jaccard 0.5 have one."""
    signatures = candidates.only("minhash")
    signed = Spill(db, "signed", candidates.by_id("other"))
    db.run("CREATE TABLE links (one BIGINT, other BIGINT)")
    for _ in each_part(db, signatures, suspects):
        db.run("CREATE OR REPLACE TABLE pairs AS SELECT id, centre, bool_or(exact) AS exact FROM suspects GROUP BY ALL")
        db.run("INSERT INTO links SELECT id, centre FROM pairs WHERE exact")
        signed.add("SELECT id AS one, centre AS other, minhash FROM pairs JOIN candidates USING (id) WHERE NOT exact")
    for _ in each_part(db, signatures, signed):
        batches = db.batches("""
            SELECT one, other, signed.minhash AS ones, candidates.minhash AS others
            FROM signed JOIN candidates ON id = other
        """)
        alike = [
            batch.select(["one", "other"]).filter(
                agreement(batch["ones"].to_pylist(), batch["others"].to_pylist()) >= near
            )
            for batch in batches
        ]
        if alike:
            with db.naming("alike", pa.Table.from_batches(alike)):
                db.run("INSERT INTO links FROM alike")
    suspects.delete()
    signed.delete()


def _merge_linked_groups(db: Scratch) -> None:
    """Each group joins the lowest that it is linked to. A few rounds leave no link between two groups."""
    db.run("""
        CREATE OR REPLACE TABLE merges AS
        SELECT greatest(one, other) AS merged, min(least(one, other)) AS target FROM links GROUP BY ALL
    """)
    # A target may be merged itself. Each round halves the longest chain.
    while db.value("SELECT count(*) FROM merges SEMI JOIN merges AS onward ON merges.target = onward.merged"):
        _follow_merges(db, "merges", "target")
    for table, column in (("members", "grp"), ("links", "one"), ("links", "other")):
        _follow_merges(db, table, column)
    db.run("CREATE OR REPLACE TABLE links AS SELECT DISTINCT one, other FROM links WHERE one <> other")


def _follow_merges(db: Scratch, table: str, column: str) -> None:
    db.run(f"""
        CREATE OR REPLACE TABLE {table} AS
        SELECT old.* REPLACE (coalesce(onward.target, old.{column}) AS {column})
        FROM {table} AS old LEFT JOIN merges AS onward ON old.{column} = onward.merged
    """)
