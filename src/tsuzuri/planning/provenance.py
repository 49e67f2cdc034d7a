"""What a release says about how it was made."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri import __version__
from tsuzuri.planning.stage import all_stages

if TYPE_CHECKING:
    from tsuzuri.core.provenance import Provenance
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan


def provenance(plan: Plan, recipe: RunRecipe) -> Provenance:
    used = (stage for stage in all_stages().values() if any(stage.jobs(plan, recipe)))
    libraries = {"snakemake", "pyarrow", *(name for stage in used for name in stage.libraries)}
    return {
        "is_sample": plan.is_sample,
        "config": shareable(plan),
        "versions": {"tsuzuri": __version__} | installed_versions(libraries),
        "models": {
            name: {"origin": origin, "file": Path(path).name, "checksum": checksum}
            for name, origin, path, checksum in _models(plan, recipe["name"])
        },
        "sources": sorted({shard.group for shard in plan.shards.values()}),
        "crawl_sizes": plan.crawl_sizes,
    }


def _models(plan: Plan, recipe: str) -> Iterator[tuple[str, str, str, str]]:
    for name, model in plan.models.items():
        if not name.startswith("tokenizer"):
            yield name, model.origin, model.path, model.checksum
        elif model is plan.tokenizer(recipe):
            yield "tokenizer", model.origin, model.path, model.checksum
    if quality := plan.lists["quality"]:
        yield "quality", "local", quality["file"], quality["sha256"]
    for number, (path, sha256) in enumerate(plan.lists["benchmarks"].items(), 1):
        yield f"benchmark {number}", "local", path, sha256


def installed_versions(libraries: Iterable[str]) -> dict[str, str]:
    """Without those of an extra that is not installed."""
    return {name: found for name in sorted(libraries) if (found := _version_of(name))}


@cache
def _version_of(library: str) -> str | None:
    with suppress(PackageNotFoundError):
        return version(library)
    return None


def shareable(plan: Plan) -> dict[str, object]:
    """The config with every default filled in. Results get published, so it has no takedown and no contact."""
    listed = isinstance(plan.config.takedown, list) and plan.config.takedown
    config = plan.config.model_dump(mode="json")
    config["network"]["contact"] = None
    return config | ({"takedown": "(not shown)"} if listed else {})
