# Reads the WARC files that the settings name. Their pages go to work/store/pages/, and the ledger lists them.

PAGES = ledger("harvest")


rule harvest:
    output:
        ledger=PAGES,
    log:
        "logs/harvest/{shard}.log",
    conda:
        environment("harvest")
    threads: cores("harvest")
    resources:
        **needs("harvest"),
        archive_connections=lambda wildcards: int(plan.shards[wildcards.shard].is_remote),
    params:
        **settings("harvest", "sources", "language_hints", "page_bytes"),
    shell:
        stage("harvest")
