# Reads documents, or Parquet files of text. Writes what is measured on them, which every recipe shares.

SIGNALS = "work/signals/{extraction}/{shard}.parquet"
PERPLEXITIES = "work/perplexities/{extraction}/{shard}.parquet"


use rule stage as ingest with:
    input:
        **reads("ingest"),
    output:
        documents=f"work/documents/{PARQUET}/{{shard}}.parquet",
        ledger=ledger("ingest"),
    log:
        "logs/ingest/{shard}.log",
    params:
        **settings("ingest", "sources", "columns"),


use rule stage as measure with:
    input:
        **reads("measure", documents=DOCUMENTS),
    output:
        signals=SIGNALS,
        ledger=ledger("measure"),
    log:
        "logs/measure/{extraction}/{shard}.log",
    params:
        **settings("measure", "built_in", "hashes", "words", "signals", "quality", "benchmarks"),


use rule stage as score with:
    input:
        **reads("score", documents=DOCUMENTS, model=lambda _: wiring.model_files("perplexity")),
    output:
        perplexities=PERPLEXITIES,
        ledger=ledger("score"),
    log:
        "logs/score/{extraction}/{shard}.log",
    params:
        **settings("score", "model", "tokens", "built_in"),
