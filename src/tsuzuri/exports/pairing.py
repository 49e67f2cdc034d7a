"""Over the whole run: which pictures make a pair, and with which text."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
from xxhash import xxh3_64_intdigest

from tsuzuri.core.final_documents import PictureUse
from tsuzuri.core.ledger import Ledger
from tsuzuri.exports.pair_texts import key_of, pattern_of, texts_of
from tsuzuri.exports.whole_run import count_step, load_rows, write_query
from tsuzuri.storage.schemas.columns import HASH, TEXT, WHOLE
from tsuzuri.storage.schemas.exports import PAIRED
from tsuzuri.storage.schemas.verdicts import PICTURE_USES
from tsuzuri.storage.scratch import Scratch

REPEATED_ON_A_SITE = 3
"""A text that a host gives to this many different pictures describes none of them."""

_COLUMNS = ["doc_id", "host", "title", "url", "sha256", "caption", "alt"]
_TEXTS = pa.schema(
    [("shard", TEXT), ("row", WHOLE), ("source", TEXT), *((name, HASH) for name in ("use", "picture", "said", "pair"))]
)


def choose_pairs(db: Scratch, tables: Iterable[Path], output: Path, ledger: Ledger) -> None:
    uses = 0

    def rows() -> Iterator[dict[str, object]]:
        nonlocal uses
        for path in tables:
            for row, use in enumerate(PICTURE_USES.read(path, _COLUMNS)):
                uses += 1
                yield from ({"shard": path.stem, "row": row, **text} for text in _hashed_texts(use))

    load_rows(db, "texts", _TEXTS, rows())
    db.run(f"""
        CREATE TABLE repeated AS
        SELECT said FROM (SELECT DISTINCT said, picture FROM texts)
        GROUP BY said HAVING count(*) >= {REPEATED_ON_A_SITE}
    """)
    db.run("""
        CREATE TABLE described AS FROM texts ANTI JOIN repeated USING (said)
        QUALIFY row_number() OVER (PARTITION BY shard, row ORDER BY source = 'alt') = 1
    """)
    # By the page's id and the picture's URL, so that the shards do not decide which of equal pairs stays.
    db.run("""
        CREATE TABLE paired AS FROM described
        QUALIFY row_number() OVER (PARTITION BY pair ORDER BY source = 'alt', use, shard, row) = 1
    """)
    write_query(db, PAIRED, output, "SELECT shard, row, source FROM paired ORDER BY shard, row")
    left = {
        "pair_text": "(SELECT DISTINCT shard, row FROM texts)",
        "repeated_text": "described",
        "duplicate_pair": "paired",
    }
    for step, table in left.items():
        uses = count_step(ledger.step("pairs", step), uses, db.value(f"SELECT count(*) FROM {table}"))
    ledger.tally("kept", "pairs", uses)


def _hashed_texts(use: PictureUse) -> Iterator[dict[str, object]]:
    for source, text in texts_of(use).items():
        keys = {
            "use": f"{use['doc_id']} {use['url']}",
            "picture": use["sha256"],
            # Captions that differ in a number alone, such as a year, are each their own picture's.
            "said": f"{use['host']} {pattern_of(text) if source == 'alt' else text}",
            "pair": key_of(use["sha256"], text),
        }
        yield {"source": source, **{name: xxh3_64_intdigest(key.encode()) for name, key in keys.items()}}
