"""The page that `tsuzuri show` writes. The working directory is the run folder."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from tsuzuri.config.validation import suggestion
from tsuzuri.core import urls
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.final_documents import ImageRef
from tsuzuri.core.ledger import Ledger
from tsuzuri.core.locations import workflow_folder
from tsuzuri.judging.criteria import ERROR_PREFIX
from tsuzuri.judging.funnel import FIXED_STEPS, criteria_by_unit, names, opt_out_criteria
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.net import outcomes
from tsuzuri.planning.plan import Plan
from tsuzuri.report.histograms import is_ordered
from tsuzuri.report.page import data_url, render_page
from tsuzuri.report.steps import ShownStep, grouped_steps
from tsuzuri.show.entries import Entry, Verdict, kept_entries, named_documents, rejected_documents, rejected_images
from tsuzuri.show.run_tables import RunTables
from tsuzuri.show.sampling import Place, Query, Sample, draw, kept_rows, rejected_rows
from tsuzuri.storage.schemas.verdicts import IMAGE_VERDICTS, VERDICTS

PICTURE_SIDE = 1000
"""A plain JPEG of up to this size is shown as it is, which costs no time."""


@dataclass
class Request:
    step: str | None
    """None asks for kept documents."""
    recipe: str | None
    host: str | None
    count: int
    seed: int


def sample_page(request: Request) -> tuple[str, str]:
    """The HTML, and a sentence on what it shows."""
    plan = Plan.load()
    name = request.recipe or next(iter(plan.recipes))
    if name not in plan.recipes:
        raise TsuzuriError(f"This run has no recipe `{name}`.{suggestion(name, plan.recipes)}")
    tables = RunTables(plan, plan.recipes[name])
    step = _step_named(request.step, tables) if request.step else None
    query, make_entries = _query(step, tables.recipe)
    files = tables.files(query.table)
    drawn = draw(query, files, request.count, request.seed, _host(request.host))

    entries: dict[Place, Entry] = {}
    for shard, rows in _by_shard(drawn).items():
        verdicts = query.table.take(files[shard], rows)
        entries |= zip((Place(shard, row) for row in verdicts), make_entries(tables, shard, verdicts), strict=True)
    what = f"{step.noun}s that fail {step.name}" if step else "kept documents"
    summary = f"{len(entries):,} of the {drawn.population:,} {what}{f' on {request.host}' if request.host else ''}"
    if request.step == "takedown":
        summary = "nothing, as what is taken down is never shown"
    elif len(files) < len(plan.shards):
        summary += f", in the {len(files):,} of {len(plan.shards):,} shards that are done"
    sections = {"Nearest to the threshold": drawn.nearest, "Drawn at random": drawn.others}
    values = {
        "recipe": tables.recipe,
        "step": step,
        "summary": summary,
        "seed": request.seed,
        "sections": {title: [entries[place] for place in places] for title, places in sections.items() if places},
        "pictures": _pictures(block.picture for entry in entries.values() for block in entry.blocks if block.picture),
    }
    return render_page(workflow_folder() / "reports", "show.html.j2", values), summary


def _step_named(name: str, tables: RunTables) -> ShownStep:
    groups = grouped_steps(tables.recipe, Ledger())
    # Backwards, so that a name which two units share means the documents' step.
    steps = {step.name: step for unit in reversed(criteria_by_unit(tables.recipe)) for step in groups.get(unit, [])}
    if name not in steps:
        hint = suggestion(name, steps) if name not in FIXED_STEPS else ""
        raise TsuzuriError(
            f"The recipe `{tables.recipe['name']}` keeps no verdicts of a step `{name}`."
            + (hint or f" Its steps are {', '.join(steps)}.")
        )
    return steps[name]


def _query(
    step: ShownStep | None, recipe: RunRecipe
) -> tuple[Query, Callable[[RunTables, str, Mapping[int, Verdict]], Iterator[Entry]]]:
    if step is None:
        return Query(VERDICTS, ["in_interleaved", "in_text"], kept_rows), kept_entries
    opt_outs = [] if step.unit == "images" else [*names(opt_out_criteria(recipe)), "opted_out_copy"]
    hidden = ["takedown", *([] if step.name in opt_outs else opt_outs)]
    rows = partial(rejected_rows, is_wanted=partial(_is_from, step), hidden=hidden)
    criterion = step.criterion if step.criterion and is_ordered(step.criterion) else None
    table, entries = (IMAGE_VERDICTS, rejected_images) if step.unit == "images" else (VERDICTS, rejected_documents)
    make_entries = partial(named_documents if step.name in opt_outs else entries, step=step)
    return Query(table, ["rejected_by"], rows, criterion), make_entries


def _is_from(step: ShownStep, verdict: str) -> bool:
    """An image's verdict names how its fetch or its decoding ended, and not those steps."""
    if step.unit == "images" and (verdict in outcomes.REFUSED or verdict.startswith(ERROR_PREFIX)):
        return step.name == ("fetch" if verdict.removeprefix(ERROR_PREFIX) in outcomes.DESCRIPTIONS else "decode")
    return verdict == step.name


def _host(written: str | None) -> str | None:
    if written and not (host := urls.host_of(written if "://" in written else f"http://{written}")):
        raise TsuzuriError(f"--host: {written!r} is no host name.")
    return host if written else None


def _by_shard(drawn: Sample) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for shard, row in sorted([*drawn.nearest, *drawn.others]):
        rows.setdefault(shard, []).append(row)
    return rows


def _pictures(refs: Iterable[ImageRef]) -> dict[str, str]:
    """Data URLs by checksum."""
    from tsuzuri.images.decoding import to_jpeg
    from tsuzuri.storage.image_bytes import read_image

    distinct = {ref["sha256"]: ref for ref in refs}
    with ThreadPoolExecutor(4) as threads:
        jpegs = threads.map(lambda ref: to_jpeg(read_image(ref), PICTURE_SIDE, quality=75), distinct.values())
        return {checksum: data_url(jpeg, "jpg") for checksum, jpeg in zip(distinct, jpegs, strict=True)}
