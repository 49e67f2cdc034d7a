"""The steps of `index`, in their order: ids, withdrawals, other corpora, duplicates, and the image URLs to fetch."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pyarrow as pa

from tsuzuri.core.job import Job
from tsuzuri.dedup.corpora import find_in_corpora
from tsuzuri.dedup.duplicates import DUPLICATES, find_duplicates
from tsuzuri.dedup.groups import find_groups
from tsuzuri.dedup.ids import find_repeated_ids
from tsuzuri.dedup.keys import Texts
from tsuzuri.dedup.likeness import USUAL_NEAR, Likeness, removes_duplicates, widest_near
from tsuzuri.dedup.withdrawals import find_withdrawn
from tsuzuri.judging.recipe import IndexSettings
from tsuzuri.judging.whole_run.image_urls import write_image_urls
from tsuzuri.storage.parts import Slices, Spill, each_part, unpacked_bytes
from tsuzuri.storage.schemas.columns import NAMES
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.signals import FINGERPRINTS
from tsuzuri.storage.schemas.verdicts import CANDIDATES, FINDINGS, GROUP_MEMBERS
from tsuzuri.storage.scratch import Scratch, scratch_database

_BYTES_FOR_AN_ID = 200
_FINGERPRINT = ("text_hash", "extracted_hash", "minhash")
_NOTHING_FOUND = "NULL::VARCHAR AS withdrawn_by, NULL::VARCHAR[] AS corpora"
_IS_COMPARED = "passed AND withdrawn_by IS NULL AND corpora IS NULL"


def index(job: Job[IndexSettings]) -> None:
    settings, inputs, outputs = job.settings, job.inputs, job.outputs
    corpora = {corpus["step"]: list(map(Path, corpus["files"])) for corpus in settings["corpora"]}
    sizes = [
        unpacked_bytes(CANDIDATES, inputs["candidates"]),
        unpacked_bytes(FINGERPRINTS, (path for files in corpora.values() for path in files)),
        _BYTES_FOR_AN_ID * DOCUMENTS.count(inputs["documents"]),
    ]
    with scratch_database(job, max(sizes)) as db:
        documents = Slices(db, "documents", DOCUMENTS, inputs["documents"])
        renamed, duplicates = find_repeated_ids(db, documents), Spill(db, "duplicates", documents.by_id())
        duplicates.add_rows([], DUPLICATES)
        candidates = Slices(db, "candidates", CANDIDATES, inputs["candidates"]) if inputs["candidates"] else None
        with job.phase("withdrawals and corpora"):
            marks = _marks(db, documents, candidates, renamed, corpora, settings)
        with job.phase("duplicates"), GROUP_MEMBERS.write(outputs["group_members"]) as table:
            if candidates and removes_duplicates(likeness := settings["duplicates"]):
                members = Spill(db, "rivals", db.by_hash("grp"))
                for rows in _group_members(db, candidates, marks, likeness):
                    members.add(f"SELECT * EXCLUDE (image_urls, layout), NOT passes_texts AS unfit FROM ({rows})")
                    db.store(candidates.placed(f"FROM ({rows}) WHERE layout NOT NULL"), GROUP_MEMBERS, table)
                find_duplicates(db, members, likeness, duplicates)
        with FINDINGS.write(outputs["findings"]) as table:
            for _ in each_part(db, marks, duplicates):
                rows = "SELECT *, group_split_key AS split_key FROM marks FULL JOIN duplicates USING (id)"
                db.store(documents.placed(rows), FINDINGS, table)
        with job.phase("image URLs"):
            write_image_urls(db, candidates, [marks, duplicates], settings, outputs["image_uses"], outputs["wanted"])


def _marks(
    db: Scratch,
    documents: Slices,
    candidates: Slices | None,
    renamed: Spill,
    corpora: Mapping[str, Sequence[Path]],
    settings: IndexSettings,
) -> Spill:
    """`marks` (id, unique_id, withdrawn_by, corpora) by id, for the pages that have any."""
    marks, likeness = Spill(db, "marks", documents.by_id()), settings["duplicates"]
    if not candidates:
        for _ in each_part(db, renamed):
            marks.add(f"SELECT *, {_NOTHING_FOUND} FROM renamed")
        return marks
    withdrawn = find_withdrawn(db, candidates, widest_near(likeness) if settings["finds_copies"] else None)
    passed = "SELECT *, 0 AS lot FROM candidates WHERE passed"
    pages = Texts([candidates.only("passed", *_FINGERPRINT)], passed, candidates.by_id, candidates.rows)
    known = find_in_corpora(db, pages, corpora, likeness["near"] or USUAL_NEAR)
    db.register("corpora", pa.table({"steps": pa.array([list(corpora)], NAMES)}))
    for _ in each_part(db, renamed, withdrawn, known):
        # Of a takedown and an opt-out, the first is named, which is last in the alphabet.
        marks.add("""
            FROM renamed
            FULL JOIN (SELECT id, max(step) AS withdrawn_by FROM withdrawn GROUP BY id) USING (id)
            FULL JOIN (
                SELECT id, list(steps[corpus + 1] ORDER BY corpus) AS corpora
                FROM (SELECT DISTINCT * FROM known), corpora GROUP BY id
            ) USING (id)
        """)
    return marks


def _group_members(db: Scratch, candidates: Slices, marks: Spill, likeness: Likeness) -> Iterator[str]:
    """A query for each part. Rejected pages are in no group, so an error page links no articles to one another."""
    marked = "SELECT * REPLACE (coalesce(unique_id, doc_id) AS doc_id) FROM candidates LEFT JOIN marks USING (id)"
    compared = f"SELECT *, hash(doc_id) AS lot FROM ({marked}) WHERE {_IS_COMPARED}"
    sources: list[Slices | Spill] = [candidates.only("doc_id", "passed", "address", *_FINGERPRINT), marks]
    grouped = find_groups(db, Texts(sources, compared, candidates.by_id, candidates.rows), likeness)
    for _ in each_part(db, candidates, marks, grouped):
        yield f"""
            SELECT * EXCLUDE (images), [image.url FOR image IN images] AS image_urls
            FROM ({marked}) JOIN grouped USING (id)
        """
