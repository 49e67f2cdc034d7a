"""What fetching and inspection found, joined to each use of an image and sorted back into the shards."""

from collections.abc import Sequence
from pathlib import Path

from tsuzuri.core.splits import validation_keys
from tsuzuri.judging.criteria import Criterion, sql_rejecting
from tsuzuri.signals import catalogue
from tsuzuri.storage.parts import Slices, Spill, each_part
from tsuzuri.storage.schemas.columns import number_columns
from tsuzuri.storage.schemas.verdicts import IMAGE_FACTS
from tsuzuri.storage.scratch import Scratch


def _with_outcomes(db: Scratch, uses: Slices, fetched: Slices) -> tuple[Spill, int]:
    """`found` by checksum, and how many places in the run's order of documents it spans."""
    asked, answered = Spill(db, "asked", db.by_hash("url")), Spill(db, "answered", db.by_hash("url"))
    places = 1
    for _ in each_part(db, uses, fetched):
        places = max(places, db.value("SELECT coalesce(max(place), 0) + 1 FROM image_uses"))
        asked.add("FROM image_uses")
        answered.add("SELECT * EXCLUDE (id) FROM fetched")
    found = Spill(db, "found", db.by_hash("coalesce(sha256, id::VARCHAR)"))
    for _ in each_part(db, asked, answered):
        # Only what this recipe asked for, so that adding a recipe changes no other's result.
        found.add("""
            SELECT asked.* EXCLUDE (wanted), answered.* EXCLUDE (url)
            FROM asked LEFT JOIN answered ON answered.url = CASE WHEN wanted THEN asked.url END
        """)
    asked.delete()
    answered.delete()
    return found, places


def write_image_facts(
    db: Scratch,
    uses: Slices,
    fetched: Slices,
    inspected: Slices,
    signals: Sequence[str],
    sizes: list[Criterion],
    validation_share: float,
    path: Path,
) -> None:
    """`signals` are the number columns of `inspected`, and `sizes` the criteria that a picture passes to be counted."""
    found, places = _with_outcomes(db, uses, fetched)
    by_place = f"place * {db.parts} // {places}"
    seen = Spill(db, "seen", db.by_hash("sha256"))
    for _ in each_part(db, inspected):
        seen.add("SELECT * EXCLUDE (id) FROM inspected")
    known, sightings = Spill(db, "known", by_place), Spill(db, "sightings", db.by_hash("picture"))
    for _ in each_part(db, found, seen):
        known.add("SELECT * EXCLUDE (page, split_key) FROM found LEFT JOIN seen USING (sha256)")
        sightings.add(f"""
            SELECT id, place, page, picture, split_key < {validation_keys(validation_share)} AS is_held_out
            FROM found JOIN seen USING (sha256)
            WHERE picture NOT NULL AND NOT {sql_rejecting(sizes)}
        """)
    found.delete()
    seen.delete()
    common = Spill(db, "common", by_place)
    for _ in each_part(db, sightings):
        common.add("""
            SELECT id, place, pages, held_out AND NOT is_held_out AS leaks FROM sightings JOIN (
                SELECT picture, count(DISTINCT page) AS pages, bool_or(is_held_out) AS held_out
                FROM sightings GROUP BY ALL HAVING pages > 1 OR held_out
            ) USING (picture)
        """)
    sightings.delete()
    columns = number_columns([*catalogue.URL_COUNTS, *signals, "picture_documents", "validation_picture"])
    with IMAGE_FACTS.write(path, columns) as table:
        for _ in each_part(db, known, common):
            rows = """
                SELECT known.*, CASE WHEN picture NOT NULL THEN greatest(pages, 1) END AS picture_documents,
                       CASE WHEN leaks THEN 1 END AS validation_picture
                FROM known LEFT JOIN common USING (id) ORDER BY known.place, url
            """
            db.store(rows, IMAGE_FACTS, table)
