"""The score caches. A name holds all that its values depend on: raise its `-r` when the code gives other values."""

import PIL

from tsuzuri.images.appearance import HASH_BYTES
from tsuzuri.signals.pictures import BY_CLASSIFIER
from tsuzuri.storage.scores import ScoreCache

UNNAMED_VERSIONS = {"pillow": "13.0.0", "onnxruntime": "1.32.0"}
"""Tsuzuri 0.1.0 pinned these, and left them out of its caches' names."""


def pictures() -> ScoreCache:
    """The error, the size (zero without a header), whether it was decoded, the two hashes and the blankness."""
    return ScoreCache(_name("pictures-r1"), "BII?8s32sd")


def details() -> ScoreCache:
    """The hash of what lies inside the borders, and the banner score."""
    return ScoreCache(_name("details-r1"), f"{HASH_BYTES}sd")


def classifier(name: str, model_checksum: str) -> ScoreCache:
    import onnxruntime

    folder = _name(f"{name}-{model_checksum}-r1", onnxruntime=onnxruntime.__version__)
    return ScoreCache(folder, f"{len(BY_CLASSIFIER[name])}d")


def own_signal(function: str, checksum: str) -> ScoreCache:
    """NaN stands for None."""
    return ScoreCache(_name(f"own-{function}-{checksum}-r1"), "d")


def exclusions(hash_bytes: int) -> ScoreCache:
    return ScoreCache(_name("exclusions-r2"), f"{hash_bytes}s")


def _name(stem: str, **versions: str) -> str:
    versions["pillow"] = PIL.__version__
    named = (f"{library}{version}" for library, version in versions.items() if version != UNNAMED_VERSIONS[library])
    return "-".join([stem, *named])
