"""What a release holds, as far as the config says it. The card tells it."""

from typing import TypedDict

from tsuzuri.exports import layout
from tsuzuri.exports.draw import described, draw_of
from tsuzuri.exports.export import Release, export_named


class Contents(TypedDict):
    exports: list[str]
    """The JSONL ones first, and `public` before them, so that it loads when it is published alone."""
    copied: list[str]
    validation_share: float
    subset: str | None
    text_format: str
    notes: list[str]
    folders: list[str]
    """Those that a reader lists even when they are empty."""


def contents_of(release: Release) -> Contents:
    options = release.options
    names = sorted(release.exports, key=lambda name: (name != "public", export_named(name).suffix, name))
    exports = list(map(export_named, names))
    notes = (note for export in exports for note in export.card(release).split("\n\n"))
    return {
        "exports": names,
        "copied": layout.needing_copies(names) if options.jsonl_copies else [],
        "validation_share": options.validation_share,
        "subset": described(draw_of(options, release.recipe)) if options.is_drawn else None,
        "text_format": options.text_format,
        "notes": list(dict.fromkeys(filter(None, notes))),
        "folders": [
            split + folder
            for split in layout.splits(options.validation_share).values()
            for export in exports
            for folder in export.other_folders
            if export.settings(release).get(folder)
        ],
    }
