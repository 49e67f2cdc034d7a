"""Finding duplicates: the same URL, then the same text, then near duplicates among what is left.

Documents are ranked by newest capture, then longest text, then id. Every duplicate points to a document of better
rank, so the survivors do not depend on the shards or on the order of the files.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from tsuzuri.judging.funnel import DUPLICATE_STEPS
from tsuzuri.storage.scratch import Scratch

BANDS, BAND_BYTES = 16, 16
"""16 bands of eight 16-bit hashes. A pair at Jaccard 0.9 shares a band 99.99% of the time, and one at 0.8, 95%."""


def find_duplicates(db: Scratch, rules: Mapping[str, Any]) -> None:
    """Create `ranked` (rank, shard, row) and `duplicates` (rank, survivor, step)."""
    db.run("""
        CREATE TABLE ranked AS
        SELECT row_number() OVER (
                   ORDER BY date DESC NULLS LAST, characters DESC, doc_id, hash(warc_filename), warc_offset, row
               ) AS rank,
               shard, row, md5_number(url_key) AS urls, text_hash AS texts
        FROM candidates
    """)
    db.run("CREATE TABLE duplicates (rank BIGINT, survivor BIGINT, step VARCHAR)")
    db.run("CREATE VIEW survivors AS FROM ranked ANTI JOIN duplicates USING (rank)")
    for key in ("urls", "texts"):
        if rules[key]:
            pairs = _pairs_sharing(key, "survivors")
            db.run(f"INSERT INTO duplicates SELECT rank, best, '{DUPLICATE_STEPS[key]}' FROM ({pairs})")
    if rules["near"]:
        _find_near(db, rules["near"])
    # A document that others point to may be a duplicate itself. Each round halves the longest chain.
    while db.value("""
        UPDATE duplicates SET survivor = onward.survivor
        FROM duplicates AS onward WHERE duplicates.survivor = onward.rank
    """):
        pass


def _pairs_sharing(column: str, table: str) -> str:
    """Each document with the best of those that share its value: linear, even where thousands do."""
    return f"""
        SELECT rank, best FROM {table}
        JOIN (SELECT {column}, min(rank) AS best FROM {table} GROUP BY {column} HAVING count(*) > 1) USING ({column})
        WHERE rank > best
    """


def _find_near(db: Scratch, threshold: float) -> None:
    keys = (f"hash(minhash[{n * BAND_BYTES + 1}:{(n + 1) * BAND_BYTES}]) AS band{n}" for n in range(BANDS))
    db.run("CREATE VIEW signed AS SELECT rank, minhash FROM candidates JOIN survivors USING (shard, row)")
    db.run(f"CREATE TABLE bands AS SELECT rank, {', '.join(keys)} FROM signed")
    db.run("CREATE TABLE suspects (rank BIGINT, best BIGINT)")
    for band in range(BANDS):
        db.run(f"INSERT INTO suspects {_pairs_sharing(f'band{band}', 'bands')}")
    db.run("DROP TABLE bands")
    db.run("""
        CREATE TABLE signatures AS
        FROM signed WHERE rank IN (SELECT rank FROM suspects UNION SELECT best FROM suspects)
    """)
    db.run("CREATE TABLE confirmed (rank BIGINT, best BIGINT)")
    db.insert("confirmed", _confirmed_pairs(db, threshold))
    step = DUPLICATE_STEPS["near"]
    db.run(f"INSERT INTO duplicates SELECT rank, min(best), '{step}' FROM confirmed GROUP BY rank")
    for table in ("suspects", "signatures", "confirmed"):
        db.run(f"DROP TABLE {table}")


def _confirmed_pairs(db: Scratch, threshold: float) -> Iterator[pa.RecordBatch]:
    """A shared band is only a hint: 6% of the pairs at Jaccard 0.5 have one. The whole signatures decide."""
    for batch in db.batches("""
        SELECT pairs.rank, pairs.best, one.minhash AS one, other.minhash AS other
        FROM (SELECT DISTINCT rank, best FROM suspects) AS pairs
        JOIN signatures AS one ON one.rank = pairs.rank
        JOIN signatures AS other ON other.rank = pairs.best
    """):
        one, other = (
            np.frombuffer(b"".join(batch[side].to_pylist()), "<u2").reshape(batch.num_rows, -1)
            for side in ("one", "other")
        )
        yield batch.select(["rank", "best"]).filter((one == other).mean(axis=1) >= threshold)
