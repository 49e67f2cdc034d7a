# The inputs that depend on a job's recipe or on the config. The templates are those of the other rule files.

from operator import itemgetter

from tsuzuri.cleaning.settings import removes_lines
from tsuzuri.exports.draw import drawn_populations
from tsuzuri.harvesting.settings import first_files
from tsuzuri.planning.stage import shard_of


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


def checks_of_guesses(wildcards):
    """Ancient, so that mending one of a crawl's first files does not start all the others again."""
    return ancient(expand(ledger("check_guesses"), shard=list(first_files(plan, wildcards.shard))))


def samples_source(recipe, population):
    """The template of the files that hold a recipe's documents or pictures of that population."""
    return PICTURE_USES if population == "pairs" else final_documents(recipe, population)


def with_tokens(recipe, population):
    return population != "pairs" and plan.tokenizer(recipe)


def subset_tokens(wildcards):
    is_needed = wildcards.population != "pairs" and plan.release(wildcards.recipe).options.subset_tokens
    return of_all_shards(TOKENS, wildcards) if is_needed else []


def shard_input(name):
    """One of the files that tell what a job takes from its shard: see `tsuzuri.exports.reading.ShardFiles`."""

    def find(wildcards):
        recipe, population = wildcards.recipe, wildcards.get("population") or EXPORTS[wildcards.format].takes
        template = {
            "source": samples_source(recipe, population),
            "paired": population == "pairs" and PAIRED,
            # Validation is never cut down, so that subsets of any size are judged on the same documents.
            "drawn": population in drawn_populations(plan.release(recipe)) and not wildcards.split and DRAWN,
            "tokens": with_tokens(recipe, population) and TOKENS,
        }[name]
        return template.format(recipe=recipe, population=population, shard=shard_of(wildcards)) if template else []

    return find


def shuffled_shards(wildcards):
    return expand(SHUFFLED, **wildcards, population=EXPORTS[wildcards.format].takes, shard=plan.shards)


def carried_columns(wildcards):
    names = [wildcards.format] if "format" in wildcards.keys() else plan.release(wildcards.recipe).exports
    return ledger("carried_columns") if plan.has_tables and any(EXPORTS[each].carries_columns for each in names) else []
