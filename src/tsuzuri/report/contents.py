"""Everything that one recipe's report says."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tsuzuri.core.ledger import Ledger
from tsuzuri.net import outcomes
from tsuzuri.report.costs import Scale, cost_tables, crawl_scale, projection_table
from tsuzuri.report.distributions import Distribution, kept_distributions, signal_distributions, thresholds_table
from tsuzuri.report.steps import Groups, grouped_steps, recipes_table, step_tables
from tsuzuri.report.summary import documents_read, error_count, why_empty
from tsuzuri.report.table import Table, percent
from tsuzuri.report.totals import Totals, tally

TOP_HOSTS = 20


@dataclass
class Contents:
    settings: Mapping[str, Any]
    notices: list[str]
    groups: Groups
    distributions: dict[str, list[Distribution]]
    """By the name of the figure that shows them."""
    kept_examples: list[dict[str, Any]]
    scale: Scale | None
    tables: dict[str, Table]
    """By name. Those without rows are left out."""


def gather(settings: Mapping[str, Any], totals: Totals, releases: Mapping[str, Ledger]) -> Contents:
    recipe, ledger = settings["recipe"], totals.ledger
    groups = grouped_steps(recipe, ledger)
    signals = list(signal_distributions(recipe, ledger))
    scale = crawl_scale(totals, settings["crawl_sizes"], settings["sources"])
    tables = [
        _headline(recipe, ledger),
        *step_tables(groups),
        thresholds_table(signals),
        *_tally_tables(ledger),
        *cost_tables(totals, groups),
        *([projection_table(totals, scale)] if scale else []),
        recipes_table(settings["recipes"], releases),
        *_provenance_tables(settings, totals),
    ]
    distributions = {
        "signals_documents": [each for each in signals if each.unit != "images"],
        "signals_images": [each for each in signals if each.unit == "images"],
        "kept": kept_distributions(ledger),
    }
    return Contents(
        settings=settings,
        notices=list(_notices(settings, totals)),
        groups=groups,
        distributions={name: members for name, members in distributions.items() if members},
        kept_examples=list(ledger.examples.get("kept", {}).values()),
        scale=scale,
        tables={table.name: table for table in tables if table.rows},
    )


def _notices(settings: Mapping[str, Any], totals: Totals) -> Iterator[str]:
    if settings["is_sample"]:
        yield "This is the built-in sample: model-written pages and generated pictures, some for the filters to reject."
    if bundled := [name for name, model in settings["models"].items() if model["origin"] == "bundled"]:
        toy = " The perplexity model is a toy: its scores mean nothing outside the sample."
        yield f"Offline models for trials were used: {', '.join(bundled)}.{toy if 'perplexity' in bundled else ''}"
    if damaged := [file["name"] for file in totals.files if file["damage"]]:
        yield f"Records are missing: salvaged input files number {len(damaged):,}, and the first is {damaged[0]}."
    yield from why_empty(totals.ledger)


def _headline(recipe: Mapping[str, Any], ledger: Ledger) -> Table:
    kept, kana = tally(ledger, "kept"), ledger.steps.get("documents", {}).get("kana")
    fullest = "interleaved" if kept["interleaved_characters"] > kept["text_characters"] else "text"
    counts = {
        "Pages read": documents_read(ledger),
        "With kana": kana.kept if kana else None,
        "Interleaved documents": kept["interleaved_documents"] if recipe["with_interleaved"] else None,
        "Images": kept["images"] if recipe["with_images"] else None,
        "Text documents": kept["text_documents"] if recipe["with_text"] else None,
        f"Characters ({fullest})": kept[f"{fullest}_characters"] or None,
        "Errors": error_count(ledger),
    }
    return Table("headline", ["Count", "Items"], [row for row in counts.items() if row[1] is not None])


def _tally_tables(ledger: Ledger) -> list[Table]:
    def ranked(counts: Counter[str], whole: int | None = None) -> list[tuple[Any, ...]]:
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


def _provenance_tables(settings: Mapping[str, Any], totals: Totals) -> list[Table]:
    models = [(name, model["origin"], model["file"], model["checksum"]) for name, model in settings["models"].items()]
    columns = ["File", "Bytes", "XXH128", *(["Damage"] if any(file["damage"] for file in totals.files) else [])]
    files = [(file["name"], file["bytes"], file["xxh128"], " ".join(file["damage"])) for file in totals.files]
    return [
        Table("models", ["Model", "Origin", "File", "Checksum"], models),
        Table("versions", ["Package", "Version"], list(settings["versions"].items())),
        Table("inputs", columns, [file[: len(columns)] for file in files]),
    ]
