# Reads the image URLs that recipes want. Writes where each image's bytes are.
# The bytes themselves go to work/store/, which is no rule's output, so that a rerun keeps them.

FETCHED = "work/fetched/{bucket}.parquet"
# Its environment lends the stage a program, and cannot hold the stage's own libraries.
USES_IMG2DATASET = plan.config.images.source == "img2dataset"
# A job stops before a scheduler's time limit and goes on in its next attempt, so it gets more of them than others.
# The executor is not known yet, but only a cluster's needs --jobs.
FETCH_RETRIES = 10 if workflow.resource_settings.nodes else None


use rule stage as fetch with:
    input:
        **reads("fetch", wanted=expand(WANTED, recipe=wiring.image_recipes)),
    output:
        fetched=FETCHED,
        ledger=ledger("fetch"),
    log:
        "logs/fetch/{bucket}.log",
    retries: FETCH_RETRIES
    conda:
        "../envs/img2dataset.yaml" if USES_IMG2DATASET else environment("fetch")
    params:
        **settings("fetch", "bucket", "buckets", "source", "path", "retry", "host_budget", "conditions"),
        python="TSUZURI_HOST_PYTHON" if USES_IMG2DATASET else "TSUZURI_PYTHON",
