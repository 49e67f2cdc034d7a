# Reads the image URLs that recipes want. Writes where each image's bytes are.
# The bytes themselves go to work/store/, which is no rule's output, so that a rerun keeps them.

FETCHED = "work/fetched/{bucket}.parquet"
# Its environment lends the stage a program, and cannot hold the stage's own libraries.
USES_IMG2DATASET = plan.config.images.source == "img2dataset"


rule fetch:
    input:
        wanted=expand(WANTED, recipe=wiring.image_recipes),
    output:
        fetched=FETCHED,
        ledger=ledger("fetch"),
    log:
        "logs/fetch/{bucket}.log",
    conda:
        "../envs/img2dataset.yaml" if USES_IMG2DATASET else environment("fetch")
    threads: cores("fetch")
    resources:
        **needs("fetch"),
    params:
        **settings("fetch", "bucket", "buckets", "source", "retry", "path", "conditions"),
    shell:
        stage("fetch", python="$TSUZURI_HOST_PYTHON" if USES_IMG2DATASET else "$TSUZURI_PYTHON")
