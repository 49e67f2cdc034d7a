"""What a format's module declares. Its rule, its place in the config and its part of the card follow from it."""

from __future__ import annotations

import importlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar

from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.core.locations import export_names

if TYPE_CHECKING:
    from tsuzuri.config.export_options import ExportOptions
    from tsuzuri.config.settings import Config
    from tsuzuri.core.final_documents import FinalDocument
    from tsuzuri.exports.pair_texts import Pair
    from tsuzuri.judging.recipe import RunRecipe

S = TypeVar("S", bound=Mapping[str, object])
Item = TypeVar("Item", bound="FinalDocument | Pair")
R = TypeVar("R")
Population = Literal["interleaved", "text", "pairs"]
TextFormat = Literal["plain", "markdown"]


class Release(NamedTuple):
    """What is being exported, for a format's settings and its text in the card."""

    exports: Sequence[str]
    options: ExportOptions
    recipe: RunRecipe

    @classmethod
    def of(cls, config: Config, recipe: RunRecipe) -> Release:
        """`config` is the recipe's own. The exports are those that it names and those that they bring along."""
        named = cls(config.exports, config.export_options, recipe)
        brought = (other for name in named.exports for other in export_named(name).brings(named))
        return named._replace(exports=sorted({*named.exports, *brought}))

    def is_numbered(self, export: str) -> bool:
        """Whether its files are cut from the whole run and numbered, rather than named after the shards."""
        return self.options.shuffle_seed is not None or export_named(export).file_count is not None

    def populations(self) -> list[Population]:
        return sorted({export_named(name).takes for name in self.exports})


def _url_of(item: FinalDocument | Pair) -> str:
    return item.use["url"] if isinstance(item, tuple) else item["url"]


def _raise(error: ItemError) -> None:
    raise error


@dataclass
class Target(Generic[S]):
    """One shard of one split, or one numbered file."""

    folder: Path
    shard: str
    """The shard's name, or the file's number."""
    first_file: Path
    settings: S
    copy: Callable[[Mapping[str, object]], object] = lambda record: None
    """A format that is not JSONL gives each record to this, for the copy that `datasets` may need."""
    before_writing: Callable[[Path], None] = lambda path: None
    on_error: Callable[[ItemError], None] = _raise
    tokenizer: Path | None = None
    carried: Sequence[Path] = ()
    """For `storage.carried.carried_schema`, which gives the input's other columns."""
    tar_samples: Counter[Path] = field(default_factory=Counter)
    """How many samples each tar file holds."""

    def file(self, name: str) -> Path:
        """The path of a further file that is about to be written."""
        self.before_writing(self.folder / name)
        return self.folder / name

    def records(self, items: Iterable[Item], convert: Callable[[Item], R]) -> Iterator[R]:
        """Each item, converted. One that fails is logged, counted as an error and left out."""
        for item in items:
            try:
                with blamed_on(_url_of(item)):
                    record = convert(item)
            except ItemError as error:
                self.on_error(error)
            else:
                yield record


@dataclass(frozen=True, kw_only=True)
class Export(Generic[S, Item]):
    """Every start of Snakemake imports the formats, so a module imports what is heavy inside `write`."""

    file: str
    """The first file of each shard, with `{source}` and `{number}`, which make the shard's name."""
    takes: Population = "interleaved"
    """`write` gets a `FinalDocument` for each record, or with "pairs" a `Pair`."""
    record: type | None
    """A TypedDict, from which the card's features and a Parquet file's columns follow. None if `datasets` cannot
    load it."""
    settings: Callable[[Release], S]
    """All that shapes its files. A change in one writes them again."""
    write: Callable[[Target[S], Iterable[Item]], None]
    card: Callable[[Release], str] = lambda release: ""
    """What a reader of the dataset card needs to know of it, in Markdown."""
    command: Callable[[Mapping[str, int]], str] | None = None
    """For the card: how to train on these files, which come with their numbers of samples if they are tar files."""
    brings: Callable[[Release], Iterable[str]] = lambda release: ()
    """Further exports that come with it."""
    writes_empty_files: bool = True
    """False if its readers fail on a file without samples, so that it writes none."""
    file_count: Callable[[int], int] | None = None
    """If its reader needs files of equal length: into how many that many samples of the whole run are cut."""
    carries_columns: bool = False
    """Whether the input's other columns follow those of `record`."""
    with_sizes: bool = False
    """Whether its folder gets a sizes.json, with the number of samples in each tar file."""

    @property
    def suffix(self) -> str:
        return self.file.partition(".")[2]

    @property
    def folder(self) -> str:
        return self.file.partition("/{")[0]

    def numbered_file(self, number: str) -> str:
        return f"{self.folder}/{number}.{self.suffix}"

    @property
    def pattern(self) -> str:
        """A glob for the files that are named after shards."""
        return re.sub(r"[^/]*\{[^/.]*", "*", self.file)


def export_named(name: str) -> Export[Any, Any]:
    return importlib.import_module(f"tsuzuri.exports.formats.{name}").EXPORT


def all_exports() -> dict[str, Export[Any, Any]]:
    return {name: export_named(name) for name in export_names()}
