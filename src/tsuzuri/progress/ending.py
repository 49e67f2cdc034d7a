"""The lines with which a run that succeeded ends."""

from collections.abc import Iterator
from pathlib import Path

from tsuzuri.planning.plan import Plan
from tsuzuri.planning.stage import stage_named
from tsuzuri.report.summary import outcome
from tsuzuri.storage.ledgers import read_record


def closing_lines(plan: Plan) -> Iterator[str]:
    """For each recipe that has a release in the working directory."""
    for name, recipe in plan.recipes.items():
        release = Path(stage_named("release").ledger_path.format(recipe=name))
        if release.exists():
            yield f"{name}: {outcome(recipe, read_record(release).ledger)}"
            if (report := Path(f"results/{name}/report.html")).exists():
                yield f"  Report: {report.resolve()}"
    if not plan.is_sample and "perplexity" in plan.models and plan.config.models.perplexity == "bundled":
        yield "The toy model's perplexities judged no text. For that filter, set models.perplexity."
