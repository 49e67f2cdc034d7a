# Targets to name on the command line. They write nothing but models and logs.


rule prepare:
    """Download and convert the models, for compute nodes that have no internet."""
    input:
        wiring.all_model_files(),
    localrule: True


# Checks every file against the checksum in its job's ledger. It has no input, so that it builds nothing.
use rule stage as verify with:
    log:
        "logs/verify.log",
    params:
        **settings("verify", "ledgers"),
