# Reads the WARC files that the settings name. Writes the pages that hold Japanese.

PAGES = "work/pages/{shard}.parquet"


rule harvest:
    output:
        pages=PAGES,
        ledger=ledger("harvest"),
    log:
        "logs/harvest/{shard}.log",
    conda:
        environment("harvest")
    threads: cores("harvest")
    resources:
        **needs("harvest"),
        archive_connections=lambda wildcards: int(plan.shards[wildcards.shard].is_remote),
    params:
        **settings("harvest", "sources", "salvage", "page_bytes"),
    shell:
        stage("harvest")
