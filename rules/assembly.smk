# Reads documents and all that is known of them. Writes each recipe's final documents and its verdicts.

IMAGE_FACTS = "work/index/{recipe}/image_facts.parquet"
CHOSEN = "work/index/{recipe}/chosen.parquet"
FINAL = "work/final/{recipe}/{shard}.parquet"
FINAL_TEXT = "work/final_text/{recipe}/{shard}.parquet"
PICTURE_USES = "work/picture_uses/{recipe}/{shard}.parquet"


rule gather:
    input:
        image_uses=IMAGE_USES,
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


rule choose:
    input:
        contenders=CONTENDERS,
        image_facts=IMAGE_FACTS,
        similarities=similarities,
    output:
        chosen=CHOSEN,
        ledger=ledger("choose"),
    log:
        "logs/choose/{recipe}.log",
    conda:
        environment("choose")
    threads: cores("choose")
    resources:
        **needs("choose"),
    params:
        **settings("choose", "recipe", "words", "block_hosts", "takedown"),
    shell:
        stage("choose")


rule assemble:
    input:
        **MEASURED_PAGES,
        findings=only_if("with_index", FINDINGS),
        duplicates=only_if("with_index", DUPLICATES),
        chosen=only_if("with_choice", CHOSEN),
        image_facts=only_if("with_images", IMAGE_FACTS),
        similarities=similarities,
    output:
        **({"picture_uses": PICTURE_USES} if any(recipe["with_pairs"] for recipe in plan.recipes.values()) else {}),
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


rule assemble_text:
    input:
        **MEASURED_PAGES,
        findings=FINDINGS,
        duplicates=DUPLICATES,
    output:
        final=FINAL_TEXT,
        ledger=ledger("assemble_text"),
    log:
        "logs/assemble_text/{recipe}/{shard}.log",
    # Ahead of the jobs that fetch, which may hold every core for days.
    priority: 1
    conda:
        environment("assemble_text")
    threads: cores("assemble_text")
    resources:
        **needs("assemble_text"),
    params:
        **settings("assemble_text", "recipe", "words", "block_hosts", "takedown"),
    shell:
        stage("assemble_text")
