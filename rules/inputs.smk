# The inputs that depend on a job's recipe or on the config. The templates are those of the other rule files.

from tsuzuri.planning.stage import shard_of


def from_extraction(template, needed_if=None):
    """The template's file for the extraction that the job's recipe uses."""

    def find(wildcards):
        if needed_if and not plan.recipes[wildcards.recipe][needed_if]:
            return []
        return template.format(extraction=plan.extraction(wildcards.recipe, wildcards.shard), shard=wildcards.shard)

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


def export_inputs(wildcards):
    population = EXPORTS[wildcards.format].takes
    if population == "pairs":
        templates = {"source": PICTURE_USES, "chosen": PAIRED, "tokens": None}
    else:
        templates = {
            "source": final_documents(wildcards.recipe, population),
            # Validation is never cut down, so that subsets of any size are judged on the same documents.
            "chosen": plan.config.export_options.is_drawn and not wildcards.split and DRAWN,
            "tokens": "tokenizer" in plan.models and TOKENS,
        }
    names = {"recipe": wildcards.recipe, "population": population, "shard": shard_of(dict(wildcards.items()))}
    return {name: template.format(**names) if template else [] for name, template in templates.items()}


def export_input(name):
    return lambda wildcards: export_inputs(wildcards)[name]
