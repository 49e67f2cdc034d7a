"""Report: one recipe's page, tables and figures, from ledgers alone."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.core.provenance import Provenance
from tsuzuri.planning.stage import Needs, Stage
from tsuzuri.storage.atomic import write_bytes, write_text
from tsuzuri.storage.ledgers import read_record

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan


class Settings(Provenance):
    recipe: RunRecipe
    recipes: dict[str, RunRecipe]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    from tsuzuri.planning.provenance import provenance

    return {**provenance(plan), "recipe": plan.recipes[wildcards["recipe"]], "recipes": plan.recipes}


def run(job: Job[Settings]) -> None:
    from tsuzuri.report.contents import gather
    from tsuzuri.report.figures import figure_files
    from tsuzuri.report.page import render_page
    from tsuzuri.report.table_files import FORMATS
    from tsuzuri.report.totals import add_up

    paths = job.inputs["ledgers"]
    totals = add_up(map(read_record, job.progress(paths, "ledgers", len(paths))))
    releases = {record.wildcards["recipe"]: record.ledger for record in map(read_record, job.inputs["releases"])}
    contents = gather(job.settings, totals, releases)
    for table in contents.tables.values():
        for suffix, write in FORMATS.items():
            write_text(job.outputs["tables"] / f"{table.name}.{suffix}", write(table))
    # A run that read no document has no figure, and Snakemake still expects the folder.
    job.outputs["figures"].mkdir(parents=True, exist_ok=True)
    figures = []
    for name, content in figure_files(contents):
        write_bytes(job.outputs["figures"] / name, content)
        figures.append(name)
    write_text(job.outputs["html"], render_page(contents, figures, Path(job.runtime["workflow_folder"]) / "reports"))


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    tools=["pyarrow", "numpy", "jinja2", "reportlab", "pypdfium2", "pillow", "matplotlib-fontja", "pyyaml", "ada-url"],
    environment="report",
    needs=Needs(1000, 0.0002, "run"),
    after=["release"],
    ledger=None,
)
