"""The reach of takedowns and opt-outs: every capture of the address, whatever it says, and the copies of each."""

from tsuzuri.dedup.keys import Texts
from tsuzuri.dedup.references import copies_of
from tsuzuri.storage.parts import Slices, Spill, each_part
from tsuzuri.storage.scratch import Scratch

_FINGERPRINT = ("text_hash", "extracted_hash", "minhash")
_TEXTS = f"id, coalesce(text_hash, 0) AS lot, {', '.join(_FINGERPRINT)}"


def find_withdrawn(db: Scratch, candidates: Slices, near: float | None) -> Spill:
    """`withdrawn` (id, step) by id. A page may have several rows. Without `near`, each capture speaks for itself."""
    withdrawn = Spill(db, "withdrawn", candidates.by_id())
    db.run("CREATE TABLE addresses (address UBIGINT, step VARCHAR)")
    for _ in each_part(db, candidates.only("address", "withdrawal")):
        withdrawn.add("SELECT id, withdrawal AS step FROM candidates WHERE withdrawal NOT NULL")
        db.run("INSERT INTO addresses SELECT DISTINCT address, withdrawal FROM candidates WHERE withdrawal NOT NULL")
    fingerprints = candidates.only("address", *_FINGERPRINT)
    pages = Texts([fingerprints], f"SELECT {_TEXTS} FROM candidates", candidates.by_id, candidates.rows)
    for step in db.table("SELECT DISTINCT step FROM addresses")["step"].to_pylist() if near else ():
        captures = Spill(db, "captures", candidates.by_id())
        for _ in each_part(db, fingerprints):
            taken = f"FROM candidates SEMI JOIN (FROM addresses WHERE step = '{step}') USING (address)"
            captures.add(f"SELECT {_TEXTS} {taken}")
            withdrawn.add(f"SELECT id, '{step}' AS step {taken}")
        for pairs in copies_of(db, pages, Texts([captures], "FROM captures", candidates.by_id, captures.rows), near):
            withdrawn.add(f"SELECT DISTINCT one AS id, '{step}' AS step FROM ({pairs})")
        captures.delete()
    return withdrawn
