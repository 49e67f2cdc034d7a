"""What a release holds, as far as the config says it. The card tells it."""

from typing import TypedDict

from tsuzuri.exports import layout
from tsuzuri.exports.draw import described, draw_of, drawn_populations
from tsuzuri.exports.export import Release, export_named


class Contents(TypedDict):
    exports: list[str]
    """The JSONL ones first, and `public` before them, so that it loads when it is published alone."""
    copied: list[str]
    numbered: list[str]
    shuffle_seed: int | None
    validation_share: float
    subsets: dict[str, str]
    """How the training documents and the training pairs were drawn, if they were."""
    text_format: str
    blur_faces: bool
    notes: list[str]


def contents_of(release: Release) -> Contents:
    options = release.options
    names = sorted(release.exports, key=lambda name: (not name.startswith("public"), export_named(name).suffix, name))
    notes = (note for name in names for note in export_named(name).card(release).split("\n\n"))
    return {
        "exports": names,
        "copied": layout.needing_copies(names) if options.jsonl_copies else [],
        "numbered": list(filter(release.is_numbered, names)),
        "shuffle_seed": options.shuffle_seed,
        "validation_share": options.validation_share,
        "subsets": {
            "pairs" if population == "pairs" else "documents": described(draw_of(options, release.recipe, population))
            for population in drawn_populations(release)
        },
        "text_format": options.text_format,
        "blur_faces": options.blur_faces,
        "notes": list(dict.fromkeys(filter(None, notes))),
    }
