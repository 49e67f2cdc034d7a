# Reads final documents and ledgers. Writes results/<recipe>/: the datasets, their card, the funnel and checksums.

from tsuzuri.exports import layout
from tsuzuri.exports.export import all_exports
from tsuzuri.stages.export import data_path, has_data_path

EXPORTS = all_exports()
SHUFFLED = "work/shuffled/{recipe}/{split}{population}/{shard}.parquet"
RELEASE_FILES = [f"results/{{recipe}}/{name}" for name in ("README.md", "funnel.csv", "config.yaml", "SHA256SUMS")]
RELEASE_LEDGER = ledger("release")


wildcard_constraints:
    split="|".join(layout.SPLITS.values()),
    part=r"\d+",
    source="[^/]+",
    number=r"\d+",


SHARD_INPUTS = {name: shard_input(name) for name in ("source", "paired", "drawn", "tokens")}


# A rule that is made in a loop cannot inherit from `stage`.
for export in EXPORTS:

    rule:
        name:
            f"export_{export}"
        input:
            **reads("export", **SHARD_INPUTS, carried=carried_columns),
        output:
            **({"data": data_path(export).replace(export, "{format}", 1)} if has_data_path(export) else {}),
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
            **settings("export", "validation_share", "with_copy", "blur_faces", "of_format"),
            python="TSUZURI_PYTHON",
        shell:
            RUN_STAGE


use rule stage as shuffle with:
    input:
        **reads("shuffle", **SHARD_INPUTS),
    output:
        shuffled=SHUFFLED,
        ledger=ledger("shuffle"),
    log:
        "logs/shuffle/{recipe}/{split}{population}/{shard}.log",
    params:
        **settings("shuffle", "validation_share", "seed", "place"),


use rule stage as export_numbered with:
    input:
        **reads("export_numbered", shuffled=shuffled_shards, carried=carried_columns),
    output:
        ledger=ledger("export_numbered"),
    log:
        "logs/export_numbered/{recipe}/{split}{format}/{part}.log",
    wildcard_constraints:
        format="|".join(EXPORTS),
    params:
        **settings("export_numbered", "samples_per_file", "jobs", "with_copy", "blur_faces", "of_format"),


use rule stage as release with:
    input:
        **reads(
            "release",
            ledgers=lambda wildcards: wiring.ledgers(wildcards.recipe, stages_in_order()),
            carried=carried_columns,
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
