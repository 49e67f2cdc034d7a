"""Each rule's one parameter: all that shapes its output, and nothing else, as canonical JSON.

Snakemake reruns a job when this string changes. It would miss a change in an object, in the config or in imported code.
"""

from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import version
from typing import Any

from tsuzuri.judging.selection import count_criteria
from tsuzuri.planning import exports, models
from tsuzuri.planning.plan import Plan
from tsuzuri.planning.provenance import provenance, shareable
from tsuzuri.storage.checksums import canonical_json, fingerprint

REVISIONS = {
    "download_model": 1,
    "convert_model": 1,
    "harvest": 1,
    "ingest": 1,
    "extract": 1,
    "measure": 1,
    "score": 1,
    "select": 1,
    "index": 1,
    "fetch": 1,
    "inspect": 1,
    "gather": 2,
    "assemble": 1,
    "subset": 1,
    "export": 1,
    "release": 1,
    "report": 1,
}
"""Raise a stage's number when its code gives other output. tests/workflow/test_golden.py insists on it."""

LIBRARIES = {
    "harvest": ["chardetng-py"],
    "extract": ["trafilatura", "lxml", "ada-url", "fasttext-predict"],
    "measure": ["hojichar", "emoji", "fugashi", "unidic-lite", "rensa"],
    "score": ["ufal-kenlm"],
    "select": ["hojichar"],
    "inspect": ["pillow"],
    "assemble": ["hojichar", "unidic-lite"],
    "export": ["pillow"],
}
"""Those whose versions shape a stage's output."""

Wildcards = Mapping[str, str]
Settings = dict[str, Any]


def rule_settings(plan: Plan, stage: str, wildcards: Wildcards) -> str:
    shared = {"revision": REVISIONS[stage], "libraries": _versions(stage)}
    return canonical_json(_BY_STAGE[stage](plan, wildcards) | shared)


@cache
def _versions(stage: str) -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES.get(stage, [])}


def _harvest(plan: Plan, wildcards: Wildcards) -> Settings:
    return {
        "sources": plan.shards[wildcards["shard"]],
        "salvage": plan.config["input"]["salvage"],
        "page_bytes": plan.config["limits"]["page_bytes"],
    }


def _ingest(plan: Plan, wildcards: Wildcards) -> Settings:
    return {"sources": plan.shards[wildcards["shard"]], "columns": plan.config["input"]["parquet_columns"]}


def _extract(plan: Plan, wildcards: Wildcards) -> Settings:
    recipe = next(recipe for recipe in plan.recipes.values() if recipe["extraction_name"] == wildcards["extraction"])
    limit = {"page_seconds": plan.config["limits"]["page_seconds"]}
    return recipe["extraction"] | limit | {"model": plan.models["language"]["checksum"]}


def _measure(plan: Plan, _: Wildcards) -> Settings:
    return {"words": plan.lists["words"], "signals": plan.lists["signals"], "hashes": plan.config["dedup"]["enabled"]}


def _score(plan: Plan, _: Wildcards) -> Settings:
    return {"model": plan.models["perplexity"]["checksum"], "tokens": plan.config["models"]["perplexity_tokens"]}


def _judging(plan: Plan, recipe: Mapping[str, Any]) -> Settings:
    return {"recipe": recipe} | {name: plan.lists[name] for name in ("words", "block_hosts", "takedown")}


def _select(plan: Plan, wildcards: Wildcards) -> Settings:
    recipe = plan.recipes[wildcards["recipe"]]
    keys = ("documents", "image_urls", "with_signals", "with_perplexity", "with_images", "with_index")
    return _judging(plan, {key: recipe[key] for key in keys}) | {"own_signals": sorted(plan.lists["signals"])}


def _index(plan: Plan, wildcards: Wildcards) -> Settings:
    recipe = plan.recipes[wildcards["recipe"]]
    return {"duplicates": recipe["duplicates"], "url_criteria": count_criteria(recipe)}


def _bucket(plan: Plan, wildcards: Wildcards) -> Settings:
    return {"bucket": int(wildcards["bucket"]), "buckets": plan.images["buckets"]}


def _fetch(plan: Plan, wildcards: Wildcards) -> Settings:
    images, network = plan.config["images"], plan.config["network"]
    settings = _bucket(plan, wildcards) | {"source": images["source"], "retry": images["retry"]}
    if plan.images["source_stamp"]:
        return settings | {"path": images["path"], "files": plan.images["source_stamp"]}
    # These decide outcomes, so URLs that they had turned away get another chance.
    keys = ("allow_private_addresses", "max_bytes", "max_redirects")
    return settings | {"path": None} | {key: network[key] for key in keys}


def _inspect(plan: Plan, wildcards: Wildcards) -> Settings:
    sizes = {canonical_json(recipe["image_sizes"]): recipe["image_sizes"] for recipe in plan.recipes.values()}
    return _bucket(plan, wildcards) | {
        "classifiers": {name: plan.models[name]["checksum"] for name in plan.config["images"]["classifiers"]},
        "size_criteria": [sizes[key] for key in sorted(sizes)],
        "exclude": plan.images["exclude_stamp"],
    }


def _assemble(plan: Plan, wildcards: Wildcards) -> Settings:
    recipe = plan.recipes[wildcards["recipe"]]
    return _judging(plan, {key: value for key, value in recipe.items() if key != "description"})


def _release(plan: Plan, wildcards: Wildcards) -> Settings:
    return {
        "recipe": plan.recipes[wildcards["recipe"]],
        "config": shareable(plan),
        "takedown": fingerprint(plan.lists["takedown"]),
    } | provenance(plan)


def _report(plan: Plan, wildcards: Wildcards) -> Settings:
    return _release(plan, wildcards) | {"recipes": plan.recipes}


_BY_STAGE: dict[str, Callable[[Plan, Wildcards], Settings]] = {
    "download_model": lambda _, wildcards: models.DOWNLOADS[wildcards["file"]]._asdict(),
    "convert_model": lambda plan, _: {"weights": plan.models["five_class"]["checksum"]},
    "harvest": _harvest,
    "ingest": _ingest,
    "extract": _extract,
    "measure": _measure,
    "score": _score,
    "select": _select,
    "index": _index,
    "fetch": _fetch,
    "inspect": _inspect,
    "gather": lambda plan, wildcards: {"size_criteria": plan.recipes[wildcards["recipe"]]["image_sizes"]},
    "assemble": _assemble,
    **exports.SETTINGS,
    "release": _release,
    "report": _report,
}
