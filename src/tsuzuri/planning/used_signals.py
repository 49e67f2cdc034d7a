"""Which signals a run has a use for."""

from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.planning.plan import PARQUET, Plan


def recipes_sharing(plan: Plan, extraction: str) -> list[RunRecipe]:
    return [recipe for recipe in plan.recipes.values() if extraction in (PARQUET, recipe["extraction_name"])]


def used_signals(plan: Plan, extraction: str) -> set[str]:
    """Those that these recipes judge, export or rank by. No threshold bears on it."""
    recipes = recipes_sharing(plan, extraction)
    used = {criterion["signal"] for recipe in recipes for criterion in recipe["documents"] + recipe["texts"]}
    ranked_by = plan.config.export_options.subset_signal
    with_average = (recipe for recipe in recipes if recipe["with_text"] or ranked_by == "perplexity")
    used |= {f"perplexity_{recipe['perplexity_average']}" for recipe in with_average}
    return used | {ranked_by} if ranked_by else used


def used_image_signals(plan: Plan) -> set[str]:
    used = {criterion["signal"] for recipe in plan.recipes.values() for criterion in recipe["images"]}
    return used | {"faces"} if plan.with_images and plan.config.export_options.blur_faces else used
