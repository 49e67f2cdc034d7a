# Reads fetched images. Writes what they show. The scores themselves are kept in work/store/, for later runs.

INSPECTED = "work/inspected/{bucket}.parquet"


use rule stage as inspect with:
    input:
        **reads("inspect", fetched=expand(FETCHED, bucket=plan.buckets), models=lambda _: wiring.classifier_files()),
    output:
        inspected=INSPECTED,
        ledger=ledger("inspect"),
    log:
        "logs/inspect/{bucket}.log",
    params:
        **settings("inspect", "bucket", "buckets", "classifiers", "size_criteria", "own_signals", "exclude"),


include: "similarity.smk"
