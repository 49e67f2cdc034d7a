"""What a job that harvests is told, and which of a crawl's files check the language guesses for the others."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.hint_counts import FIRST_FILES
from tsuzuri.core.job import Wildcards
from tsuzuri.planning.stage import Needs

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan
    from tsuzuri.planning.sources import Source

REVISION = 3
LIBRARIES = ("chardetng-py", "fastwarc")
"""These and the revision shape the pages, so a local file is read again when one changes."""
TOOLS = ("pyarrow", "numpy", "ada-url", "deflate", "stringzilla", "xxhash", "pydantic")


class HarvestSettings(TypedDict):
    sources: list[Source]
    language_hints: bool
    page_bytes: int
    salvage: bool
    base_url: str
    first_files: int
    """How many of `sources` are among the first of their crawl, which no other file's sample can distrust."""


def harvest_settings(plan: Plan, wildcards: Wildcards) -> HarvestSettings:
    shard = wildcards["shard"]
    return {
        "sources": plan.sources[shard],
        "language_hints": plan.config.input.language_hints,
        "page_bytes": plan.config.limits.page_bytes,
        "salvage": plan.config.input.salvage,
        "base_url": plan.config.input.base_url,
        "first_files": first_files(plan, shard).get(shard, 0),
    }


def first_files(plan: Plan, shard: str) -> dict[str, int]:
    """By shard, how many of the first files of this shard's crawl it holds. Empty if they decide for no others.

    The files are the same at any shard size, and stay the same when others are added.
    """
    found: dict[str, int] = {}
    seen, crawl = 0, plan.shards[shard].group
    for name, other in plan.shards.items() if plan.config.input.language_hints else ():
        if other.group == crawl and not other.is_table:
            if seen < FIRST_FILES:
                found[name] = min(other.files, FIRST_FILES - seen)
            seen += other.files
            if seen > FIRST_FILES:
                return found
    return {}


def _is_remote(plan: Plan, wildcards: Wildcards) -> bool:
    return plan.shards[wildcards["shard"]].is_remote


NEEDS = Needs(1000, 3, "shard", online=_is_remote, reads_archive=_is_remote)
