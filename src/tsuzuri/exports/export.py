"""What a format's module declares. Its rule, its place in the config and its part of the card follow from it."""

from __future__ import annotations

import importlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar

from tsuzuri.core.locations import export_names

if TYPE_CHECKING:
    from tsuzuri.config.export_options import ExportOptions
    from tsuzuri.judging.recipe import RunRecipe

S = TypeVar("S", bound=Mapping[str, object])
Item = TypeVar("Item")
Population = Literal["interleaved", "text", "pairs"]
TextFormat = Literal["plain", "markdown"]


class Release(NamedTuple):
    """What is being exported, for a format's settings and its text in the card."""

    exports: Sequence[str]
    options: ExportOptions
    recipe: RunRecipe


@dataclass
class Target(Generic[S]):
    """One shard of one split."""

    folder: Path
    shard: str
    first_file: Path
    settings: S
    input_files: int = 1
    """How many WARC files the shard holds."""
    copy: Callable[[Mapping[str, object]], object] = lambda record: None
    """A format that is not JSONL gives each record to this, for the copy that `datasets` may need."""
    other_files: list[Path] = field(default_factory=list)

    def file(self, name: str) -> Path:
        """The path of a further file that is about to be written."""
        self.other_files.append(self.folder / name)
        return self.other_files[-1]


@dataclass(frozen=True, kw_only=True)
class Export(Generic[S, Item]):
    """Every start of Snakemake imports the formats, so a module imports what is heavy inside `write`."""

    file: str
    """The first file of each shard, with `{source}` and `{number}`, which make the shard's name."""
    takes: Population = "interleaved"
    """`write` gets a `FinalDocument` for each record, or with "pairs" a `Pair`."""
    record: type
    """A TypedDict, from which the card's features and a Parquet file's columns follow."""
    settings: Callable[[Release], S]
    """All that shapes its files. A change in one writes them again."""
    write: Callable[[Target[S], Iterable[Item]], None]
    card: Callable[[Release], str] = lambda release: ""
    """What a reader of the dataset card needs to know of it, in Markdown."""
    other_folders: Sequence[str] = ()
    """Where it may write besides the folder of `file`. Each is made if the setting of its name is true."""

    @property
    def suffix(self) -> str:
        return self.file.partition(".")[2]

    @property
    def pattern(self) -> str:
        """A glob for all its files."""
        return re.sub(r"[^/]*\{[^/.]*", "*", self.file)


def export_named(name: str) -> Export[Any, Any]:
    return importlib.import_module(f"tsuzuri.exports.formats.{name}").EXPORT


def all_exports() -> dict[str, Export[Any, Any]]:
    return {name: export_named(name) for name in export_names()}


def populations(exports: Iterable[str]) -> list[str]:
    """The kinds of document that these exports take."""
    return sorted({export_named(name).takes for name in exports} - {"pairs"})
