"""Release: the card, funnel, config and checksums of one recipe's results, with nothing stale beside them."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.core.provenance import Provenance
from tsuzuri.exports.contents import Contents, contents_of
from tsuzuri.exports.export import Release
from tsuzuri.planning.stage import Needs, Stage, once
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
        "contents": contents_of(Release(plan.config.exports, plan.config.export_options, recipe)),
    }


def run(job: Job[Settings]) -> None:
    import yaml

    from tsuzuri.exports import card, release_files
    from tsuzuri.judging.funnel import funnel

    folder, settings = job.outputs["checksums"].parent, job.settings
    totals = release_files.add_up(map(read_record, job.inputs["ledgers"]), folder)
    release_files.remove_stale(folder, set(totals.checksums))
    for name in settings["contents"]["folders"]:
        (folder / name).mkdir(parents=True, exist_ok=True)
    rows = list(funnel(settings["recipe"], totals.ledger))
    write_text(job.outputs["funnel"], release_files.funnel_table(rows))
    write_text(job.outputs["card"], card.render(settings, settings["recipe"], settings["contents"], totals, rows))
    write_text(job.outputs["config"], yaml.safe_dump(settings["config"], allow_unicode=True, sort_keys=False))
    checksums = totals.checksums | {job.outputs[name]: sha256_of_file(job.outputs[name]) for name in ("funnel", "card")}
    lines = (f"{checksums[path]}  {path.relative_to(folder)}\n" for path in sorted(checksums))
    write_text(job.outputs["checksums"], "".join(lines))
    job.facts["takedown"] = settings["takedown"]
    # So that a report can set recipes side by side without reading all their ledgers.
    job.ledger.steps = totals.ledger.steps
    job.ledger.tallies = {name: totals.ledger.tallies.get(name, Counter()) for name in ("kept", "image_fetches")}


STAGE = Stage(
    run=run,
    settings=settings,
    revision=2,
    tools=["pyyaml", "jinja2"],
    environment="export",
    needs=Needs(1000, 0.0002, "run"),
    ledger="release/{recipe}",
    jobs=once,
)
