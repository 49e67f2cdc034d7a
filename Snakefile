# Common Crawl WARC files in, Japanese training data out. docs/architecture.md describes the stages.

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/stage.smk"
include: "rules/inputs.smk"
include: "rules/models.smk"
include: "rules/harvest.smk"
include: "rules/extraction.smk"
include: "rules/cleaning.smk"
include: "rules/signals.smk"
include: "rules/selection.smk"
include: "rules/fetching.smk"
include: "rules/images.smk"
include: "rules/assembly.smk"
include: "rules/subsets.smk"
include: "rules/exports.smk"
include: "rules/report.smk"
include: "rules/upkeep.smk"
include: "rules/progress.smk"


rule all:
    default_target: True
    input:
        [wiring.result_files(recipe) for recipe in wiring.recipes],
        expand(RELEASE_FILES, recipe=wiring.recipes),
        expand("results/{recipe}/report.html", recipe=wiring.recipes),
    localrule: True
