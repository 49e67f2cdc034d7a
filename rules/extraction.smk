# Reads harvested pages, or files of text. Writes their documents, which recipes with the same extraction share.

DOCUMENTS = "work/documents/{extraction}/{shard}.parquet"


use rule stage as extract with:
    input:
        **reads("extract", pages=PAGES, model=lambda _: wiring.model_files("language")),
    output:
        documents=DOCUMENTS,
        ledger=ledger("extract"),
    log:
        "logs/extract/{extraction}/{shard}.log",
    wildcard_constraints:
        extraction=f"(?!{PARQUET})[^/]+",
    params:
        **settings("extract", "engine", "tables", "page_seconds", "model", "weights"),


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
