"""Report: one recipe's page, tables and figures, from ledgers alone."""

from pathlib import Path

from tsuzuri.core.job import Job
from tsuzuri.report.contents import gather
from tsuzuri.report.figures import figure_files
from tsuzuri.report.page import render_page
from tsuzuri.report.table_files import FORMATS
from tsuzuri.report.totals import add_up
from tsuzuri.storage.atomic import write_bytes, write_text
from tsuzuri.storage.ledgers import read_record


def run(job: Job) -> None:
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
