"""Which signals a run has a use for."""

from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.planning.plan import Plan


def used_signals(plan: Plan, recipes: list[RunRecipe]) -> set[str]:
    """Those that these recipes judge, export or rank by. No threshold bears on it."""
    used = {criterion["signal"] for recipe in recipes for criterion in recipe["documents"] + recipe["texts"]}
    for recipe in recipes:
        if ranked_by := plan.config_of(recipe["name"]).export_options.subset_signal:
            used.add(ranked_by)
        if recipe["with_text"] or ranked_by == "perplexity":
            used.add(f"perplexity_{recipe['perplexity_average']}")
    return used


def used_image_signals(plan: Plan) -> set[str]:
    used = {criterion["signal"] for recipe in plan.recipes.values() for criterion in recipe["images"]}
    releases = [plan.release(name) for name, recipe in plan.recipes.items() if recipe["with_images"]]
    used |= {signal for each in releases if (signal := each.options.pairs_signal)}
    return used | {"faces"} if any(each.options.blur_faces for each in releases) else used
