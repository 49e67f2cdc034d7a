"""From a report job's inputs to its files."""

from collections.abc import Container, Mapping
from pathlib import Path

import yaml

from tsuzuri.core.job import Job
from tsuzuri.report.captions import read_captions
from tsuzuri.report.comparison import comparison_tables
from tsuzuri.report.contents import gather
from tsuzuri.report.figures import figure_files
from tsuzuri.report.page import attachments, render_page
from tsuzuri.report.settings import ReportSettings
from tsuzuri.report.table_files import FORMATS, table_files
from tsuzuri.report.totals import add_up
from tsuzuri.storage.atomic import write_bytes, write_text
from tsuzuri.storage.ledgers import read_record

_SUFFIXES = {"tables": list(FORMATS), "figures": ["pdf", "png"]}


def build_report(job: Job[ReportSettings]) -> None:
    settings, paths = job.settings, job.inputs["ledgers"]
    totals = add_up(map(read_record, job.progress(paths, "ledgers", len(paths))))
    releases = {record.wildcards["recipe"]: record for record in map(read_record, job.inputs["releases"])}
    recipes = {name: settings["recipes"][name] for name in releases}
    verdicts = {name: [path for path in job.inputs["verdicts"] if path.parts[1] == name] for name in recipes}
    contents = gather(settings, totals, comparison_tables(recipes, releases, verdicts))

    files = {f"figures/{name}": content for name, content in figure_files(contents)} | {
        f"tables/{name}": content for name, content in table_files(contents.tables.values())
    }
    templates = Path(job.runtime["workflow_folder"]) / "reports"
    captions = read_captions(templates)
    _write_for_papers(files, job.outputs["html"].parent, captions)
    _copy_for_snakemake(files, {folder: job.outputs[folder] for folder in _SUFFIXES})

    values = vars(contents) | {
        "captions": captions,
        "attachments": attachments(files),
        "config": yaml.dump(settings["config"], Dumper=yaml.CSafeDumper, allow_unicode=True, default_flow_style=None),
    }
    write_text(job.outputs["html"], render_page(templates, "report.html.j2", values))


def _write_for_papers(files: Mapping[str, bytes], results: Path, our_names: Container[str]) -> None:
    """The two folders are no rule's output, as Snakemake would empty them, and a user's own files with them."""
    for folder, suffixes in _SUFFIXES.items():
        (results / folder).mkdir(parents=True, exist_ok=True)
        for path in (results / folder).iterdir():
            if path.stem in our_names and path.suffix[1:] in suffixes and f"{folder}/{path.name}" not in files:
                path.unlink()
    for name, content in files.items():
        write_bytes(results / name, content)


def _copy_for_snakemake(files: Mapping[str, bytes], folders: Mapping[str, Path]) -> None:
    """`snakemake --report` takes only a rule's outputs."""
    for folder in folders.values():
        folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        kind, _, file = name.partition("/")
        (folders[kind] / file).write_bytes(content)
