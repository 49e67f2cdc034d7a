# Writes models/: each model from its publisher, verified, and the five-class model converted to ONNX.

from tsuzuri.planning.models import DOWNLOADS


use rule stage as download_model with:
    input:
        **reads("download_model"),
    output:
        # Not deleted before a rerun, so that a sound file is not downloaded again.
        model=update("models/{file}"),
        ledger=ledger("download_model"),
    log:
        "logs/download_model/{file}.log",
    wildcard_constraints:
        file="|".join(map(re.escape, DOWNLOADS)),
    params:
        **settings("download_model", "url", "sha256"),


use rule stage as convert_model with:
    input:
        **reads("convert_model", weights=lambda _: wiring.model_files("five_class")),
    output:
        model=FIVE_CLASS_ONNX,
        ledger=ledger("convert_model"),
    log:
        "logs/convert_model.log",
    params:
        **settings("convert_model", "weights"),
