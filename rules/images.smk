# Reads fetched images. Writes what they show. The scores themselves are kept in work/store/, for later runs.

INSPECTED = "work/inspected/{bucket}.parquet"


use rule stage as inspect with:
    input:
        **reads("inspect", fetched=expand(FETCHED, bucket=plan.buckets), models=lambda _: wiring.picture_model_files()),
    output:
        inspected=INSPECTED,
        ledger=ledger("inspect"),
    log:
        "logs/inspect/{bucket}.log",
    params:
        **settings(
            "inspect",
            "bucket",
            "buckets",
            "size_criteria",
            "classifiers",
            "screened_criteria",
            "on_demand",
            "face_model",
            "blur_faces",
            "own_signals",
            "exclude",
        ),


include: "similarity.smk"
