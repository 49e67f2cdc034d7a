"""A release's README.md: a Hugging Face dataset card."""

from pathlib import Path

import jinja2
import yaml

from tsuzuri.core.hint_counts import hint_loss
from tsuzuri.core.provenance import Provenance
from tsuzuri.exports import layout
from tsuzuri.exports.contents import Contents
from tsuzuri.exports.export import export_named
from tsuzuri.exports.record_types import features_of
from tsuzuri.exports.release_files import Totals
from tsuzuri.judging.funnel import Row, criteria_by_unit
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.storage.checksums import fingerprint


def render(provenance: Provenance, recipe: RunRecipe, contents: Contents, totals: Totals, funnel: list[Row]) -> str:
    """The card names no local path, and no time."""
    exports, splits = contents["exports"], layout.splits(contents["validation_share"])
    patterns = _patterns(contents)
    default = "momiji" if "momiji" in patterns else next(iter(patterns), None)
    header = {
        "pretty_name": f"Japanese web documents ({recipe['name']})",
        "language": ["ja"],
        "license": "other",
        "license_name": "common-crawl-terms-of-use",
        "license_link": "https://commoncrawl.org/terms-of-use",
        "tags": ["tsuzuri"],
        "configs": [
            _config(export, pattern, totals, splits) | ({"default": True} if export == default else {})
            for export, pattern in patterns.items()
        ],
        # Declared, as `datasets` would guess them from the first file, where every list may be empty.
        "dataset_info": [
            {"config_name": name, "features": features_of(export_named(name).record)} for name in patterns
        ],
    }
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters |= {"number": "{:,.0f}".format, "plain": _plain}
    return environment.from_string(Path(__file__).with_name("card.md.j2").read_text(encoding="utf-8")).render(
        {**provenance, **contents},
        recipe=recipe,
        header=yaml.safe_dump(header, allow_unicode=True, sort_keys=False),
        loadable=list(patterns),
        tars=[name for name in exports if export_named(name).suffix == "tar"],
        empty=[name for name in patterns if not any(totals.parts[name, s].counts["documents"] for s in splits)],
        parts=[
            (name, split, folder + export_named(name).pattern, totals.parts[name, split].counts)
            for name in exports
            for split, folder in splits.items()
        ],
        criteria=[(unit, criterion) for unit, listed in criteria_by_unit(recipe).items() for criterion in listed],
        funnel=funnel,
        input_files=totals.input_files,
        hints=hint_loss(totals.ledger),
    )


def _patterns(contents: Contents) -> dict[str, str]:
    """The files of each config, all of one type."""
    exports = {name: export_named(name) for name in contents["exports"]}
    jsonl = {name: export.pattern for name, export in exports.items() if export.suffix == "jsonl.gz"}
    jsonl |= {name: layout.copy_file(name, "*") for name in contents["copied"]}
    return jsonl or {name: export.pattern for name, export in exports.items() if export.suffix == "parquet"}


def _config(export: str, pattern: str, totals: Totals, splits: dict[str, str]) -> dict[str, object]:
    # One empty split would keep `datasets` from loading the other.
    filled = [split for split in splits if totals.parts[export, split].counts["documents"]] or ["train"]
    return {
        "config_name": export,
        # `datasets` keys its cache on the card, not on the files, and would go on serving what was taken down.
        "description": f"Contents {fingerprint([totals.parts[export, split].checksums for split in splits])}",
        "data_files": [{"split": split, "path": splits[split] + pattern} for split in filled],
    }


def _plain(text: object) -> str:
    r"""A name or description that stays text in Markdown, also in a table.

    >>> print(_plain("a|b <i>\nc"))
    a\|b \<i\> c
    """
    return "".join("\\" + letter if letter in "\\`*[]<>|" else letter for letter in " ".join(str(text).split()))
