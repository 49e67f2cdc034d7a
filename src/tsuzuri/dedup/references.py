"""Finding the pages that copy one of some given texts, the references."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tsuzuri.dedup.keys import BANDS, TEXT_HASHES, Texts, confirmed, keys_of
from tsuzuri.storage.parts import Spill, each_part
from tsuzuri.storage.scratch import Scratch

REFERENCES_IN_A_BAND = 4
"""A page is compared with so many of a kind that share a band, which bounds the work on thousands of similar texts."""
_BITS_FOR_A_KEY = 32


class _KeySet:
    """A bit for each key. It may hold a key that was never added, more often the fuller it is."""

    def __init__(self, keys: int, most_bytes: int) -> None:
        self._bits = np.zeros(min(1 + keys * _BITS_FOR_A_KEY // 8, most_bytes), np.uint8)

    def add(self, keys: NDArray[np.uint64]) -> None:
        np.bitwise_or.at(self._bits, *self._places(keys))

    def may_hold(self, keys: NDArray[np.uint64]) -> NDArray[np.bool_]:
        places, bits = self._places(keys)
        return self._bits[places] & bits != 0

    def _places(self, keys: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], NDArray[np.uint8]]:
        return keys % len(self._bits), np.uint8(1) << (keys >> 61).astype(np.uint8)


def copies_of(db: Scratch, pages: Texts, references: Texts, near: float | None, kind: str = "0") -> Iterator[str]:
    """Queries for the pairs of a page (`one`) and a reference that it copies (`other`).

    `kind` is the SQL for a reference's kind, given its `id`. A page is paired with a few references of each.
    """
    page_keys, reference_keys = (Spill(db, name, db.by_hash("key")) for name in ("page_keys", "reference_keys"))
    sides = sorted([(pages, page_keys), (references, reference_keys)], key=lambda side: side[0].most_rows)
    (fewer, keys_of_fewer), (more, keys_of_more) = sides
    # Of the larger side, only the keys that may meet one are written down.
    known = _KeySet(fewer.most_rows * (BANDS + len(TEXT_HASHES)), 2 * db.part_bytes)
    for table in keys_of(db, fewer, TEXT_HASHES, with_bands=bool(near)):
        known.add(table["key"].to_numpy())
        keys_of_fewer.add_table(table)
    for table in keys_of(db, more, TEXT_HASHES, with_bands=bool(near)):
        keys_of_more.add_table(table.filter(known.may_hold(table["key"].to_numpy())))
    del known
    suspects = Spill(db, "suspects", pages.by_id("one"))
    for _ in each_part(db, page_keys, reference_keys):
        suspects.add(f"""
            SELECT page_keys.id AS one, chosen.id AS other, chosen.exact FROM page_keys JOIN (
                FROM reference_keys SEMI JOIN page_keys USING (key)
                QUALIFY row_number() OVER (PARTITION BY key, ({kind})::INTEGER ORDER BY lot)
                    <= if(exact, 1, {REFERENCES_IN_A_BAND})
            ) AS chosen USING (key)
        """)
    page_keys.delete()
    reference_keys.delete()
    yield from confirmed(db, suspects, pages, references, near)
