"""Over the whole run: which pictures make a pair, and with which text."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa

from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.core.final_documents import PictureUse
from tsuzuri.core.splits import side
from tsuzuri.exports.earlier_pairs import hashed
from tsuzuri.exports.pair_texts import key_of, pattern_of, texts_of
from tsuzuri.exports.reading import pair_id
from tsuzuri.exports.whole_run import PLACE, by_id, each_batch
from tsuzuri.storage.parts import Spill, each_part
from tsuzuri.storage.schemas.columns import FLAG, HASH
from tsuzuri.storage.schemas.exports import PAIR_FINGERPRINTS
from tsuzuri.storage.schemas.verdicts import PICTURE_USES
from tsuzuri.storage.scratch import Scratch

REPEATED_ON_A_SITE = 3
"""A text that a host gives to this many different pictures describes none of them."""

USES = pa.schema(
    [
        *PLACE,
        ("failed", FLAG),
        ("held_out", FLAG),
        *((name, HASH) for name in ("use", "picture", "caption_said", "caption_pair", "alt_said", "alt_pair")),
    ]
)
"""`said` is equal for a text that its host repeats, and `pair` for equal pairs. Both are null without that text."""
_COLUMNS = ["doc_id", "split_key", "host", "title", "url", "sha256", "caption", "alt"]


def uses_of(table: Path, shard: int, validation_share: float) -> Iterator[dict[str, object]]:
    """One shard's, as rows of `USES`."""
    for row, use in enumerate(PICTURE_USES.read(table, _COLUMNS)):
        try:
            with blamed_on(use["url"]):
                texts: dict[str, object] = _hashed_texts(use)
        except ItemError:
            texts = {"failed": True}
        yield texts | {
            "shard": shard,
            "row": row,
            "held_out": side(use["split_key"], validation_share) == "validation",
            "use": hashed(pair_id(use)),
            "picture": hashed(use["sha256"]),
        }


def choose_pairs(
    db: Scratch, uses: Iterable[pa.Table], rows: int, earlier: Iterable[pa.Table], fingerprints: Path
) -> Spill:
    """Each use's place, `source` and `rejected_by`. It writes the `fingerprints` of the pairs that stay."""
    described, known = _with_best_text(db, uses, rows), Spill(db, "earlier", db.by_hash("picture"))
    for table in earlier:
        known.add_table(table)
    outcomes = Spill(db, "outcomes", by_id(db, rows))
    kept = Spill(db, "kept", f"picture::UHUGEINT * {db.parts} >> 64")
    for _ in each_part(db, described, known):
        db.run("CREATE OR REPLACE TABLE uses AS FROM described")
        db.run("CREATE OR REPLACE TABLE known AS FROM earlier")
        # Of equal pairs, a caption's stays. Then the page's id and the picture's URL decide, and not the shards.
        db.run("""
            CREATE OR REPLACE TABLE judged AS SELECT *, CASE
                WHEN failed THEN 'error:unexpected'
                WHEN pair IS NULL THEN 'pair_text'
                WHEN is_repeated THEN 'repeated_text'
                WHEN pair IN (SELECT pair FROM known) THEN 'earlier_pair'
                WHEN if(
                    held_out,
                    picture IN (SELECT picture FROM known WHERE NOT held_out),
                    picture IN (SELECT picture FROM known WHERE held_out UNION SELECT picture FROM uses WHERE held_out)
                ) THEN 'validation_picture'
                WHEN row_number() OVER (PARTITION BY pair, held_out ORDER BY is_repeated, is_alt, use, id) > 1
                    THEN 'duplicate_pair'
            END AS rejected_by FROM uses
        """)
        source = "CASE WHEN NOT is_repeated THEN if(is_alt, 'alt', 'caption') END"
        outcomes.add(f"SELECT id, shard, row, {source} AS source, rejected_by FROM judged")
        kept.add("SELECT picture, pair, held_out FROM judged WHERE rejected_by IS NULL")
    described.delete()
    _write_fingerprints(db, kept, fingerprints)
    return outcomes


def _write_fingerprints(db: Scratch, kept: Spill, path: Path) -> None:
    """Sorted, and in full row groups, so that the bytes do not depend on the number of parts."""
    held, full = pa.schema(PAIR_FINGERPRINTS.fields).empty_table(), PAIR_FINGERPRINTS.group_rows
    with PAIR_FINGERPRINTS.write(path) as table:
        for _ in each_part(db, kept):
            held = pa.concat_tables([held, db.batches("FROM kept ORDER BY ALL").read_all()]).combine_chunks()
            while len(held) >= full:
                table.add_batch(held[:full])
                held = held[full:]
        table.add_batch(held)


def _with_best_text(db: Scratch, uses: Iterable[pa.Table], rows: int) -> Spill:
    """By picture: each use with the better of its texts that its host does not repeat, or else with a repeated one."""
    places, texts = Spill(db, "places", by_id(db, rows)), Spill(db, "texts", db.by_hash("said"))
    for _ in each_batch(db, uses):
        places.add("SELECT id, shard, row, failed, held_out, use, picture FROM batch")
        for source in ("caption", "alt"):
            texts.add(f"""
                SELECT id, picture, {source == "alt"} AS is_alt, {source}_said AS said, {source}_pair AS pair
                FROM batch WHERE said IS NOT NULL
            """)
    rated = Spill(db, "rated", by_id(db, rows))
    for _ in each_part(db, texts):
        db.run("CREATE OR REPLACE TABLE part AS FROM texts")
        rated.add(f"""
            SELECT id, is_alt, pair, is_repeated FROM part JOIN (
                SELECT said, count(DISTINCT picture) >= {REPEATED_ON_A_SITE} AS is_repeated FROM part GROUP BY said
            ) USING (said)
        """)
    texts.delete()
    described = Spill(db, "described", db.by_hash("picture"))
    for _ in each_part(db, places, rated):
        described.add("""
            FROM places LEFT JOIN (
                FROM rated QUALIFY row_number() OVER (PARTITION BY id ORDER BY is_repeated, is_alt) = 1
            ) USING (id)
        """)
    places.delete()
    rated.delete()
    return described


def steps_of(validation_share: float, with_earlier: bool) -> list[str]:
    present = {
        "pair_text": True,
        "repeated_text": True,
        "earlier_pair": with_earlier,
        "validation_picture": validation_share or with_earlier,
        "duplicate_pair": True,
    }
    return [step for step, is_present in present.items() if is_present]


def _hashed_texts(use: PictureUse) -> dict[str, object]:
    hashes: dict[str, object] = {}
    for source, text in texts_of(use).items():
        # Captions that differ in a number alone, such as a year, are each their own picture's.
        hashes[f"{source}_said"] = hashed(f"{use['host']} {pattern_of(text) if source == 'alt' else text}")
        hashes[f"{source}_pair"] = hashed(key_of(use["sha256"], text))
    return hashes
