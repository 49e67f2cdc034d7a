"""The way that a document takes through the funnel to each kind of export."""

from collections.abc import Sequence
from typing import NamedTuple

from tsuzuri.judging.funnel import READING, UNITS, Row, criteria_by_unit, picture_steps
from tsuzuri.judging.recipe import RunRecipe

_NOUNS = {"records": "record", "images": "image", "pairs": "picture"}


class Routes(NamedTuple):
    shared: list[Row]
    """The filters that every document meets."""
    branches: dict[str, list[Row]]
    """The filters that follow them, by the export that they lead to."""
    cuts: dict[str, list[Row]]
    """What the exports themselves then leave out, by the title of its unit."""


def routes(recipe: RunRecipe, rows: Sequence[Row]) -> Routes:
    pictured, judged = picture_steps(recipe), criteria_by_unit(recipe)
    documents = [row for row in rows if row.unit == "documents" and row.step not in READING]
    found = Routes([row for row in documents if row.step not in pictured], {}, {})
    for row in rows:
        unit = UNITS[row.unit]
        if row.unit == "documents" and row.step in pictured:
            found.branches.setdefault("interleaved exports", []).append(row)
        elif unit.branches:
            found.branches.setdefault(unit.title.lower(), []).append(row)
        elif row.unit not in judged and row.step not in READING:
            found.cuts.setdefault(unit.title.lower(), []).append(row)
    return found


def noun_of(unit: str) -> str:
    """What a unit's steps count."""
    return _NOUNS.get(unit, "document")
