"""Finding the pages that copy a text of another corpus, by that corpus's fingerprints."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from tsuzuri.dedup.keys import Texts
from tsuzuri.dedup.references import copies_of
from tsuzuri.storage.parts import Slices, Spill
from tsuzuri.storage.schemas.signals import FINGERPRINTS
from tsuzuri.storage.scratch import Scratch


def find_in_corpora(db: Scratch, pages: Texts, corpora: Mapping[str, Sequence[Path]], near: float | None) -> Spill:
    """`known` (id, corpus) by id, with each corpus as its number among `corpora`. A row may be there twice."""
    known = Spill(db, "known", pages.by_id("id"))
    known.add("SELECT 0::BIGINT AS id, 0 AS corpus LIMIT 0")
    if not (paths := [path for files in corpora.values() for path in files]):
        return known
    stored = Slices(db, "fingerprints", FINGERPRINTS, paths)
    ends = [[*stored.first_ids, stored.rows][files] for files in accumulate(map(len, corpora.values()))]
    corpus = f"CASE {' '.join(f'WHEN {{0}} < {end} THEN {number}' for number, end in enumerate(ends))} END"
    references = Texts([stored], "SELECT *, coalesce(text_hash, 0) AS lot FROM fingerprints", stored.by_id, stored.rows)
    for pairs in copies_of(db, pages, references, near, corpus.format("id")):
        known.add(f"SELECT DISTINCT one AS id, {corpus.format('other')} AS corpus FROM ({pairs})")
    return known
