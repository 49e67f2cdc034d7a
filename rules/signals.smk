# Reads documents and the lines that they lose. Writes what is measured on the cleaned texts.
# The tables are not deleted before a rerun, which keeps the rows of the pages that it does not change.

SIGNALS = "work/signals/{cleaning}/{shard}.parquet"
PERPLEXITIES = "work/perplexities/{cleaning}/{shard}.parquet"


use rule stage as measure with:
    input:
        **reads("measure", **CLEANED_PAGES),
    output:
        signals=update(SIGNALS),
        ledger=ledger("measure"),
    log:
        "logs/measure/{cleaning}/{shard}.log",
    params:
        **settings("measure", "built_in", "cleaning", "fingerprints", "words", "signals", "quality", "benchmarks"),


use rule stage as score with:
    input:
        **reads("score", **CLEANED_PAGES, model=lambda _: wiring.model_files("perplexity")),
    output:
        perplexities=update(PERPLEXITIES),
        ledger=ledger("score"),
    log:
        "logs/score/{cleaning}/{shard}.log",
    params:
        **settings("score", "model", "tokens", "cleaning", "built_in"),
