"""The plan: a validated config with everything that it names resolved. It holds no secret."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tsuzuri.cleaning.settings import cleaning_name
from tsuzuri.config.settings import Config
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.secrets import public_location
from tsuzuri.exports.export import Release
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.planning.corpora import Corpus
from tsuzuri.planning.lists import Lists
from tsuzuri.planning.models import Model
from tsuzuri.planning.sources import TABLE_KINDS, Source
from tsuzuri.storage.atomic import write_text

PLAN = Path("work/plan.jsonl")
FORMAT = "plan/3"
"""A line with all but the input files, then a line for each shard, so that a job reads only its own files."""
_SECOND_FORMAT = "plan/2"
"""The same, with recipes that lack the newer switches."""
FIRST_PLAN = Path("work/plan.json")
"""Where plan/1 lies, which is one JSON object."""
PARQUET = "parquet"
"""In place of an extraction's name, for text that came extracted."""
_FILES_IN_A_TABLE = 100

Shards = dict[str, list[Source]]


@dataclass
class Shard:
    group: str
    files: int
    is_table: bool
    is_remote: bool

    @classmethod
    def of(cls, sources: list[Source]) -> "Shard":
        kinds = {source["kind"] for source in sources}
        return cls(sources[0]["group"], len(sources), sources[0]["kind"] in TABLE_KINDS, bool(kinds & {"url", "crawl"}))

    @property
    def size(self) -> int:
        """In WARC files of Common Crawl's size. A Parquet file holds the documents of many."""
        return _FILES_IN_A_TABLE if self.is_table else self.files


@dataclass
class ImageInputs:
    exclude: list[str] = field(default_factory=list)
    exclude_stamp: str = ""
    source_stamp: str | None = None
    """Of a manifest's or a WebDataset's files. None where images come from the web."""


@dataclass
class Plan:
    config: Config
    """With each recipe written out."""
    is_sample: bool
    recipes: dict[str, RunRecipe]
    lists: Lists
    config_files: list[str] = field(default_factory=list)
    models: dict[str, Model] = field(default_factory=dict)
    """Those that the run needs."""
    shards: dict[str, Shard] = field(default_factory=dict)
    sources: Mapping[str, list[Source]] = field(default_factory=dict)
    """Each shard's files."""
    remembered: Mapping[str, list[Source]] = field(default_factory=dict)
    """The same for every shard that this run or an earlier one has begun."""
    crawl_sizes: dict[str, int] = field(default_factory=dict)
    images: ImageInputs = field(default_factory=ImageInputs)
    corpora: dict[str, Corpus] = field(default_factory=dict)
    """Those of `dedup.against`, by their steps."""

    @cached_property
    def size(self) -> int:
        return sum(shard.size for shard in self.shards.values())

    @cached_property
    def buckets(self) -> list[str]:
        files = sum(shard.files for shard in self.shards.values())
        return [f"{bucket:03d}" for bucket in range(self.config.images.buckets or min(256, -(-files // 100)))]

    @property
    def with_images(self) -> bool:
        return any(recipe["with_images"] for recipe in self.recipes.values())

    def config_of(self, recipe: str) -> Config:
        """The config with that recipe's own `exports` and `export_options`."""
        return self._configs[recipe]

    @cached_property
    def _configs(self) -> dict[str, Config]:
        return {each.name: self.config.for_recipe(each) for each in self.config.recipes if not isinstance(each, str)}

    def release(self, recipe: str) -> Release:
        return self._releases[recipe]

    @cached_property
    def _releases(self) -> dict[str, Release]:
        return {name: Release.of(self.config_of(name), recipe) for name, recipe in self.recipes.items()}

    def tokenizer(self, recipe: str) -> Model | None:
        return self.models.get(tokenizer_key(self.release(recipe).options.tokenizer))

    @cached_property
    def has_tables(self) -> bool:
        return any(shard.is_table for shard in self.shards.values())

    @property
    def parts(self) -> int:
        """How many jobs write an export's numbered files. Each has every shard for an input, so they are few."""
        return min(256, -(-len(self.shards) // 4))

    def extraction(self, recipe: str, shard: str) -> str:
        return PARQUET if self.shards[shard].is_table else self.recipes[recipe]["extraction_name"]

    def cleaning(self, recipe: str, shard: str | None = None) -> str:
        """The name of the shard's cleaned texts. Recurring lines make them depend on the other shards' extraction."""
        rules = self.recipes[recipe]
        if shard is None or rules["recurring_lines"]:
            return cleaning_name(rules["extraction_name"], rules)
        return cleaning_name(self.extraction(recipe, shard), rules)

    def recipes_cleaning(self, wildcards: Mapping[str, str]) -> list[RunRecipe]:
        """Those that share a job's cleaned texts."""
        shard = wildcards.get("shard")
        return [each for name, each in self.recipes.items() if self.cleaning(name, shard) == wildcards["cleaning"]]

    def save(self) -> None:
        head = {
            "format": FORMAT,
            "config": self.config.model_dump(mode="json"),
            "models": {name: asdict(model) for name, model in self.models.items()},
            "shards": {name: asdict(shard) for name, shard in self.shards.items()},
            "images": asdict(self.images),
            **{key: getattr(self, key) for key in ("is_sample", "recipes", "lists", "config_files", "crawl_sizes")},
            "corpora": self.corpora,
        }
        shards = ([key, *item] for key in ("sources", "remembered") for item in getattr(self, key).items())
        write_text(PLAN, "".join(json.dumps(line) + "\n" for line in (head, *shards)))
        FIRST_PLAN.unlink(missing_ok=True)

    @classmethod
    def load(cls, folder: Path = Path()) -> "Plan":
        path = folder / PLAN
        if not path.exists() and (folder / FIRST_PLAN).exists():
            return _upgraded(_head(folder / FIRST_PLAN, "plan/1")[1])
        version, head = _head(path, FORMAT, _SECOND_FORMAT)
        typed: dict[str, Any] = {
            "config": Config.model_validate(head["config"]),
            "models": {name: Model(**model) for name, model in head["models"].items()},
            "shards": {name: Shard(**shard) for name, shard in head["shards"].items()},
            "images": ImageInputs(**head["images"]),
            **{key: _StoredShards(path, key) for key in ("sources", "remembered")},
        }
        if version == _SECOND_FORMAT:
            typed["recipes"] = _recipes_of(typed["config"], head["is_sample"])
        return cls(**head | typed)

    @classmethod
    def earlier(cls) -> "Plan | None":
        return cls.load() if PLAN.exists() or FIRST_PLAN.exists() else None


def tokenizer_key(choice: str | None) -> str:
    """In `Plan.models`, where each recipe can have its own."""
    return f"tokenizer {choice}"


def _head(path: Path, *expected: str) -> tuple[str, dict[str, Any]]:
    try:
        with path.open(encoding="utf-8") as lines:
            head = json.loads(lines.readline())
    except FileNotFoundError:
        raise TsuzuriError(f"{path.resolve().parents[1]} is not a run folder: it has no {PLAN}.") from None
    except ValueError:
        raise TsuzuriError(f"{path} is damaged. Delete it and run again with the same config.") from None
    if (found := head.pop("format", None)) not in expected:
        raise TsuzuriError(f"{path} holds {found}, but this Tsuzuri reads {FORMAT}.")
    return found, head


class _StoredShards(Mapping[str, list[Source]]):
    """Parses a shard's line when it is asked for."""

    def __init__(self, path: Path, key: str) -> None:
        self._path, self._prefix = path, f'["{key}", '.encode()

    @cached_property
    def _offsets(self) -> dict[str, int]:
        offsets, offset = {}, 0
        with self._path.open("rb") as lines:
            for line in lines:
                if line.startswith(self._prefix):
                    offsets[json.loads(line[len(self._prefix) : line.index(b", [")])] = offset
                offset += len(line)
        return offsets

    def __getitem__(self, shard: str) -> list[Source]:
        with self._path.open("rb") as lines:
            lines.seek(self._offsets[shard])
            return json.loads(lines.readline())[2]

    def __iter__(self) -> Iterator[str]:
        return iter(self._offsets)

    def __len__(self) -> int:
        return len(self._offsets)


def _recipes_of(config: Config, is_sample: bool) -> dict[str, RunRecipe]:
    from tsuzuri.planning.recipes import flat_recipes, for_run

    return {recipe.name: for_run(recipe, config, is_sample=is_sample) for recipe in flat_recipes(config)}


def _upgraded(first: dict[str, Any]) -> Plan:
    config = Config.model_validate(first["config"])
    for members in (*first["shards"].values(), *first["remembered_shards"].values()):
        for source in members:
            if source["kind"] == "url":
                source["location"] = public_location(source["location"])
    first["images"].pop("buckets")
    return Plan(
        config,
        first["is_sample"],
        _recipes_of(config, first["is_sample"]),
        first["lists"],
        models={name: Model(**model) for name, model in first["models"].items()},
        shards={name: Shard.of(members) for name, members in first["shards"].items()},
        sources=first["shards"],
        remembered=first["remembered_shards"],
        crawl_sizes=first["crawl_sizes"],
        images=ImageInputs(**first["images"]),
    )
