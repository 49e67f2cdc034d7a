# With models.similarity: reads documents and their accepted pictures. Writes how well each picture fits its text.
# The embeddings themselves are kept in work/store/, for later runs.

from tsuzuri.planning.similarity_model import DOWNLOADED

SIMILARITIES = "work/similarity/{recipe}/{shard}.parquet"


rule download_similarity_model:
    output:
        checksum=DOWNLOADED,
        ledger=ledger("download_similarity_model"),
    log:
        "logs/download_similarity_model/{name}.log",
    conda:
        environment("download_similarity_model")
    threads: cores("download_similarity_model")
    resources:
        **needs("download_similarity_model"),
    params:
        **settings("download_similarity_model", "revision"),
    shell:
        stage("download_similarity_model")


rule similarity:
    input:
        **MEASURED_PAGES,
        findings=FINDINGS,
        duplicates=DUPLICATES,
        image_facts=lambda wildcards: IMAGE_FACTS.format(recipe=wildcards.recipe),
        model=lambda _: wiring.model_files("similarity"),
    output:
        similarities=SIMILARITIES,
        ledger=ledger("similarity"),
    log:
        "logs/similarity/{recipe}/{shard}.log",
    conda:
        environment("similarity")
    threads: cores("similarity")
    resources:
        **needs("similarity"),
    params:
        **settings("similarity", "recipe", "words", "block_hosts", "takedown", "model", "all_sentences"),
    shell:
        stage("similarity")
