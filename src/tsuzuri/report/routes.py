"""The way that a document takes through the funnel to each kind of export."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from tsuzuri.judging.funnel import READING, UNITS, Row, criteria_by_unit, names, picture_steps
from tsuzuri.judging.recipe import Population, RunRecipe

_NOUNS = {
    "records": "record",
    "images": "image",
    "pairs": "picture",
    "pairs_subset": "pair",
    "lines": "line",
    "characters": "character",
}
CLEANING_UNITS = ("lines", "characters")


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
        elif row.unit not in (*judged, *CLEANING_UNITS) and row.step not in READING:
            found.cuts.setdefault(unit.title.lower(), []).append(row)
    return found


def noun_of(unit: str) -> str:
    """What a unit's steps count."""
    return _NOUNS.get(unit, "document")


def steps_off_route(recipe: RunRecipe, population: Population | None) -> set[str]:
    """Those that do not decide whether this kind of export has a document. None means the text export, if any."""
    return set(
        names(recipe["texts"]) if population == "interleaved" or not recipe["with_text"] else picture_steps(recipe)
    )


def losing_step(rejected_by: Sequence[str], off_route: Container[str]) -> str:
    """A verdict names every step that a document fails, on the way to either kind of export."""
    return min(rejected_by, key=lambda step: step in off_route, default="(no step)")
