"""What the run cost, and what a whole crawl would."""

from collections.abc import Mapping
from typing import NamedTuple

from tsuzuri.report.steps import Groups
from tsuzuri.report.summary import documents_read
from tsuzuri.report.table import Table, fixed, percent
from tsuzuri.report.totals import Totals, tally

CRAWL_BYTES = 90_000 * 10**9
"""A Common Crawl crawl: about 90,000 files of about 1 GB."""
LEAST_PILOT_BYTES = 10**8
"""Below this, starting the jobs costs more than their work."""


class Scale(NamedTuple):
    factor: float
    basis: str


def cost_tables(totals: Totals, groups: Groups) -> list[Table]:
    workloads = _workloads(totals, groups)
    costs, phases = [], []
    for stage, cost in totals.stages.items():
        items, noun = workloads.get(stage, (groups["documents"][0].counts.entered, "documents"))
        rates = [round(items / time) if time else None for time in (cost.wall, cost.cpu)]
        memory = round(cost.peak_memory / 1e6)
        costs.append((stage, cost.jobs, fixed(cost.wall), fixed(cost.cpu), memory, items, noun, *rates))
        phases += [
            (stage, name, fixed(phase.wall, 2), fixed(phase.cpu, 2), percent(phase.cpu, cost.cpu))
            for name, phase in totals.phases[stage].items()
        ]
    columns = ["Stage", "Jobs", "Wall (s)", "CPU (s)", "Peak (MB)", "Items", "Of", "Per s", "Per CPU s"]
    return [
        Table("cost", columns, costs),
        Table("phases", ["Stage", "Phase", "Wall (s)", "CPU (s)", "% of stage"], phases),
    ]


def crawl_scale(totals: Totals, crawl_sizes: Mapping[str, int], sources: list[str]) -> Scale | None:
    """How many such runs make one crawl. None when the run is no pilot of one."""
    if "ingest" in totals.stages:
        return None
    if crawl_sizes.keys() == set(sources):
        files = sum(crawl_sizes.values()) / len(crawl_sizes)
        return Scale(files / len(totals.files), f"from {len(totals.files):,} to the {files:,.0f} files of one crawl")
    if totals.input_bytes < LEAST_PILOT_BYTES:
        return None
    basis = f"from {totals.input_bytes / 1e9:,.2f} GB to a typical Common Crawl crawl of {CRAWL_BYTES / 1e12:.0f} TB"
    return Scale(CRAWL_BYTES / totals.input_bytes, basis)


def _workloads(totals: Totals, groups: Groups) -> dict[str, tuple[int, str]]:
    """For the stages that work on something other than the run's documents."""
    ledger = totals.ledger
    entered = {step.name: step.counts.entered for step in groups.get("reading", [])}
    kept = tally(ledger, "kept")
    exported = max(kept["interleaved_documents"], kept["text_documents"]), "documents"
    urls = tally(ledger, "fetch_outcomes").total(), "URLs"
    return {
        "harvest": (entered.get("language_hints") or entered.get("html", 0), "responses"),
        "ingest": (entered.get("read", 0), "rows"),
        "extract": (entered.get("extract", 0), "pages"),
        **dict.fromkeys(("fetch", "gather"), urls),
        **dict.fromkeys(("inspect", "similarity"), (tally(ledger, "inspection").total(), "images")),
        "pair": (groups["pairs"][0].counts.entered if "pairs" in groups else 0, "pictures"),
        **dict.fromkeys(("count_tokens", "subset", "shuffle", "export", "export_numbered"), exported),
    }


def projection_table(totals: Totals, scale: Scale) -> Table:
    kept = tally(totals.ledger, "kept")
    quantities = {
        "CPU hours": totals.cpu / 3600,
        "WARC download (GB)": totals.input_bytes / 1e9,
        "Images to download and store (GB)": tally(totals.ledger, "fetch_bytes").total() / 1e9,
        "Working files (GB)": totals.stored_bytes["work"] / 1e9,
        "Results (GB)": totals.stored_bytes["results"] / 1e9,
        "Pages read": documents_read(totals.ledger),
        "Interleaved documents": kept["interleaved_documents"],
        "Images": kept["images"],
        "Text documents": kept["text_documents"],
        "Text characters": kept["text_characters"],
        "Image-text pairs": kept["pairs"],
    }
    # Two digits: a pilot supports no more.
    rows = [
        (label, value if isinstance(value, int) else float(f"{value:.3g}"), round(float(f"{value * scale.factor:.2g}")))
        for label, value in quantities.items()
        if value
    ]
    return Table("projection", ["Quantity", "This run", "One crawl"], rows)
