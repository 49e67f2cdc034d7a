# Writes models/: each model from its publisher, verified, and the five-class model converted to ONNX.

from tsuzuri.planning.models import DOWNLOADS


rule download_model:
    output:
        # Not deleted before a rerun, so that a sound file is not downloaded again.
        model=update("models/{file}"),
        ledger=ledger("download_model"),
    log:
        "logs/download_model/{file}.log",
    wildcard_constraints:
        file="|".join(map(re.escape, DOWNLOADS)),
    conda:
        environment("download_model")
    threads: cores("download_model")
    resources:
        **needs("download_model"),
    params:
        **settings("download_model", "url", "sha256"),
    shell:
        stage("download_model")


rule convert_model:
    input:
        weights=lambda _: wiring.model_files("five_class"),
    output:
        model=FIVE_CLASS_ONNX,
        ledger=ledger("convert_model"),
    log:
        "logs/convert_model.log",
    conda:
        environment("convert_model")
    threads: cores("convert_model")
    resources:
        **needs("convert_model"),
    params:
        **settings("convert_model", "weights"),
    shell:
        stage("convert_model")
