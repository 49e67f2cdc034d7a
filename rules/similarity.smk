# With models.similarity: reads documents and their accepted pictures. Writes how well each picture fits its text.
# The embeddings themselves are kept in work/store/, for later runs.

from tsuzuri.planning.similarity_model import DOWNLOADED

SIMILARITIES = "work/similarity/{recipe}/{shard}.parquet"


use rule stage as download_similarity_model with:
    input:
        **reads("download_similarity_model"),
    output:
        checksum=DOWNLOADED,
        ledger=ledger("download_similarity_model"),
    log:
        "logs/download_similarity_model/{name}.log",
    params:
        **settings("download_similarity_model", "revision"),


use rule stage as similarity with:
    input:
        **reads(
            "similarity",
            **MEASURED_PAGES,
            findings=FINDINGS,
            image_facts=lambda wildcards: IMAGE_FACTS.format(recipe=wildcards.recipe),
            model=lambda _: wiring.model_files("similarity"),
        ),
    output:
        similarities=SIMILARITIES,
        ledger=ledger("similarity"),
    log:
        "logs/similarity/{recipe}/{shard}.log",
    params:
        **settings("similarity", "recipe", "words", "block_hosts", "takedown", "model", "all_sentences"),
