"""A release's README.md: a Hugging Face dataset card."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import jinja2
import yaml

from tsuzuri.core.hint_counts import hint_loss
from tsuzuri.core.provenance import Provenance
from tsuzuri.exports import layout
from tsuzuri.exports.contents import Contents
from tsuzuri.exports.export import export_named
from tsuzuri.exports.record_types import Feature, columns_of, features_of
from tsuzuri.exports.release_files import Totals
from tsuzuri.judging.funnel import Row, criteria_by_unit
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.net.opt_outs import unchecked_notices
from tsuzuri.storage.carried import carried_schema
from tsuzuri.storage.checksums import fingerprint


def render(
    folder: Path,
    provenance: Provenance,
    recipe: RunRecipe,
    contents: Contents,
    totals: Totals,
    funnel: list[Row],
    carried: Sequence[Path],
) -> str:
    """The card names no local path, and no time."""
    exports, splits = contents["exports"], layout.splits(contents["validation_share"])
    files = _Files(folder, contents, totals)
    loadable = files.loadable()
    default = "momiji" if "momiji" in loadable else next(iter(loadable), None)
    header = {
        "pretty_name": f"Japanese web documents ({recipe['name']})",
        "language": ["ja"],
        "license": "other",
        "license_name": "common-crawl-terms-of-use",
        "license_link": "https://commoncrawl.org/terms-of-use",
        "tags": ["tsuzuri"],
        "configs": [files.config(name) | ({"default": True} if name == default else {}) for name in loadable],
        # Declared, as `datasets` would guess them from the first file, where every list may be empty.
        "dataset_info": [{"config_name": name, "features": _features(name, carried)} for name in loadable],
    }
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters |= {"number": "{:,.0f}".format, "plain": _plain}
    return environment.from_string(Path(__file__).with_name("card.md.j2").read_text(encoding="utf-8")).render(
        {**provenance, **contents},
        recipe=recipe,
        header=yaml.safe_dump(header, allow_unicode=True, sort_keys=False),
        loadable=loadable,
        tables=[name for name in exports if export_named(name).suffix == "parquet" and name not in loadable],
        tars={name: files.pattern(name, "train") for name in exports if export_named(name).suffix == "tar"},
        empty=[name for name in loadable if not any(totals.parts[name, s].counts["documents"] for s in splits)],
        parts=[
            (name, split, files.pattern(name, split), totals.parts[name, split].counts, export_named(name).takes)
            for name in exports
            for split in splits
        ],
        commands=list(files.commands()),
        mixes={name.partition("_")[0]: tally for name, tally in totals.ledger.tallies.items() if name.endswith("_mix")},
        criteria=[(unit, criterion) for unit, listed in criteria_by_unit(recipe).items() for criterion in listed],
        funnel=funnel,
        input_files=totals.input_files,
        hints=hint_loss(totals.ledger),
        unchecked=unchecked_notices(totals.ledger),
    )


def _features(name: str, carried: Sequence[Path]) -> list[Feature]:
    export = export_named(name)
    columns = columns_of(export.record) if export.record else []
    others = carried_schema(carried, dict(columns)).fields if export.carries_columns else []
    return features_of([*columns, *others])


class _Files:
    """The exports' files, as the card names them."""

    def __init__(self, folder: Path, contents: Contents, totals: Totals) -> None:
        self._folder, self._contents, self._parts = folder, contents, totals.parts

    def loadable(self) -> list[str]:
        """The exports that get a config. Their files are all of one type."""
        suffixes = {name: export_named(name).suffix for name in self._contents["exports"]}
        jsonl = [name for name, suffix in suffixes.items() if suffix == "jsonl.gz"] + self._contents["copied"]
        return jsonl or [name for name, suffix in suffixes.items() if suffix == "parquet"]

    def pattern(self, name: str, split: str, of_copies: bool = False) -> str:
        export = export_named(name)
        pattern = export.numbered_file("*") if name in self._contents["numbered"] else export.pattern
        path = Path(layout.SPLITS[split], layout.copy_file(name, "*") if of_copies else pattern)
        is_in_subfolders = any(file.parents[1] == self._folder / path.parent for file in self._parts[name, split].files)
        return str(path.parent / "[0-9]*" / path.name if is_in_subfolders else path)

    def config(self, name: str) -> dict[str, object]:
        splits, is_copied = layout.splits(self._contents["validation_share"]), name in self._contents["copied"]
        # One empty split would keep `datasets` from loading the other.
        filled = [split for split in splits if self._parts[name, split].counts["documents"]] or ["train"]
        return {
            "config_name": name,
            # `datasets` keys its cache on the card, not on the files, and would go on serving what was taken down.
            "description": f"Contents {fingerprint([sorted(self._parts[name, s].checksums) for s in splits])}",
            "data_files": [{"split": split, "path": self.pattern(name, split, is_copied)} for split in filled],
        }

    def commands(self) -> Iterator[str]:
        for name in self._contents["exports"]:
            export = export_named(name)
            files = {
                str(path.relative_to(self._folder)): samples
                for path, samples in self._parts[name, "train"].files.items()
                if path.name.endswith(f".{export.suffix}")
            }
            if export.command and files:
                yield export.command(files)


def _plain(text: object) -> str:
    r"""A name or description that stays text in Markdown, also in a table.

    >>> print(_plain("a|b <i>\nc"))
    a\|b \<i\> c
    """
    return "".join("\\" + letter if letter in "\\`*[]<>|" else letter for letter in " ".join(str(text).split()))
