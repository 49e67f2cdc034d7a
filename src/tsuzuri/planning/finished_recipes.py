"""The recipes that made the results in a run folder."""

from collections.abc import Iterator
from pathlib import Path

from tsuzuri.config.recipe import Recipe
from tsuzuri.config.settings import Config
from tsuzuri.config.validation import suggestion, validate
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.planning.plan import FIRST_PLAN, PLAN, Plan
from tsuzuri.planning.recipes import flat_recipes, for_run
from tsuzuri.storage.yaml_files import read_yaml


def finished_recipes(folder: Path, only: str | None) -> Iterator[tuple[RunRecipe, str | None]]:
    """Each recipe as it was when its results were written, and why those are outdated, if they are."""
    results = folder / "results"
    saved = {file.parent.name: file for file in sorted(results.glob("*/config.yaml"))}
    if not saved:
        raise TsuzuriError(f"{results.resolve()} holds no finished run. Name the run folder with --directory.")
    if only and only not in saved:
        raise TsuzuriError(f"{results.resolve()} has no results of `{only}`.{suggestion(only, saved)}")
    # Results that were copied out of their run folder have no plan to be compared with.
    has_plan = any((folder / path).exists() for path in (PLAN, FIRST_PLAN))
    plan = Plan.load(folder) if has_plan else None
    planned = {recipe.name: recipe for recipe in flat_recipes(plan.config)} if plan else None
    for name in [only] if only else saved:
        config = validate(Config, read_yaml(saved[name]), str(saved[name]))
        for recipe in (each for each in flat_recipes(config) if each.name == name):
            why_stale = None if planned is None else _why_outdated(recipe, planned.get(name))
            yield for_run(recipe, config, is_sample=bool(plan and plan.is_sample)), why_stale


def _why_outdated(finished: Recipe, planned: Recipe | None) -> str | None:
    if planned is None:
        return f"these results are stale: the recipe `{finished.name}` is no longer configured"
    if planned != finished:
        return f"these results are stale: the recipe `{finished.name}` has changed, and its run has not finished"
    return None
