"""The headline counts, and what a run came to in a few sentences."""

from collections.abc import Mapping

from tsuzuri.core.ledger import Ledger
from tsuzuri.judging.funnel import READING, Row, funnel
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.report.routes import noun_of, routes
from tsuzuri.report.table import counted
from tsuzuri.report.totals import tally

NEARLY_ALL = 0.9


def documents_read(ledger: Ledger) -> int:
    """HTML pages and Parquet rows."""
    steps = ledger.steps.get("documents", {})
    return sum(steps[name].kept for name in ("html", "read") if name in steps)


def error_count(ledger: Ledger) -> int:
    return sum(step.errors for steps in ledger.steps.values() for step in steps.values())


def why_empty(recipe: RunRecipe, ledger: Ledger) -> list[str]:
    """A sentence for each kind of export that got nothing, naming the step at which it ran out."""
    if not documents_read(ledger):
        return ["No document was kept: the input holds no page that can be read."]
    rows = list(funnel(recipe, ledger))
    shared, branches, cuts = routes(recipe, rows)
    if not shared[-1].counts.kept:
        reading = [row for row in rows if row.step in READING and row.unit == "documents"]
        return [f"No document was kept: {_running_out(shared if shared[0].counts.entered else reading)}."]
    # Pictures are lost at `in_document` because their documents were, so it is no cause.
    images = [row for row in rows if row.unit == "images" and row.step != "in_document"]
    return [
        f"No document was kept for the {name}: {_running_out([*shared, *own], images)}."
        for name, own in branches.items()
        if not own[-1].counts.kept
    ] + [
        f"Nothing is left for the {name}: {_running_out(own)}."
        for name, own in cuts.items()
        # A subset of nothing has been explained above.
        if not own[-1].counts.kept and (own[0].counts.entered or not own[0].unit.endswith("_subset"))
    ]


def _running_out(route: list[Row], images: list[Row] | None = None) -> str:
    end = next(index for index, row in enumerate(route) if not row.counts.kept)
    step, unit, counts = route[end]
    noun = noun_of(unit)
    if not counts.entered:
        return f"no {noun} reached the step {step}"
    every = f"all {counts.entered:,} {noun}s" if counts.entered > 1 else f"the one {noun}"
    words = f"the step {step} {'rejected' if counts.rejected else 'could not judge'} {every} that reached it"
    if counts.error_reasons:
        words += f" ({counted(counts.errors, 'error')}, most often {counts.error_reasons.most_common(1)[0][0]})"
    # `language` rejects nearly all of any crawl's pages with stray kana, which explains nothing.
    for name, _, earlier in route[:end]:
        if name not in (*READING, "language") and earlier.lost >= NEARLY_ALL * earlier.entered:
            words += f", after {name} had lost {earlier.lost:,} of {earlier.entered:,}"
    if step == "has_image" and images and not images[-1].counts.kept:
        words += f", as {_running_out(images) if images[0].counts.entered else 'none has an image'}"
    return words


def subset_sizes(recipe: RunRecipe, ledger: Ledger) -> dict[str, int]:
    cuts = routes(recipe, list(funnel(recipe, ledger))).cuts
    return {name: rows[-1].counts.kept for name, rows in cuts.items() if rows[0].unit.endswith("_subset")}


def outcome(recipe: RunRecipe, ledger: Ledger) -> str:
    kept, parts = tally(ledger, "kept"), []
    if kept["interleaved_documents"]:
        images = f" with {counted(kept['images'], 'image')}" if kept["images"] else ""
        parts.append(counted(kept["interleaved_documents"], "interleaved document") + images)
    if kept["text_documents"]:
        parts.append(counted(kept["text_documents"], "text document"))
    if kept["pairs"]:
        parts.append(counted(kept["pairs"], "image-text pair"))
    listed = " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
    sentences = [f"read {counted(documents_read(ledger), 'page')}, kept {listed or 'nothing'}."]
    sentences += [f"The {name} holds {count:,}." for name, count in subset_sizes(recipe, ledger).items()]
    sentences += why_empty(recipe, ledger)
    return " ".join([*sentences, *_errors(ledger), *left_over(ledger)])


def _errors(ledger: Ledger) -> list[str]:
    """A sentence, if there were any, with their commonest cause."""
    causes = [
        (count, f"{reason} at the step {name}, for {counted(count, noun_of(unit))}")
        for unit, steps in ledger.steps.items()
        for name, step in steps.items()
        for reason, count in step.error_reasons.items()
    ]
    return [f"{counted(error_count(ledger), 'item')} ended in an error, most often {max(causes)[1]}."] if causes else []


def empty_validation(exported: Mapping[tuple[str, str], Mapping[str, int]]) -> list[str]:
    """A sentence, if no host fell into the validation split. `exported` has the counts of each format and split."""
    filled = {split for (_, split), counts in exported.items() if counts["documents"]}
    is_empty = filled == {"train"} and any(split == "validation" for _, split in exported)
    return ["The validation split is empty, as no host fell into it. Raise validation_share."] if is_empty else []


def left_over(ledger: Ledger) -> list[str]:
    """A sentence, if the hosts' budget kept images from being fetched."""
    fetch = ledger.steps.get("images", {}).get("fetch")
    count = tally(ledger, "image_fetches")["over_budget"] or (fetch.error_reasons["over_budget"] if fetch else 0)
    return [f"Left over by images.host_budget: {counted(count, 'image')}. Raise it to fetch them."] if count else []
