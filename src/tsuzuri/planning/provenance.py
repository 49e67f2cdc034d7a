"""What a release says about how it was made."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri import __version__
from tsuzuri.planning.stage import all_stages

if TYPE_CHECKING:
    from tsuzuri.core.provenance import Provenance
    from tsuzuri.planning.plan import Plan


def provenance(plan: Plan) -> Provenance:
    libraries = {"snakemake", "pyarrow", *(name for stage in all_stages().values() for name in stage.libraries)}
    return {
        "is_sample": plan.is_sample,
        "config": shareable(plan),
        "versions": {"tsuzuri": __version__} | installed_versions(tuple(sorted(libraries))),
        "models": {
            name: {"origin": model.origin, "file": Path(model.path).name, "checksum": model.checksum}
            for name, model in plan.models.items()
        },
        "sources": sorted({shard.group for shard in plan.shards.values()}),
        "crawl_sizes": plan.crawl_sizes,
    }


@cache
def installed_versions(libraries: tuple[str, ...]) -> dict[str, str]:
    """Without those of an extra that is not installed."""
    found = {}
    for name in libraries:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


def shareable(plan: Plan) -> dict[str, object]:
    """The config with every default filled in. Results get published, so it lists no takedown."""
    listed = isinstance(plan.config.takedown, list) and plan.config.takedown
    return plan.config.model_dump(mode="json") | ({"takedown": "(not shown)"} if listed else {})
