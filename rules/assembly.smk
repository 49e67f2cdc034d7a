# Reads documents and all that is known of them. Writes each recipe's final documents and its verdicts.

FINAL = "work/final/{recipe}/{shard}.parquet"
IMAGE_FACTS = "work/index/{recipe}/image_facts.parquet"


rule gather:
    input:
        image_uses=IMAGE_USES,
        wanted=WANTED,
        fetched=expand(FETCHED, bucket=plan.buckets),
        inspected=expand(INSPECTED, bucket=plan.buckets),
    output:
        image_facts=IMAGE_FACTS,
        ledger=ledger("gather"),
    log:
        "logs/gather/{recipe}.log",
    conda:
        environment("gather")
    threads: cores("gather")
    resources:
        **needs("gather"),
    params:
        **settings("gather", "size_criteria"),
    shell:
        stage("gather")


rule assemble:
    input:
        documents=from_extraction(DOCUMENTS),
        selected=SELECTED,
        findings=only_if("with_index", FINDINGS),
        image_facts=only_if("with_images", IMAGE_FACTS),
    output:
        final=FINAL,
        verdicts="results/{recipe}/verdicts/{shard}.parquet",
        image_verdicts="results/{recipe}/image_verdicts/{shard}.parquet",
        ledger=ledger("assemble"),
    log:
        "logs/assemble/{recipe}/{shard}.log",
    conda:
        environment("assemble")
    threads: cores("assemble")
    resources:
        **needs("assemble"),
    params:
        **settings("assemble", "recipe", "words", "block_hosts", "takedown"),
    shell:
        stage("assemble")
