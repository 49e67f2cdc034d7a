# What every stage's rule inherits: it runs tsuzuri.stages.<name>, in the environment and with the resources named there.

NEEDS = {key: needed(key) for key in RESOURCES["harvest"]}
# Unlike `script:`, this imports no part of Snakemake.
RUN_STAGE = (
    "printf '%s' {params.job:q} | " '"${params.python}" "$TSUZURI_SCRIPTS/run_stage.py" {params.stage[name]} {log:q}'
)


rule stage:
    log:
        "logs/stage.log",
    conda:
        lambda wildcards, params: environment(params.stage["name"])
    threads: lambda wildcards, rulename: STAGES[stage_of(rulename)].needs.threads
    resources:
        **NEEDS,
    params:
        python="TSUZURI_PYTHON",
    shell:
        RUN_STAGE
