# Reads harvested pages. Writes their documents, which recipes with the same extraction share.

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
