# Reads documents and all that is known of them. Writes each recipe's final documents and its verdicts.

IMAGE_FACTS = "work/index/{recipe}/image_facts.parquet"
CHOSEN = "work/index/{recipe}/chosen.parquet"
FINAL = "work/final/{recipe}/{shard}.parquet"
FINAL_TEXT = "work/final_text/{recipe}/{shard}.parquet"
PICTURE_USES = "work/picture_uses/{recipe}/{shard}.parquet"


use rule stage as gather with:
    input:
        **reads(
            "gather",
            image_uses=IMAGE_USES,
            fetched=expand(FETCHED, bucket=plan.buckets),
            inspected=expand(INSPECTED, bucket=plan.buckets),
        ),
    output:
        image_facts=IMAGE_FACTS,
        ledger=ledger("gather"),
    log:
        "logs/gather/{recipe}.log",
    params:
        **settings("gather", "size_criteria", "validation_share"),


use rule stage as choose with:
    input:
        **reads("choose", group_members=GROUP_MEMBERS, image_facts=IMAGE_FACTS, similarities=similarities),
    output:
        chosen=CHOSEN,
        ledger=ledger("choose"),
    log:
        "logs/choose/{recipe}.log",
    params:
        **settings("choose", "recipe", "words", "block_hosts", "takedown"),


use rule stage as assemble with:
    input:
        **reads(
            "assemble",
            **MEASURED_PAGES,
            findings=FINDINGS,
            chosen=only_if("with_choice", CHOSEN),
            image_facts=only_if("with_images", IMAGE_FACTS),
            similarities=similarities,
        ),
    output:
        **({"picture_uses": PICTURE_USES} if any(recipe["with_pairs"] for recipe in plan.recipes.values()) else {}),
        final=FINAL,
        verdicts="results/{recipe}/verdicts/{shard}.parquet",
        image_verdicts="results/{recipe}/image_verdicts/{shard}.parquet",
        ledger=ledger("assemble"),
    log:
        "logs/assemble/{recipe}/{shard}.log",
    params:
        **settings("assemble", "recipe", "words", "block_hosts", "takedown"),


use rule stage as assemble_text with:
    input:
        **reads("assemble_text", **MEASURED_PAGES, findings=FINDINGS),
    output:
        final=FINAL_TEXT,
        ledger=ledger("assemble_text"),
    log:
        "logs/assemble_text/{recipe}/{shard}.log",
    # Ahead of the jobs that fetch, which may hold every core for days.
    priority: 1
    params:
        **settings("assemble_text", "recipe", "words", "block_hosts", "takedown"),
