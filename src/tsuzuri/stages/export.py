"""Export: one shard's share of one split, in one format."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.exports import layout
from tsuzuri.exports.export import Release, Target, export_named
from tsuzuri.planning.stage import Needs, Stage, shard_of

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    validation_share: float
    with_copy: bool
    input_files: int
    of_format: dict[str, object]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    exports, options, name = plan.config.exports, plan.config.export_options, wildcards["format"]
    return {
        "validation_share": options.validation_share,
        "with_copy": options.jsonl_copies and name in layout.needing_copies(exports),
        "input_files": plan.shards[shard_of(wildcards)].size,
        "of_format": export_named(name).settings(Release(exports, options, plan.recipes[wildcards["recipe"]])),
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.exports.reading import Share
    from tsuzuri.exports.writing import jsonl_writer

    name, shard, split = job.wildcards["format"], shard_of(job.wildcards), job.wildcards["split"].strip("/") or "train"
    export, share = export_named(name), Share(split, job.settings["validation_share"])
    folder = Path("results", job.wildcards["recipe"], job.wildcards["split"])
    target = Target(folder, shard, job.outputs["data"], job.settings["of_format"], job.settings["input_files"])
    chosen, tokens = (next(iter(job.inputs[name]), None) for name in ("chosen", "tokens"))
    with ExitStack() as files:
        if job.settings["with_copy"]:
            target.copy = files.enter_context(jsonl_writer(target.file(layout.copy_file(name, shard))))
        if export.takes == "pairs":
            export.write(target, job.progress(share.pairs(job.input("source"), job.input("chosen")), "pairs"))
        else:
            documents = share.documents(job.input("source"), export.takes, chosen, tokens)
            export.write(target, job.progress(documents, "documents"))
    job.extra_outputs += target.other_files
    job.facts |= {"format": name, "split": split, **share.counts}


def _jobs(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    return [
        {"recipe": recipe["name"], "split": split, "format": name, "source": source, "number": number}
        for split in layout.splits(plan.config.export_options.validation_share).values()
        for name in plan.config.exports
        for source, number in (shard.rsplit("_", 1) for shard in plan.shards)
    ]


def _results(plan: Plan, recipe: RunRecipe) -> list[str]:
    return [data_path(job["format"]).format_map(job) for job in _jobs(plan, recipe)]


def data_path(export: str) -> str:
    return "results/{recipe}/{split}" + export_named(export).file


STAGE = Stage(
    run=run,
    settings=settings,
    revision=2,
    libraries=["pillow", "fugashi", "unidic-lite", "emoji"],
    tools=["pyarrow", "numpy", "ada-url", "xxhash", "stringzilla"],
    environment="export",
    needs=Needs(2000, 2, "shard"),
    ledger="export/{recipe}/{split}{format}/{source}_{number}",
    jobs=_jobs,
    results=_results,
)
