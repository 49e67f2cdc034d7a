# Reads documents and signals. Writes what only the whole run shows: copies, recurring lines, and the image URLs to fetch.

CANDIDATES = "work/candidates/{recipe}/{shard}.parquet"
FINDINGS = "work/index/{recipe}/findings.parquet"
CONTENDERS = "work/index/{recipe}/contenders.parquet"
DUPLICATES = "work/index/{recipe}/duplicates.parquet"
IMAGE_USES = "work/index/{recipe}/image_uses.parquet"
WANTED = "work/index/{recipe}/wanted.parquet"
MEASURED_PAGES = {
    "documents": from_extraction(DOCUMENTS),
    "signals": from_extraction(SIGNALS, "with_signals"),
    "perplexities": from_extraction(PERPLEXITIES, "with_perplexity"),
}


use rule stage as select with:
    input:
        **reads("select", **MEASURED_PAGES),
    output:
        candidates=CANDIDATES,
        ledger=ledger("select"),
    log:
        "logs/select/{recipe}/{shard}.log",
    params:
        **settings("select", "recipe", "words", "block_hosts", "takedown"),


use rule stage as index with:
    input:
        **reads("index", candidates=expand(CANDIDATES, shard=wiring.shards, allow_missing=True)),
    output:
        findings=FINDINGS,
        contenders=CONTENDERS,
        duplicates=DUPLICATES,
        image_uses=IMAGE_USES,
        wanted=WANTED,
        ledger=ledger("index"),
    log:
        "logs/index/{recipe}.log",
    params:
        **settings("index", "finds_copies", "duplicates", "populations", "least_characters", "url_criteria"),
