"""The way that a document takes through the funnel to each kind of export."""

from collections.abc import Sequence
from typing import NamedTuple

from tsuzuri.judging.funnel import READING, UNITS, Row, picture_steps
from tsuzuri.judging.recipe import RunRecipe


class Routes(NamedTuple):
    shared: list[Row]
    """The filters that every document meets."""
    branches: dict[str, list[Row]]
    """What follows them, by the export that it leads to."""


def routes(recipe: RunRecipe, rows: Sequence[Row]) -> Routes:
    pictured = picture_steps(recipe)
    documents = [row for row in rows if row.unit == "documents" and row.step not in READING]
    branches = {
        "the interleaved exports": [row for row in documents if row.step in pictured],
        **{
            f"the {unit.title.lower()}": [row for row in rows if row.unit == name]
            for name, unit in UNITS.items()
            if unit.branches
        },
    }
    return Routes([row for row in documents if row.step not in pictured], {k: v for k, v in branches.items() if v})


def noun_of(unit: str) -> str:
    """What a unit's steps count."""
    return "document" if unit == "documents" or UNITS[unit].branches else unit.removesuffix("s")
