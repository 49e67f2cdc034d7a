"""The plan: a validated config with everything that it names resolved."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tsuzuri.config.settings import Config
from tsuzuri.config.validation import validate
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.planning import models, shards, sources
from tsuzuri.planning.files import Stamps, distinct, existing, expand
from tsuzuri.planning.lists import stamp_lists
from tsuzuri.planning.recipes import flat_recipes, for_run
from tsuzuri.planning.sample import with_sample
from tsuzuri.planning.shards import Shards
from tsuzuri.storage.atomic import write_text
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.ledgers import read_record

PLAN = Path("work/plan.json")
FORMAT = "plan/1"
IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".avif", ".bmp")


@dataclass
class Plan:
    """Plain data, so that jobs on other machines can load it instead of looking at every input again."""

    config: dict[str, Any]
    is_sample: bool
    recipes: dict[str, dict[str, Any]]
    lists: dict[str, Any]
    """`words`, `block_hosts`, `takedown` and `signals`, with the checksums of the files that they name."""
    models: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Those that the run needs, as `planning.models.Model`."""
    shards: Shards = field(default_factory=dict)
    remembered_shards: Shards = field(default_factory=dict)
    crawl_sizes: dict[str, int] = field(default_factory=dict)
    images: dict[str, Any] = field(default_factory=dict)

    def save(self) -> None:
        write_text(PLAN, json.dumps({"format": FORMAT, **vars(self)}))

    @classmethod
    def load(cls, folder: Path = Path()) -> "Plan":
        try:
            stored = json.loads((folder / PLAN).read_text(encoding="utf-8"))
        except FileNotFoundError:
            raise TsuzuriError(f"{folder.resolve()} is not a run folder: it has no {PLAN}.") from None
        except ValueError:
            raise TsuzuriError(f"{folder / PLAN} is damaged. Delete it and run again with the same config.") from None
        if (found := stored.pop("format", None)) != FORMAT:
            raise TsuzuriError(f"{folder / PLAN} holds {found}, but this Tsuzuri reads {FORMAT}.")
        return cls(**stored)


def make_plan(written: dict[str, Any]) -> Plan:
    """Check everything that can be checked before any work. The working directory is the run folder."""
    config = validate(Config, written, "config")
    earlier = Plan.load() if PLAN.exists() else None
    is_sample = not (config.input.has_warcs or config.input.parquet)
    if is_sample:
        if earlier and not earlier.is_sample:
            raise TsuzuriError(
                "No `input` is configured, and the sample would replace the results in this folder. "
                "Pass your --configfile, or run the sample in another --directory."
            )
        config = with_sample(config)
    elif not config.input.has_warcs and "exports" not in config.model_fields_set:
        config = config.model_copy(update={"exports": ["text"]})
    config = config.model_copy(update={"exports": sorted(set(config.exports))})

    stamps = Stamps()
    recipes = flat_recipes(config)
    resolved = config.model_copy(update={"recipes": recipes}).model_dump(mode="json")
    plan = Plan(resolved, is_sample, {r.name: for_run(r, config) for r in recipes}, stamp_lists(config, stamps))
    remembered = earlier.remembered_shards if earlier else {}
    known_names = {source["location"]: source["name"] for members in remembered.values() for source in members}
    inputs = sources.local_and_linked(config.input, "sample" if is_sample else "warcs", known_names)
    _check_tables(config, inputs)
    _check_takedown_reaches_all_results(plan)
    plan.models = {name: asdict(models.locate(name, config.models, stamps)) for name in _needed_models(config, plan)}
    plan.images = _image_inputs(config, stamps) if _with_images(plan) else {}
    _check_network(config, plan, inputs)
    for crawl in sorted(set(config.input.crawls)):
        drawn, plan.crawl_sizes[crawl] = sources.crawl_files(crawl, config.input, plan.config["network"])
        inputs += drawn
    plan.shards, plan.remembered_shards = shards.assign(inputs, remembered, config.input.shard_size)
    shards.stamp_local_files(plan.shards, stamps)
    plan.images["buckets"] = config.images.buckets or min(256, -(-len(inputs) // 100))
    stamps.save()
    return plan


def _with_images(plan: Plan) -> bool:
    return any(recipe["with_images"] for recipe in plan.recipes.values())


def _needed_models(config: Config, plan: Plan) -> list[str]:
    return [
        *(["language"] if config.input.has_warcs else []),
        *(["perplexity"] if any(recipe["with_perplexity"] for recipe in plan.recipes.values()) else []),
        *(sorted(set(config.images.classifiers)) if _with_images(plan) else []),
    ]


def _check_tables(config: Config, inputs: list[sources.Source]) -> None:
    for source in inputs:
        if source["kind"] == "parquet":
            from tsuzuri.storage.text_tables import open_text_table

            with open_text_table(Path(source["location"]), config.input.parquet_columns.model_dump()):
                return  # The first stands for the others, which their own jobs check.


def _check_takedown_reaches_all_results(plan: Plan) -> None:
    current = fingerprint(plan.lists["takedown"])
    for ledger in sorted(Path("work/ledgers/release").glob("*.json")) if plan.lists["takedown"] else []:
        folder = Path("results", ledger.stem)
        if ledger.stem not in plan.recipes and folder.exists() and read_record(ledger).facts["takedown"] != current:
            raise TsuzuriError(
                f"{folder} was made without this `takedown` list, and this run would leave it as it is. "
                f"Add `{ledger.stem}` to `recipes`, or delete that folder."
            )


def _image_inputs(config: Config, stamps: Stamps) -> dict[str, Any]:
    images = config.images
    excluded = distinct(path for entry in images.exclude for path in expand(entry, "images.exclude", IMAGE_SUFFIXES))
    found = {"exclude": excluded, "exclude_stamp": stamps.of_many(map(Path, excluded)), "source_stamp": None}
    if images.source in ("manifest", "webdataset"):
        from tsuzuri.images.sources.local import source_files

        if images.source == "manifest":
            existing(str(images.path), "images.path")
        return found | {"source_stamp": stamps.of_many(source_files(images.source, images.path))}
    return found


def _check_network(config: Config, plan: Plan, inputs: list[sources.Source]) -> None:
    if config.network.allow:
        return
    missing = [
        name for name, model in plan.models.items() if not all(Path(file).exists() for file in model["downloads"])
    ]
    needs = [
        *(["input.crawls"] if config.input.crawls else []),
        *(["the URLs in input.warcs"] if any(source["kind"] == "url" for source in inputs) else []),
        *([f"images.source: {config.images.source}"] if plan.images and not plan.images["source_stamp"] else []),
        *(f"models.{name}" for name in missing),
    ]
    if needs:
        raise TsuzuriError(
            f"This run needs the network for {', '.join(needs)}. Set `network.allow: true`, or name local files."
            + (
                " For a trial, config/offline.yaml (`tsuzuri run --offline`) selects small bundled models."
                if missing
                else ""
            )
        )
