# Targets to name on the command line. They write nothing but models and logs.


rule prepare:
    """Download and convert the models, for compute nodes that have no internet."""
    input:
        wiring.all_model_files(),
    localrule: True


rule verify:
    """Check every file against the checksum in its job's ledger. It has no input, so that it builds nothing."""
    log:
        "logs/verify.log",
    conda:
        environment("verify")
    threads: cores("verify")
    resources:
        **needs("verify"),
    params:
        **settings("verify", "ledgers"),
    shell:
        stage("verify")
