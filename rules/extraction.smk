# Reads harvested pages. Writes their documents, which recipes with the same extraction share.

DOCUMENTS = "work/documents/{extraction}/{shard}.parquet"


rule extract:
    input:
        pages=PAGES,
        model=lambda _: wiring.model_files("language"),
    output:
        documents=DOCUMENTS,
        ledger=ledger("extract"),
    log:
        "logs/extract/{extraction}/{shard}.log",
    wildcard_constraints:
        extraction=f"(?!{PARQUET})[^/]+",
    conda:
        environment("extract")
    threads: cores("extract")
    resources:
        **needs("extract"),
    params:
        **settings("extract", "engine", "tables", "page_seconds", "model"),
    shell:
        stage("extract")
