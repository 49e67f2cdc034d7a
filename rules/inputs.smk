# The inputs that depend on a job's recipe or on the config. The templates are those of the other rule files.

from operator import itemgetter

from tsuzuri.cleaning.settings import removes_lines


def shard_file(template, recipe, shard):
    names = {"extraction": plan.extraction(recipe, shard), "cleaning": plan.cleaning(recipe, shard)}
    return template.format(recipe=recipe, shard=shard, **names)


def for_recipe(template, switch=None):
    """The template's file for a job's recipe and shard, or for all shards if the job has none."""

    def find(wildcards):
        if switch and not plan.recipes[wildcards.recipe][switch]:
            return []
        shards = [wildcards.shard] if wildcards.get("shard") else plan.shards
        return [shard_file(template, wildcards.recipe, shard) for shard in shards]

    return find


def for_cleaning(template, is_needed=lambda recipe: True):
    """The template's file for the recipes that share a job's cleaned texts."""

    def find(wildcards):
        recipe = plan.recipes_cleaning(dict(wildcards.items()))[0]
        return shard_file(template, recipe["name"], wildcards.shard) if is_needed(recipe) else []

    return find


def only_if(switch, template):
    return lambda wildcards: template.format(recipe=wildcards.recipe) if plan.recipes[wildcards.recipe][switch] else []


def final_documents(recipe, population):
    """The template of the files that hold a recipe's documents for `text`, or for the interleaved exports."""
    return FINAL_TEXT if population == "text" and plan.recipes[recipe]["with_images"] else FINAL


def similarities(wildcards):
    """Those of the job's recipe and shard, or of all shards for a job that has none."""
    if "similarity" not in plan.models:
        return []
    return expand(SIMILARITIES, recipe=wildcards.recipe, shard=wildcards.get("shard") or list(plan.shards))


def of_all_shards(template, wildcards):
    return [template.format(shard=shard, **wildcards) for shard in plan.shards]
