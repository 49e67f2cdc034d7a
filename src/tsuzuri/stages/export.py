"""Export: one shard's share of one split, in one format."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.exports import layout
from tsuzuri.exports.export import export_named
from tsuzuri.exports.output import Output, OutputSettings, lacks_files, output_settings
from tsuzuri.planning.stage import Needs, Stage, shard_of

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan


class Settings(OutputSettings):
    validation_share: float


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    release, tokenizer = plan.release(wildcards["recipe"]), plan.tokenizer(wildcards["recipe"])
    return {
        **output_settings(release, wildcards["format"], tokenizer.path if tokenizer else None),
        "validation_share": release.options.validation_share,
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.exports.reading import ShardFiles, samples_of

    export, split = export_named(job.wildcards["format"]), layout.split_in(job.wildcards["split"])
    samples = samples_of(ShardFiles.among(job.inputs), export.takes, split, job.settings["validation_share"])
    output = Output(job)
    output.write(shard_of(job.wildcards), export.file.format_map(job.wildcards), job.progress(samples, "samples"))
    output.finish()


def _jobs(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    release = plan.release(recipe["name"])
    return [
        {"recipe": recipe["name"], "split": split, "format": name, "source": source, "number": number}
        for split in layout.splits(release.options.validation_share).values()
        for name in release.exports
        if not release.is_numbered(name)
        for source, number in (shard.rsplit("_", 1) for shard in plan.shards)
    ]


def _results(plan: Plan, recipe: RunRecipe) -> list[str]:
    jobs = (job for job in _jobs(plan, recipe) if has_data_path(job["format"]))
    return [data_path(job["format"]).format_map(job) for job in jobs]


def has_data_path(export: str) -> bool:
    """Whether each job is sure to write a first file, in a folder that a rule can name by `{format}`."""
    return export_named(export).writes_empty_files and export_named(export).folder == export


def data_path(export: str) -> str:
    return "results/{recipe}/{split}" + export_named(export).file


STAGE = Stage(
    run=run,
    settings=settings,
    untracked=["tokenizer_file"],
    revision=4,
    libraries=["pillow", "fugashi", "unidic-lite", "emoji", "tokenizers"],
    tools=["pyarrow", "numpy", "ada-url", "xxhash", "stringzilla"],
    environment="export",
    needs=Needs(2000, 2, "shard"),
    ledger="export/{recipe}/{split}{format}/{source}_{number}",
    jobs=_jobs,
    results=_results,
    due_again=lambda plan, wildcards, ledger: lacks_files(ledger),
)
