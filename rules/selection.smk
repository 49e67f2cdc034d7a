# Reads documents and signals. Writes each recipe's text verdicts, its duplicates and the image URLs that it wants.

SELECTED = "work/selected/{recipe}/{shard}.parquet"
CANDIDATES = "work/candidates/{recipe}/{shard}.parquet"
FINDINGS = "work/index/{recipe}/findings.parquet"
IMAGE_USES = "work/index/{recipe}/image_uses.parquet"
WANTED = "work/index/{recipe}/wanted.parquet"


rule select:
    input:
        documents=from_extraction(DOCUMENTS),
        signals=from_extraction(SIGNALS, "with_signals"),
        perplexities=from_extraction(PERPLEXITIES, "with_perplexity"),
    output:
        selected=SELECTED,
        candidates=CANDIDATES,
        ledger=ledger("select"),
    log:
        "logs/select/{recipe}/{shard}.log",
    conda:
        environment("select")
    threads: cores("select")
    resources:
        **needs("select"),
    params:
        **settings("select", "recipe", "words", "block_hosts", "takedown", "own_signals"),
    shell:
        stage("select")


rule index:
    input:
        candidates=expand(CANDIDATES, shard=wiring.shards, allow_missing=True),
    output:
        findings=FINDINGS,
        image_uses=IMAGE_USES,
        wanted=WANTED,
        ledger=ledger("index"),
    log:
        "logs/index/{recipe}.log",
    conda:
        environment("index")
    threads: cores("index")
    resources:
        **needs("index"),
    params:
        **settings("index", "duplicates", "url_criteria"),
    shell:
        stage("index")
