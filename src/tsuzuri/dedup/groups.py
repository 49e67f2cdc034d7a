"""Cutting the run into small groups, so that all copies of a page lie in its own group."""

from tsuzuri.dedup.keys import TEXT_HASHES, Texts, confirmed, keys_of
from tsuzuri.dedup.likeness import Likeness
from tsuzuri.storage.parts import Spill, each_part
from tsuzuri.storage.scratch import Scratch


def find_groups(db: Scratch, pages: Texts, likeness: Likeness) -> Spill:
    """`grouped` (id, grp) by id, for the pages that are not alone."""
    db.run("CREATE TABLE links (one BIGINT, other BIGINT)")
    for pairs in confirmed(db, _suspects(db, pages, likeness), pages, pages, likeness["near"]):
        db.run(f"INSERT INTO links {pairs}")
    db.run(
        "CREATE TABLE members AS SELECT id, id AS grp FROM (SELECT one AS id FROM links UNION SELECT other FROM links)"
    )
    while db.value("SELECT count(*) FROM links"):
        _merge_linked_groups(db)
    grouped = Spill(db, "grouped", pages.by_id("id"))
    grouped.add("FROM members")
    db.run("DROP TABLE members")
    return grouped


def _suspects(db: Scratch, pages: Texts, likeness: Likeness) -> Spill:
    """Each page with one centre among those that share a key with it: linear, even where thousands do."""
    hashes = [*(["address"] if likeness["urls"] else []), *(TEXT_HASHES if likeness["texts"] else ())]
    keys, suspects = Spill(db, "keys", db.by_hash("key")), Spill(db, "suspects", pages.by_id("one"))
    for table in keys_of(db, pages, hashes, with_bands=bool(likeness["near"])):
        keys.add_table(table)
    for _ in each_part(db, keys):
        suspects.add("""
            SELECT id AS one, centre AS other, exact FROM keys
            JOIN (SELECT key, arg_min(id, lot) AS centre FROM keys GROUP BY key HAVING min(id) < max(id)) USING (key)
            WHERE id <> centre
        """)
    keys.delete()
    return suspects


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
