"""From a report job's inputs to its files."""

from pathlib import Path

import yaml

from tsuzuri.core.job import Job
from tsuzuri.report.captions import read_captions
from tsuzuri.report.comparison import comparison_tables
from tsuzuri.report.contents import gather
from tsuzuri.report.figures import figure_files
from tsuzuri.report.page import attachments, render_page
from tsuzuri.report.settings import ReportSettings
from tsuzuri.report.table_files import table_files
from tsuzuri.report.totals import add_up
from tsuzuri.storage.atomic import write_bytes, write_text
from tsuzuri.storage.ledgers import read_record


def build_report(job: Job[ReportSettings]) -> None:
    settings, paths = job.settings, job.inputs["ledgers"]
    totals = add_up(map(read_record, job.progress(paths, "ledgers", len(paths))))
    releases = {record.wildcards["recipe"]: record.ledger for record in map(read_record, job.inputs["releases"])}
    recipes = {name: settings["recipes"][name] for name in releases}
    verdicts = {name: [path for path in job.inputs["verdicts"] if path.parts[1] == name] for name in recipes}
    contents = gather(settings, totals, comparison_tables(recipes, releases, verdicts))

    files = {f"figures/{name}": content for name, content in figure_files(contents)} | {
        f"tables/{name}": content for name, content in table_files(contents.tables.values())
    }
    # A run that read no document has no figure, and Snakemake still expects the folder.
    job.outputs["figures"].mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_bytes(job.outputs["html"].parent / name, content)

    templates = Path(job.runtime["workflow_folder"]) / "reports"
    values = vars(contents) | {
        "captions": read_captions(templates),
        "attachments": attachments(files),
        "config": yaml.dump(settings["config"], Dumper=yaml.CSafeDumper, allow_unicode=True, default_flow_style=None),
    }
    write_text(job.outputs["html"], render_page(templates, "report.html.j2", values))
