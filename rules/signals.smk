# Reads documents, or Parquet files of text. Writes what is measured on them, which every recipe shares.

SIGNALS = "work/signals/{extraction}/{shard}.parquet"
PERPLEXITIES = "work/perplexities/{extraction}/{shard}.parquet"


rule ingest:
    output:
        documents=f"work/documents/{PARQUET}/{{shard}}.parquet",
        ledger=ledger("ingest"),
    log:
        "logs/ingest/{shard}.log",
    conda:
        environment("ingest")
    threads: cores("ingest")
    resources:
        **needs("ingest"),
    params:
        **settings("ingest", "sources", "columns"),
    shell:
        stage("ingest")


rule measure:
    input:
        documents=DOCUMENTS,
    output:
        signals=SIGNALS,
        ledger=ledger("measure"),
    log:
        "logs/measure/{extraction}/{shard}.log",
    conda:
        environment("measure")
    threads: cores("measure")
    resources:
        **needs("measure"),
    params:
        **settings("measure", "built_in", "hashes", "words", "signals", "quality", "benchmarks"),
    shell:
        stage("measure")


rule score:
    input:
        documents=DOCUMENTS,
        model=lambda _: wiring.model_files("perplexity"),
    output:
        perplexities=PERPLEXITIES,
        ledger=ledger("score"),
    log:
        "logs/score/{extraction}/{shard}.log",
    conda:
        environment("score")
    threads: cores("score")
    resources:
        **needs("score"),
    params:
        **settings("score", "model", "tokens", "built_in"),
    shell:
        stage("score")
