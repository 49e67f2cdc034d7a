"""Over the whole run: which pictures make a pair, and with which text."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
from xxhash import xxh3_64_intdigest

from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.core.final_documents import PictureUse
from tsuzuri.exports.pair_texts import key_of, pattern_of, texts_of
from tsuzuri.exports.reading import pair_id
from tsuzuri.exports.sampling import split_of
from tsuzuri.exports.whole_run import PLACE, by_id, each_batch
from tsuzuri.storage.parts import Spill, each_part
from tsuzuri.storage.schemas.columns import FLAG, HASH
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
_COLUMNS = ["doc_id", "page_url", "host", "title", "url", "sha256", "caption", "alt"]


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
            "held_out": split_of(use["page_url"], validation_share) == "validation",
            "use": _hashed(pair_id(use)),
            "picture": _hashed(use["sha256"]),
        }


def choose_pairs(db: Scratch, uses: Iterable[pa.Table], rows: int) -> Spill:
    """Each use's place, `source` and `rejected_by`."""
    places, texts = Spill(db, "places", by_id(db, rows)), Spill(db, "texts", db.by_hash("said"))
    for _ in each_batch(db, uses):
        places.add("SELECT id, shard, row, failed, held_out, use, picture FROM batch")
        for source in ("caption", "alt"):
            texts.add(f"""
                SELECT id, picture, {source == "alt"} AS is_alt, {source}_said AS said, {source}_pair AS pair
                FROM batch WHERE said IS NOT NULL
            """)
    judged = Spill(db, "judged", by_id(db, rows))
    for _ in each_part(db, texts):
        judged.add(f"""
            SELECT id, is_alt, pair, is_repeated FROM texts JOIN (
                SELECT said, count(DISTINCT picture) >= {REPEATED_ON_A_SITE} AS is_repeated FROM texts GROUP BY said
            ) USING (said)
        """)
    texts.delete()
    described = Spill(db, "described", db.by_hash("picture"))
    for _ in each_part(db, places, judged):
        described.add("""
            FROM places LEFT JOIN (
                FROM judged QUALIFY row_number() OVER (PARTITION BY id ORDER BY is_repeated, is_alt) = 1
            ) USING (id)
        """)
    places.delete()
    judged.delete()
    outcomes = Spill(db, "outcomes", by_id(db, rows))
    for _ in each_part(db, described):
        # Of equal pairs, a caption's stays. Then the page's id and the picture's URL decide, and not the shards.
        outcomes.add("""
            SELECT id, shard, row,
                CASE WHEN NOT is_repeated THEN if(is_alt, 'alt', 'caption') END AS source,
                CASE
                    WHEN failed THEN 'error:unexpected'
                    WHEN pair IS NULL THEN 'pair_text'
                    WHEN is_repeated THEN 'repeated_text'
                    WHEN NOT held_out AND picture IN (SELECT picture FROM described WHERE held_out)
                        THEN 'validation_picture'
                    WHEN row_number() OVER (PARTITION BY pair, held_out ORDER BY is_repeated, is_alt, use, id) > 1
                        THEN 'duplicate_pair'
                END AS rejected_by
            FROM described
        """)
    described.delete()
    return outcomes


def steps_of(validation_share: float) -> list[str]:
    return ["pair_text", "repeated_text", *(["validation_picture"] if validation_share else []), "duplicate_pair"]


def _hashed_texts(use: PictureUse) -> dict[str, object]:
    hashed: dict[str, object] = {}
    for source, text in texts_of(use).items():
        # Captions that differ in a number alone, such as a year, are each their own picture's.
        hashed[f"{source}_said"] = _hashed(f"{use['host']} {pattern_of(text) if source == 'alt' else text}")
        hashed[f"{source}_pair"] = _hashed(key_of(use["sha256"], text))
    return hashed


def _hashed(text: str) -> int:
    return xxh3_64_intdigest(text.encode())
