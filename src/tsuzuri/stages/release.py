"""Release: the card, funnel, config and checksums of one recipe's results, with nothing stale beside them."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.core.provenance import Provenance
from tsuzuri.exports.contents import Contents, contents_of
from tsuzuri.exports.output import lacks_files
from tsuzuri.planning.stage import Needs, Stage, once
from tsuzuri.storage import written
from tsuzuri.storage.atomic import write_text
from tsuzuri.storage.checksums import fingerprint, sha256_of_file
from tsuzuri.storage.ledgers import read_record

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan


class Settings(Provenance):
    recipe: RunRecipe
    takedown: str
    contents: Contents


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    from tsuzuri.planning.provenance import provenance

    recipe = plan.recipes[wildcards["recipe"]]
    return {
        **provenance(plan, recipe),
        "recipe": recipe,
        "takedown": fingerprint(plan.lists["takedown"]),
        "contents": contents_of(plan.release(recipe["name"])),
    }


def run(job: Job[Settings]) -> None:
    import yaml

    from tsuzuri.exports import card, release_files
    from tsuzuri.judging.funnel import funnel
    from tsuzuri.net.opt_outs import unchecked_notices

    folder, settings = job.outputs["checksums"].parent, job.settings
    totals = release_files.add_up(map(read_record, job.inputs["ledgers"]), folder)
    release_files.move(totals, release_files.places_for(totals.checksums, set(job.inputs["files"])))
    sizes = release_files.sizes_files(totals, folder)
    job.extra_outputs += sizes
    for path in written.remove_stale(folder, {*totals.checksums, *sizes, *job.outputs.values()}):
        job.say(f"{path} is no longer part of this release. It stays, as it was changed after a run wrote it.")
    release_files.make_folders(folder, settings["contents"])
    rows = list(funnel(settings["recipe"], totals.ledger))
    texts = sizes | {
        job.outputs["funnel"]: release_files.funnel_table(rows),
        job.outputs["card"]: card.render(
            folder, settings, settings["recipe"], settings["contents"], totals, rows, job.inputs["carried"]
        ),
    }
    for path, text in texts.items():
        write_text(path, text)
    checksums = totals.checksums | {path: sha256_of_file(path) for path in texts}
    write_text(job.outputs["config"], yaml.safe_dump(settings["config"], allow_unicode=True, sort_keys=False))
    write_text(job.outputs["checksums"], release_files.checksums_file(checksums, folder))
    for crowded in sorted(release_files.crowded_folders(checksums)):
        job.say(f"{crowded} holds more files than the Hub takes in a folder. Use fewer, larger shards.")
    for notice in unchecked_notices(totals.ledger):
        job.say(notice)
    job.facts["takedown"] = settings["takedown"]
    # So that a report can set recipes side by side without reading all their ledgers.
    job.facts["exported"] = [
        {"format": name, "split": split, **part.counts} for (name, split), part in sorted(totals.parts.items())
    ]
    job.ledger.steps = totals.ledger.steps
    job.ledger.tallies = {name: totals.ledger.tallies.get(name, Counter()) for name in ("kept", "image_fetches")}


STAGE = Stage(
    run=run,
    settings=settings,
    revision=3,
    tools=["pyyaml", "jinja2", "pyarrow", "numpy"],
    environment="export",
    needs=Needs(1000, 0.0002, "run"),
    ledger="release/{recipe}",
    jobs=once,
    due_again=lambda plan, wildcards, ledger: lacks_files(ledger),
)
