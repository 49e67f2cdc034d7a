"""Export numbered: some of the files that one split of the whole run is cut into, in one format."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.exports import layout
from tsuzuri.exports.export import export_named
from tsuzuri.exports.output import Output, OutputSettings, lacks_files, output_settings
from tsuzuri.planning.stage import Needs, Stage

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan


class Settings(OutputSettings):
    samples_per_file: int
    jobs: int


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    release, tokenizer = plan.release(wildcards["recipe"]), plan.tokenizer(wildcards["recipe"])
    return {
        **output_settings(release, wildcards["format"], tokenizer.path if tokenizer else None),
        "samples_per_file": release.options.samples_per_file,
        "jobs": plan.parts,
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.exports.reading import Sample
    from tsuzuri.exports.shuffling import Cut, Order

    export, part = export_named(job.wildcards["format"]), int(job.wildcards["part"])
    order, output = Order(job.inputs["shuffled"]), Output(job)
    if not order.total:
        # `datasets` fails on a config whose pattern matches no file.
        if part == 0:
            output.write(layout.number_name(0), export.numbered_file(layout.number_name(0)), ())
    else:
        count = export.file_count
        cut = Cut(order.total, count(order.total)) if count else Cut(job.settings["samples_per_file"])
        for number, samples in job.progress(order.files(cut, part, job.settings["jobs"]), "files"):
            name = layout.number_name(number)
            output.write(name, export.numbered_file(name), map(Sample._make, samples))
            deque(samples, maxlen=0)  # What a format leaves unread is not the next file's.
    output.finish()


def _jobs(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    release = plan.release(recipe["name"])
    return [
        {"recipe": recipe["name"], "split": split, "format": name, "part": f"{part:03d}"}
        for split in layout.splits(release.options.validation_share).values()
        for name in filter(release.is_numbered, release.exports)
        for part in range(plan.parts)
    ]


STAGE = Stage(
    run=run,
    settings=settings,
    untracked=["tokenizer_file"],
    revision=2,
    libraries=["pillow", "fugashi", "unidic-lite", "emoji", "tokenizers"],
    tools=["pyarrow", "numpy", "ada-url", "xxhash", "stringzilla"],
    environment="export",
    needs=Needs(2000, 2, "part"),
    ledger="export_numbered/{recipe}/{split}{format}/{part}",
    jobs=_jobs,
    due_again=lambda plan, wildcards, ledger: lacks_files(ledger),
)
