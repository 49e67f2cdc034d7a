"""The titles and captions of tables and figures, which the page and `snakemake --report` share."""

import tomllib
from pathlib import Path
from typing import TypedDict

from tsuzuri.judging.funnel import UNITS


class Caption(TypedDict):
    title: str
    caption: str


def read_captions(templates: Path) -> dict[str, Caption]:
    """By the name of a table or figure."""
    funnels = {
        f"funnel_{'reading' if name == 'records' else name}": Caption(title=unit.title, caption=unit.caption)
        for name, unit in UNITS.items()
    }
    return funnels | tomllib.loads((templates / "captions.toml").read_text(encoding="utf-8"))
