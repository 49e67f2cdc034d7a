"""The page that `tsuzuri show` writes. The working directory is the run folder."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from tsuzuri.config.validation import suggestion
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.locations import workflow_folder
from tsuzuri.exports.export import Population, export_named
from tsuzuri.planning.plan import Plan
from tsuzuri.report.page import data_url, render_page
from tsuzuri.report.routes import CLEANING_UNITS
from tsuzuri.report.steps import ShownStep, grouped_steps
from tsuzuri.report.table import counted
from tsuzuri.show.entries import Listing
from tsuzuri.show.exported import exported, left_out
from tsuzuri.show.kept import kept_documents
from tsuzuri.show.labelling import draw_for_labelling
from tsuzuri.show.rejected import cleaned_by, rejected_by
from tsuzuri.show.run_tables import RunTables, ShownPicture
from tsuzuri.show.sampling import Draw

PICTURE_SIDE = 1000
"""A plain JPEG of up to this size is shown as it is, which costs no time."""
_KEEP_NO_VERDICT = ("response", "language_hints", "html", "kana")
"""What these steps turn away is never stored."""
_POPULATION_OF_UNIT: dict[str, Population] = {
    "pairs": "pairs",
    "pairs_subset": "pairs",
    "text_subset": "text",
    "interleaved_subset": "interleaved",
}


class Page(NamedTuple):
    html: str
    summary: str
    """A few sentences on what it shows."""


def labelling_page(recipe: str | None, draw: Draw) -> Page:
    first = tables_here(recipe)
    others = [RunTables.of(first.plan, name) for name in first.plan.recipes if name != first.recipe["name"]]
    labelling = draw_for_labelling([first, *others], draw)
    return Page(_render("label.html.j2", labelling._asdict()), f"{labelling.method}.")


def kept_page(recipe: str | None, draw: Draw, export: str | None) -> Page:
    tables = tables_here(recipe)
    takes = {name: export_named(name).takes for name in tables.plan.release(tables.recipe["name"]).exports}
    takes |= {population: population for population in takes.values()}
    if export and export not in takes:
        raise TsuzuriError(f"The recipe `{tables.recipe['name']}` has no export `{export}`, only {', '.join(takes)}.")
    return _page(tables, draw, exported(tables, draw, takes[export]) if export else kept_documents(tables, draw))


def rejected_page(recipe: str | None, draw: Draw, name: str) -> Page:
    tables = tables_here(recipe)
    step = _step_named(name, tables)
    if step.name in _KEEP_NO_VERDICT:
        summary = f"none of the {counted(step.counts.lost, step.noun)} lost at {step.name}"
        listing = Listing(f"rejected by {step.name}", summary, notes=["What this step turns away is not stored."])
    elif step.unit in _POPULATION_OF_UNIT:
        listing = left_out(tables, draw, _POPULATION_OF_UNIT[step.unit], step)
    elif step.unit in CLEANING_UNITS:
        listing = cleaned_by(tables, draw, step)
    else:
        listing = rejected_by(tables, draw, step)
    listing.about = step.explanation
    return _page(tables, draw, listing)


def tables_here(name: str | None) -> RunTables:
    """Those of a recipe of the run in the working directory; by default, of its first."""
    plan = Plan.load()
    name = name or next(iter(plan.recipes))
    if name not in plan.recipes:
        raise TsuzuriError(f"This run has no recipe `{name}`.{suggestion(name, plan.recipes)}")
    return RunTables.of(plan, name)


def _step_named(name: str, tables: RunTables) -> ShownStep:
    """A name that several units share means the first that lost something, unless it is written as `unit/step`."""
    steps = [step for group in grouped_steps(tables.recipe, tables.ledger()).values() for step in group]
    matching = [step for step in steps if name in (step.name, f"{step.unit}/{step.name}")]
    if not matching:
        hint = suggestion(name, {step.name for step in steps})
        raise TsuzuriError(f"The recipe `{tables.recipe['name']}` has no step `{name}`.{hint}")
    return max(matching, key=lambda step: step.counts.lost > 0)


def _page(tables: RunTables, draw: Draw, listing: Listing) -> Page:
    summary = listing.summary + (f" on {draw.host}" if draw.host else "")
    if len(tables.shards) < len(tables.plan.shards):
        summary += f", in the {len(tables.shards):,} of {len(tables.plan.shards):,} shards that are done"
    if tables.is_stale:
        listing.notes.append(
            "The recipe has changed, and the rerun has not finished. This is the earlier recipe's work."
        )
    blocks = [block for entries in listing.sections.values() for entry in entries for block in entry.blocks]
    values = vars(listing) | {
        "recipe": tables.recipe["name"],
        "summary": summary,
        "seed": draw.seed,
        "has_removed_lines": any(block.role == "removed" for block in blocks),
        "pictures": _pictures(block.picture for block in blocks if block.picture),
    }
    return Page(_render("show.html.j2", values), " ".join([f"{summary}.", *listing.notes]))


def _render(template: str, values: Mapping[str, object]) -> str:
    return render_page(workflow_folder() / "reports", template, values)


def _pictures(refs: Iterable[ShownPicture]) -> dict[str, str]:
    """Data URLs by checksum."""
    from tsuzuri.images.decoding import to_jpeg
    from tsuzuri.storage.image_bytes import read_image

    def as_exported(ref: ShownPicture) -> bytes:
        return to_jpeg(read_image(ref), PICTURE_SIDE, quality=75, face_boxes=ref.get("face_boxes"))

    distinct = {ref["sha256"]: ref for ref in refs}
    with ThreadPoolExecutor(4) as threads:
        jpegs = threads.map(as_exported, distinct.values())
        return {checksum: data_url(jpeg, "jpg") for checksum, jpeg in zip(distinct, jpegs, strict=True)}
