"""For each document, what covers it and which lines it loses, and whether it contends with copies for an export."""

from pathlib import Path
from typing import TypedDict

from tsuzuri.judging.whole_run.standings import PAGES
from tsuzuri.storage.parts import Slices, Spill, each_part
from tsuzuri.storage.schemas.verdicts import CONTENDERS, FINDINGS, Fitness
from tsuzuri.storage.scratch import Scratch

_SHORTENED_PAGES = f"""(
    SELECT *, list_sum(line_lengths) - removed - 1 AS characters_left
    FROM {PAGES} LEFT JOIN (
        SELECT id, list_sort(list(line)) AS recurring_lines, sum(length) AS removed FROM recurring GROUP BY id
    ) USING (id)
)"""


class LeastCharacters(TypedDict):
    """What must be left of a text without its recurring lines, by the list of criteria that asks for it."""

    documents: int
    texts: int


def write_findings(
    db: Scratch,
    candidates: Slices,
    standings: Spill,
    recurring: Spill,
    least: LeastCharacters,
    paths: tuple[Path, Path],
) -> None:
    """`paths` are those of the findings and of the contenders."""
    emptied = f"WHEN characters_left < {least['documents']} THEN {Fitness.EMPTIED}"
    no_text = f"WHEN NOT passes_texts OR characters_left < {least['texts']} THEN {Fitness.UNFIT}"
    found = f"""
        SELECT shard, row, covered_by, recurring_lines FROM {_SHORTENED_PAGES}
        WHERE covered_by NOT NULL OR recurring_lines NOT NULL ORDER BY id
    """
    contending = f"""
        SELECT * EXCLUDE (images, line_hashes, line_lengths), [image.url FOR image IN images] AS image_urls,
               CASE {emptied} {no_text} ELSE {Fitness.FIT} END AS text_fitness,
               CASE {emptied} ELSE {Fitness.FIT} END AS interleaved_fitness
        FROM {_SHORTENED_PAGES} WHERE grp NOT NULL AND passed AND covered_by IS NULL ORDER BY id
    """
    with FINDINGS.write(paths[0]) as findings, CONTENDERS.write(paths[1]) as contenders:
        for _ in each_part(db, candidates, standings, recurring):
            db.store(found, FINDINGS, findings)
            db.store(contending, CONTENDERS, contenders)
