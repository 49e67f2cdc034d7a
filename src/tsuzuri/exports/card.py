"""A release's README.md: a Hugging Face dataset card."""

import importlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
import pyarrow as pa
import yaml

from tsuzuri.exports import layout
from tsuzuri.judging.funnel import Row
from tsuzuri.storage.checksums import fingerprint

_DTYPES = {"double": "float64"}
_CRITERIA = {"documents": "documents", "texts": "`text` only", "image_urls": "image URLs"}
_CRITERIA |= {"image_sizes": "images", "images": "images"}


@dataclass
class Part:
    """One split of one export."""

    counts: Counter[str] = field(default_factory=Counter)
    checksums: list[str] = field(default_factory=list)


Parts = Mapping[tuple[str, str], Part]
"""By export and split."""


def render(settings: Mapping[str, Any], parts: Parts, funnel: list[Row], input_files: int) -> str:
    """`settings` are the release stage's. The card names no local path, and no time."""
    config, recipe = settings["config"], settings["recipe"]
    options = config["export_options"]
    exports = [export for export in layout.EXPORTS if export in config["exports"]]
    patterns = _patterns(exports, options)
    configs = [_config(export, pattern, parts, options) for export, pattern in patterns.items()]
    if configs:
        next((each for each in configs if each["config_name"] == "momiji"), configs[0])["default"] = True
    header = {
        "pretty_name": f"Japanese web documents ({recipe['name']})",
        "language": ["ja"],
        "license": "other",
        "license_name": "common-crawl-terms-of-use",
        "license_link": "https://commoncrawl.org/terms-of-use",
        "tags": ["tsuzuri"],
        "configs": configs,
        # Declared, as `datasets` would guess them from the first file, where every list may be empty.
        "dataset_info": [{"config_name": export, "features": _features(export)} for export in patterns],
    }
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters |= {"number": "{:,}".format, "plain": _plain}
    return environment.from_string(Path(__file__).with_name("card.md.j2").read_text(encoding="utf-8")).render(
        settings,
        header=yaml.safe_dump(header, allow_unicode=True, sort_keys=False),
        options=options,
        exports=exports,
        loadable=list(patterns),
        empty=[export for export in patterns if not any(parts[export, s].counts["documents"] for s in layout.SPLITS)],
        copied=[export for export in exports if layout.has_copy(export, exports, options)],
        parts=[
            (export, split, folder + layout.pattern(export), parts[export, split].counts)
            for export in exports
            for split, folder in layout.splits(options).items()
        ],
        criteria=[(subject, criterion) for name, subject in _CRITERIA.items() for criterion in recipe[name]],
        funnel=funnel,
        input_files=input_files,
    )


def _patterns(exports: list[str], options: Mapping[str, Any]) -> dict[str, str]:
    """The files of each config, all of one type. `public` is first, so that it loads when it is published alone."""
    jsonl = {
        export: layout.pattern(export) if export in layout.JSONL else layout.copy_file(export, "*")
        for export in exports
        if export in layout.JSONL or layout.has_copy(export, exports, options)
    }
    return jsonl or {export: layout.pattern(export) for export in exports if export in layout.PARQUET}


def _config(export: str, pattern: str, parts: Parts, options: Mapping[str, Any]) -> dict[str, Any]:
    splits = layout.splits(options)
    # One empty split would keep `datasets` from loading the other.
    filled = [split for split in splits if parts[export, split].counts["documents"]] or ["train"]
    return {
        "config_name": export,
        # `datasets` keys its cache on the card, not on the files, and would go on serving what was taken down.
        "description": f"Contents {fingerprint([parts[export, split].checksums for split in splits])}",
        "data_files": [{"split": split, "path": splits[split] + pattern} for split in filled],
    }


def _features(export: str) -> list[dict[str, Any]]:
    return _type(pa.struct(importlib.import_module(f"tsuzuri.exports.{export}").FIELDS))["struct"]


def _type(kind: pa.DataType) -> dict[str, Any]:
    if pa.types.is_struct(kind):
        return {"struct": [{"name": member.name, **_type(member.type)} for member in kind]}
    if pa.types.is_list(kind):
        item = _type(kind.value_type)
        return {"list": item.get("dtype") or item.get("struct") or item}
    return {"dtype": _DTYPES.get(str(kind), str(kind))}


def _plain(text: object) -> str:
    r"""A name or description that stays text in Markdown, also in a table.

    >>> print(_plain("a|b <i>\nc"))
    a\|b \<i\> c
    """
    return "".join("\\" + letter if letter in "\\`*[]<>|" else letter for letter in " ".join(str(text).split()))
