"""The export jobs of a plan: their files, ledgers and settings."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Any

from tsuzuri.exports import layout
from tsuzuri.planning.plan import Plan

_SPLIT_OF_FOLDER = {folder: split for split, folder in layout.SPLITS.items()}


def files(plan: Plan, recipe: str) -> list[str]:
    return [f"results/{recipe}/{split}{layout.shard_file(export, shard)}" for split, export, shard in _jobs(plan)]


def ledgers(plan: Plan, recipe: str) -> list[str]:
    return [
        *([f"work/ledgers/subset/{recipe}.json"] if is_drawn(plan, layout.SPLITS["train"]) else []),
        *(f"work/ledgers/export/{recipe}/{split}{export}/{shard}.json" for split, export, shard in _jobs(plan)),
    ]


def is_drawn(plan: Plan, split_folder: str) -> bool:
    """Validation is never cut down, so that subsets of any size are judged on the same documents."""
    return bool(plan.config["export_options"]["subset_size"]) and _SPLIT_OF_FOLDER[split_folder] == "train"


def _jobs(plan: Plan) -> list[tuple[str, str, str]]:
    splits = layout.splits(plan.config["export_options"])
    return list(product(splits.values(), plan.config["exports"], plan.shards))


def _draw(plan: Plan) -> dict[str, int]:
    options = plan.config["export_options"]
    return {"size": options["subset_size"], "seed": options["subset_seed"]}


def _subset(plan: Plan, _: Mapping[str, str]) -> dict[str, Any]:
    return _draw(plan) | {
        "validation_share": plan.config["export_options"]["validation_share"],
        "populations": sorted({layout.population(export) for export in plan.config["exports"]}),
    }


def _export(plan: Plan, wildcards: Mapping[str, str]) -> dict[str, Any]:
    export, options = wildcards["format"], plan.config["export_options"]
    settings = {
        "format": export,
        "split": _SPLIT_OF_FOLDER[wildcards["split"]],
        "validation_share": options["validation_share"],
        "subset": _draw(plan) if is_drawn(plan, wildcards["split"]) else None,
        "copy": layout.has_copy(export, plan.config["exports"], options),
    }
    if export == "webdataset":
        return settings | {"tar_bytes": int(options["tar_megabytes"] * 1e6), "jpeg_max_side": options["jpeg_max_side"]}
    if export == "vila":
        pickles = options["vila_pickles"]
        return settings | {"pickles": pickles, "jpeg_max_side": options["jpeg_max_side"] if pickles else None}
    if export == "public":
        return settings | {"replay": _replay(plan.recipes[wildcards["recipe"]])}
    return settings


def _replay(recipe: Mapping[str, Any]) -> dict[str, Any]:
    from tsuzuri.judging.assembly import drops_repeats

    return recipe["extraction"] | {"first_use_only": drops_repeats(recipe), "mask_contacts": recipe["mask_contacts"]}


SETTINGS: dict[str, Callable[[Plan, Mapping[str, str]], dict[str, Any]]] = {"subset": _subset, "export": _export}
