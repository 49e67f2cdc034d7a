# Reads final documents and ledgers. Writes results/<recipe>/: the datasets, their card, the funnel and checksums.

from tsuzuri.exports import layout

RELEASE_FILES = [f"results/{{recipe}}/{name}" for name in ("README.md", "funnel.csv", "config.yaml", "SHA256SUMS")]
RELEASE_LEDGER = ledger("release")
SUBSET = "work/subset/{recipe}.json"


def subset_if_drawn(wildcards):
    drawn = plan.config.export_options.subset_size and not wildcards.split
    return SUBSET.format(recipe=wildcards.recipe) if drawn else []


wildcard_constraints:
    split="|".join(layout.SPLITS.values()),


rule subset:
    input:
        finals=expand(FINAL, shard=wiring.shards, allow_missing=True),
    output:
        subset=SUBSET,
        ledger=ledger("subset"),
    log:
        "logs/subset/{recipe}.log",
    conda:
        environment("subset")
    threads: cores("subset")
    resources:
        **needs("subset"),
    params:
        **settings("subset", "size", "seed", "validation_share", "populations"),
    shell:
        stage("subset")


rule export:
    input:
        final=FINAL,
        subset=subset_if_drawn,
    output:
        data="results/{recipe}/{split}{format}/{shard}.jsonl.gz",
        ledger=ledger("export"),
    log:
        "logs/export/{recipe}/{split}{format}/{shard}.log",
    wildcard_constraints:
        format="|".join(layout.JSONL),
    conda:
        environment("export")
    threads: cores("export")
    resources:
        **needs("export"),
    params:
        **settings("export", "format", "split", "validation_share", "subset", "with_copy", "own"),
    shell:
        stage("export")


use rule export as export_obelics with:
    output:
        data="results/{recipe}/{split}{format}/{shard}.parquet",
        ledger="work/ledgers/export/{recipe}/{split}{format}/{shard}.json",
    wildcard_constraints:
        format="obelics",


use rule export as export_webdataset with:
    output:
        data="results/{recipe}/{split}{format}/{shard}-0000.tar",
        ledger="work/ledgers/export/{recipe}/{split}{format}/{shard}.json",
    wildcard_constraints:
        format="webdataset",


use rule export as export_text with:
    input:
        final="work/final/{recipe}/{source}_{number}.parquet",
        subset=subset_if_drawn,
    output:
        data="results/{recipe}/{split}{format}/{source}/{source}_filtered_{number}.parquet",
        ledger="work/ledgers/export/{recipe}/{split}{format}/{source}_{number}.json",
    log:
        "logs/export/{recipe}/{split}{format}/{source}_{number}.log",
    wildcard_constraints:
        format="text",
        source="[^/]+",
        number=r"\d+",


rule release:
    input:
        ledgers=lambda wildcards: wiring.ledgers(wildcards.recipe),
        files=lambda wildcards: wiring.result_files(wildcards.recipe),
    output:
        card="results/{recipe}/README.md",
        funnel="results/{recipe}/funnel.csv",
        config="results/{recipe}/config.yaml",
        checksums="results/{recipe}/SHA256SUMS",
        ledger=ledger("release"),
    log:
        "logs/release/{recipe}.log",
    conda:
        environment("release")
    threads: cores("release")
    resources:
        **needs("release"),
    params:
        **settings(
            "release", "recipe", "takedown", "config", "is_sample", "versions", "models", "sources", "crawl_sizes"
        ),
    shell:
        stage("release")
