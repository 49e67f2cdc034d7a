"""Everything that one recipe's report says."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from tsuzuri.core.ledger import Example, Ledger
from tsuzuri.exports.export import export_named
from tsuzuri.judging.funnel import funnel
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.net import outcomes
from tsuzuri.net.opt_outs import unchecked_notices
from tsuzuri.report.costs import Scale, cost_tables, crawl_scale, projection_table
from tsuzuri.report.dataset_tables import dataset_tables
from tsuzuri.report.distributions import Distribution, kept_distributions, signal_distributions, thresholds_table
from tsuzuri.report.lists import list_tables
from tsuzuri.report.routes import Routes, routes
from tsuzuri.report.settings import ReportSettings
from tsuzuri.report.slow_hosts import slow_hosts_table
from tsuzuri.report.steps import Groups, ShownStep, grouped_steps, largest_losses, step_tables
from tsuzuri.report.summary import documents_read, empty_validation, error_count, left_over, subset_sizes, why_empty
from tsuzuri.report.table import Cell, Table, counted, duration, percent, size
from tsuzuri.report.totals import EXPORTED, Totals, tally
from tsuzuri.report.unread import unread_notices, unread_tables

TOP_HOSTS = 20


@dataclass
class Contents:
    recipe: RunRecipe
    notices: list[str]
    losses: list[ShownStep]
    groups: Groups
    routes: Routes
    distributions: dict[str, list[Distribution]]
    """By the name of the figure that shows them."""
    kept_examples: list[Example]
    pair_examples: list[Example]
    reads_warcs: bool
    scale: Scale | None
    tables: dict[str, Table]
    """By name. Those without rows are left out."""


def gather(settings: ReportSettings, totals: Totals, comparison: Sequence[Table]) -> Contents:
    recipe, ledger = settings["recipe"], totals.ledger
    groups = grouped_steps(recipe, ledger)
    signals = list(signal_distributions(recipe, ledger))
    scale = crawl_scale(totals, settings["crawl_sizes"], settings["sources"])
    tables = [
        _run(settings, totals),
        _headline(recipe, ledger),
        _exported(totals),
        *step_tables(groups),
        *dataset_tables(groups, ledger),
        *unread_tables(totals),
        *list_tables(settings["lists"], ledger),
        thresholds_table(signals),
        *_tally_tables(ledger),
        *cost_tables(totals, groups),
        *([projection_table(totals, scale)] if scale else []),
        slow_hosts_table(ledger, settings["host_budget"], settings["host_rate"], scale.factor if scale else None),
        *comparison,
        *_provenance_tables(settings, totals),
    ]
    by_name = {table.name: table for table in tables if table.rows}
    distributions = {
        "signals_documents": [each for each in signals if each.unit != "images"],
        "signals_images": [each for each in signals if each.unit == "images"],
        "kept": kept_distributions(ledger),
    }
    return Contents(
        recipe=recipe,
        notices=list(_notices(settings, totals, by_name)),
        losses=largest_losses(groups),
        groups=groups,
        routes=routes(recipe, list(funnel(recipe, ledger))),
        distributions={name: members for name, members in distributions.items() if members},
        kept_examples=list(ledger.examples.get("kept", {}).values()),
        pair_examples=[
            each
            for source in ("caption", "alt")
            for each in ledger.examples.get(f"exported_pairs/{source}", {}).values()
        ],
        reads_warcs="ingest" not in totals.stages,
        scale=scale,
        tables=by_name,
    )


def _notices(settings: ReportSettings, totals: Totals, tables: dict[str, Table]) -> Iterator[str]:
    if settings["is_sample"]:
        yield "This is the built-in sample: model-written pages and generated pictures, some for the filters to reject."
    if bundled := [name for name, model in settings["models"].items() if model["origin"] == "bundled"]:
        toy = " The perplexity model is a toy: outside the sample its scores mean nothing, and judge nothing."
        yield f"Offline models for trials were used: {', '.join(bundled)}.{toy if 'perplexity' in bundled else ''}"
    yield from unread_notices(totals)
    yield from unchecked_notices(totals.ledger)
    yield from why_empty(settings["recipe"], totals.ledger)
    yield from empty_validation(totals.exported)
    yield from left_over(totals.ledger)
    if "unmatched" in tables and any(row[0] == "takedown" for row in tables["unmatched"].rows):
        yield "Some entries of the takedown list matched nothing. They are named under Lists."


def _run(settings: ReportSettings, totals: Totals) -> Table:
    jobs = sum(cost.jobs for cost in totals.stages.values())
    facts = {
        "Made": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        "Tsuzuri": settings["versions"]["tsuzuri"],
        "Input": f"{size(totals.input_bytes)} in {counted(len(totals.files), 'file')}",
        "Total CPU time": f"{duration(totals.cpu)} in {counted(jobs, 'job')}",
        "Written": size(totals.stored_bytes.total() + tally(totals.ledger, "fetch_bytes").total()),
    }
    return Table("run", ["Item", "Value"], list(facts.items()))


def _headline(recipe: RunRecipe, ledger: Ledger) -> Table:
    kept, kana = tally(ledger, "kept"), ledger.steps.get("documents", {}).get("kana")
    fullest = "interleaved" if kept["interleaved_characters"] > kept["text_characters"] else "text"
    counts = {
        "Pages read": documents_read(ledger),
        "With kana": kana.kept if kana else None,
        "Interleaved documents": kept["interleaved_documents"] if recipe["with_interleaved"] else None,
        "Images": kept["images"] if recipe["with_images"] else None,
        "Text documents": kept["text_documents"] if recipe["with_text"] else None,
        "Image-text pairs": kept["pairs"] if recipe["with_pairs"] else None,
        f"Characters ({fullest})": kept[f"{fullest}_characters"] or None,
        **{name.capitalize(): count for name, count in subset_sizes(recipe, ledger).items()},
        "Tokens (interleaved)": kept.get("interleaved_tokens"),
        "Tokens (text)": kept.get("text_tokens"),
        "Errors": error_count(ledger),
    }
    return Table("headline", ["Count", "Items"], [row for row in counts.items() if row[1] is not None])


def _exported(totals: Totals) -> Table:
    names = [name for name in EXPORTED if name == "documents" or any(each[name] for each in totals.exported.values())]
    parts = sorted(totals.exported.items())
    without_tokens = {export for (export, _), _ in parts if export_named(export).takes == "pairs"}
    rows: list[list[Cell]] = [
        [export, split, *(None if name == "tokens" and export in without_tokens else counts[name] for name in names)]
        for (export, split), counts in parts
    ]
    return Table("exported", ["Format", "Split", "Records", *map(str.capitalize, names[1:])], rows)


def _tally_tables(ledger: Ledger) -> list[Table]:
    def ranked(counts: Counter[str], whole: int | None = None) -> list[tuple[str, int, Cell]]:
        whole = whole or counts.total()
        ordered = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
        return [(label, count, percent(count, whole)) for label, count in ordered]

    kept_documents = ledger.histograms.get("kept/characters", Counter()).total()
    hosts = [(host or "(none)", *rest) for host, *rest in ranked(tally(ledger, "hosts"), kept_documents)[:TOP_HOSTS]]
    fetches = [(*row, outcomes.DESCRIPTIONS.get(row[0], "")) for row in ranked(tally(ledger, "image_fetches"))]
    return [
        Table("hosts", ["Host", "Documents", "%"], hosts),
        Table("encodings", ["Encoding", "Pages", "%"], ranked(tally(ledger, "encodings"))),
        Table("fetch_outcomes", ["Outcome", "Images", "%", "Meaning"], fetches),
        Table("edits", ["Edit", "Count"], sorted(tally(ledger, "edits").items())),
    ]


def _provenance_tables(settings: ReportSettings, totals: Totals) -> list[Table]:
    models = [(name, model["origin"], model["file"], model["checksum"]) for name, model in settings["models"].items()]
    files = [(file["name"], file["bytes"], file["xxh128"]) for file in totals.files]
    return [
        Table("models", ["Model", "Origin", "File", "Checksum"], models),
        Table("versions", ["Package", "Version"], list(settings["versions"].items())),
        Table("inputs", ["File", "Bytes", "XXH128"], files),
    ]
