# Reads final documents and ledgers. Writes results/<recipe>/: the datasets, their card, the funnel and checksums.

from tsuzuri.exports import layout
from tsuzuri.exports.export import all_exports
from tsuzuri.stages.export import data_path

EXPORTS = all_exports()
RELEASE_FILES = [f"results/{{recipe}}/{name}" for name in ("README.md", "funnel.csv", "config.yaml", "SHA256SUMS")]
RELEASE_LEDGER = ledger("release")


wildcard_constraints:
    split="|".join(layout.SPLITS.values()),
    source="[^/]+",
    number=r"\d+",


# A rule that is made in a loop cannot inherit from `stage`.
for export in EXPORTS:

    rule:
        name:
            f"export_{export}"
        input:
            **reads(
                "export", source=export_input("source"), chosen=export_input("chosen"), tokens=export_input("tokens")
            ),
        output:
            data=data_path(export).replace(export, "{format}", 1),
            ledger=ledger("export"),
        log:
            "logs/export/{recipe}/{split}{format}/{source}_{number}.log",
        wildcard_constraints:
            format=export,
        # Or long fetch jobs could take every slot ahead of the text export, which does not need them.
        priority: int(EXPORTS[export].takes == "text")
        conda:
            environment("export")
        resources:
            **NEEDS,
        params:
            **settings("export", "validation_share", "with_copy", "input_files", "of_format"),
            python="TSUZURI_PYTHON",
        shell:
            RUN_STAGE


use rule stage as release with:
    input:
        **reads(
            "release",
            ledgers=lambda wildcards: wiring.ledgers(wildcards.recipe, stages_in_order()),
            files=lambda wildcards: wiring.result_files(wildcards.recipe),
        ),
    output:
        card="results/{recipe}/README.md",
        funnel="results/{recipe}/funnel.csv",
        config="results/{recipe}/config.yaml",
        checksums="results/{recipe}/SHA256SUMS",
        ledger=ledger("release"),
    log:
        "logs/release/{recipe}.log",
    params:
        **settings(
            "release",
            "recipe",
            "takedown",
            "contents",
            "config",
            "is_sample",
            "versions",
            "models",
            "sources",
            "crawl_sizes",
        ),
