"""What a release says about how it was made."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from tsuzuri.core.urls import without_secrets
from tsuzuri.planning.plan import Plan
from tsuzuri.planning.sources import is_url

_NAMED_LIBRARIES = (
    *("tsuzuri", "snakemake", "fastwarc", "trafilatura", "lxml", "hojichar", "fugashi", "unidic-lite"),
    *("fasttext-predict", "ufal-kenlm", "rensa", "duckdb", "pyarrow", "pillow", "onnxruntime"),
)


def provenance(plan: Plan) -> dict[str, Any]:
    return {
        "is_sample": plan.is_sample,
        "versions": {name: version(name) for name in _NAMED_LIBRARIES},
        "models": {
            name: {"origin": model["origin"], "file": Path(model["path"]).name, "checksum": model["checksum"]}
            for name, model in plan.models.items()
        },
        "sources": sorted({members[0]["group"] for members in plan.shards.values()}),
        "crawl_sizes": plan.crawl_sizes,
    }


def shareable(plan: Plan) -> dict[str, Any]:
    """The config with every default filled in. Results get published, so it holds no password and no takedown."""
    config = dict(plan.config)
    inputs = config["input"]
    config["input"] = inputs | {
        "warcs": [without_secrets(entry) if is_url(entry) else entry for entry in inputs["warcs"]],
        "base_url": without_secrets(inputs["base_url"]),
    }
    if isinstance(config["takedown"], list) and config["takedown"]:
        config["takedown"] = "(not shown)"
    return config
