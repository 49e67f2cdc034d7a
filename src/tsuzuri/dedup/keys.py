"""The keys on which texts meet in a join: their hashes, and the bands of their MinHash signatures."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tsuzuri.storage.parts import Slices, Spill, each_part
from tsuzuri.storage.scratch import BATCH_ROWS, Scratch

BANDS, BAND_BYTES = 16, 16
"""16 bands of eight 16-bit hashes. A pair at Jaccard 0.9 shares a band 99.99% of the time, and one at 0.8, 95%."""
TEXT_HASHES = ("text_hash", "extracted_hash")
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)


@dataclass(frozen=True)
class Texts:
    """The rows that `sql` takes from each part of `sources`: an `id`, a `lot` that breaks ties, and a fingerprint."""

    sources: Sequence[Slices | Spill]
    sql: str
    by_id: Callable[[str], str]
    most_rows: int


def keys_of(db: Scratch, texts: Texts, hashes: Sequence[str], with_bands: bool) -> Iterator[pa.Table]:
    """`id`, `lot`, `key`, and whether the key is `exact`: that of one of the columns `hashes`."""
    for _ in each_part(db, *texts.sources):
        rows = db.table(texts.sql)
        for start in range(0, max(len(rows), 1), BATCH_ROWS):
            batch = rows.slice(start, BATCH_ROWS)
            keyed = [_exact_keys(batch, column) for column in hashes]
            yield pa.concat_tables([*keyed, _band_keys(batch)] if with_bands else keyed)


def _exact_keys(rows: pa.Table, column: str) -> pa.Table:
    rows = rows.select(["id", "lot", column]).drop_null()
    return _keyed(rows, rows[column].to_numpy()[:, None], exact=True)


def _band_keys(rows: pa.Table) -> pa.Table:
    rows = rows.select(["id", "lot", "minhash"]).drop_null()
    halves = _signatures(rows["minhash"]).view(np.uint64).reshape(-1, BANDS, 2) * _MIXERS
    keys = halves[..., 0] + (halves[..., 1] >> 32 | halves[..., 1] << 32) + np.arange(BANDS, dtype=np.uint64)
    return _keyed(rows, keys, exact=False)


def _keyed(rows: pa.Table, keys: NDArray[np.uint64], exact: bool) -> pa.Table:
    repeated = {name: np.repeat(rows[name].to_numpy(), keys.shape[1]) for name in ("id", "lot")}
    return pa.table({**repeated, "key": keys.ravel(), "exact": np.full(keys.size, exact)})


def _signatures(column: pa.Array | pa.ChunkedArray) -> NDArray[np.uint16]:
    return np.frombuffer(b"".join(column.to_pylist()), "<u2").reshape(-1, BANDS * BAND_BYTES // 2)


def agreement(ones: NDArray[np.uint16], others: NDArray[np.uint16]) -> NDArray[np.float64]:
    """The estimated Jaccard similarity of each pair of signatures."""
    return (ones == others).mean(axis=-1)


def confirmed(db: Scratch, suspects: Spill, ones: Texts, others: Texts, near: float | None) -> Iterator[str]:
    """Queries for the pairs (`one`, `other`) that are copies, out of `suspects` (`one`, `other`, `exact`) by `one`.

    A shared band is only a hint: 6% of the pairs at Jaccard 0.5 have one.
    """
    signed = Spill(db, "signed", others.by_id("other"))
    for _ in each_part(db, *ones.sources, suspects):
        db.run("CREATE OR REPLACE TABLE pairs AS SELECT one, other, bool_or(exact) AS exact FROM suspects GROUP BY ALL")
        yield "SELECT one, other FROM pairs WHERE exact"
        signed.add(f"SELECT one, other, minhash AS ones FROM pairs JOIN ({ones.sql}) ON id = one WHERE NOT exact")
    for _ in each_part(db, *others.sources, signed) if signed.rows else ():
        batches = db.batches(f"SELECT one, other, ones, minhash FROM signed JOIN ({others.sql}) ON id = other")
        alike = [
            batch.select(["one", "other"]).filter(
                agreement(_signatures(batch["ones"]), _signatures(batch["minhash"])) >= (near or 1)
            )
            for batch in batches
        ]
        if alike:
            with db.naming("alike", pa.Table.from_batches(alike)):
                yield "FROM alike"
    suspects.delete()
    signed.delete()
