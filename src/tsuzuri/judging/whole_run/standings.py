"""Each capture's standing among its copies: which distinct page it is, and whether a takedown or opt-out covers it."""

from collections.abc import Iterator
from typing import TypedDict

import pyarrow as pa

from tsuzuri.judging.recipe import Duplicates
from tsuzuri.judging.whole_run.copies import Likeness, Member, Originals
from tsuzuri.judging.whole_run.groups import COPY_COLUMNS, RANK_COLUMNS, each_group, find_groups
from tsuzuri.storage.parts import Slices, Spill, each_part
from tsuzuri.storage.schemas.columns import FLAG, HASH, TEXT, WHOLE
from tsuzuri.storage.scratch import Scratch

_OWN_PAGE = "md5_number_lower(coalesce(url_key, doc_id))"
_STANDING = pa.schema([("id", WHOLE), ("grp", WHOLE), ("same_as", HASH), ("cover", TEXT), ("folded", FLAG)])

PAGE_COLUMNS = ("doc_id", "url_key", "covers", "passed")
PAGES = f"""(
    SELECT candidates.*, grp, coalesce(same_as, {_OWN_PAGE}) AS page, coalesce(cover, covers) AS covered_by,
           coalesce(folded, false) AS folded
    FROM candidates LEFT JOIN standings USING (id)
)"""
"""The candidates with their standings. It needs their PAGE_COLUMNS. `page` is equal for all captures of one page."""


class _Capture(Member):
    grp: int
    own_page: int
    covers: str | None
    passed: bool


class _Standing(TypedDict):
    id: int
    grp: int
    same_as: int
    cover: str | None
    folded: bool


def find_standings(db: Scratch, candidates: Slices, rules: Duplicates, finds_copies: bool) -> Spill:
    """`standings` by id, for the captures that are not alone."""
    standings = Spill(db, "standings", candidates.by_id())
    standings.add_rows([], _STANDING)
    if not finds_copies:
        return standings
    grouped = find_groups(db, candidates, Likeness.widest(rules).near or 1)
    captures = Spill(db, "captures", db.by_hash("grp"))
    for _ in each_part(db, candidates.only("covers", "passed", *COPY_COLUMNS, *RANK_COLUMNS), grouped):
        captures.add(f"SELECT *, {_OWN_PAGE} AS own_page FROM candidates JOIN grouped USING (id)")
    for _ in each_part(db, captures):
        standings.add_rows((row for group in each_group(db, "captures") for row in _standings(group, rules)), _STANDING)
    captures.delete()
    return standings


def _standings(ranked: list[_Capture], rules: Duplicates) -> Iterator[_Standing]:
    covers = _covers(ranked, Likeness.widest(rules))
    distinct = Originals[_Capture](Likeness.of_duplicates(rules))
    pages: dict[int, int] = {}
    for capture in sorted(ranked, key=lambda capture: not capture["passed"]):
        if not (original := distinct.copied_by(capture)):
            distinct.add(capture, near=capture["passed"])
        page = pages.setdefault(capture["own_page"], pages[original["own_page"]] if original else capture["own_page"])
        yield {
            "id": capture["id"],
            "grp": capture["grp"],
            "same_as": page,
            "cover": covers.get(capture["id"]),
            "folded": original is not None,
        }


def _covers(group: list[_Capture], likeness: Likeness) -> dict[int, str]:
    """By id. An address that is withdrawn takes along all its captures, whatever they say, and the copies of each."""
    found: dict[int, str] = {}
    for step in ("opted_out_copy", "takedown"):
        if withdrawn := {capture["own_page"] for capture in group if capture["covers"] == step}:
            sources = Originals[_Capture](likeness)
            for capture in group:
                if capture["own_page"] in withdrawn:
                    sources.add(capture)
            found |= {capture["id"]: step for capture in group if sources.copied_by(capture)}
    return found
