"""Where each measurement of an image is stored. A cache's name holds all that its values depend on."""

import math
from collections.abc import Iterable, Mapping
from importlib import import_module, metadata
from typing import Any

from tsuzuri.images.appearance import HASH_BYTES
from tsuzuri.signals import pictures
from tsuzuri.signals.family import Family
from tsuzuri.signals.own import OwnSignal
from tsuzuri.storage.scores import ScoreCache

Values = dict[str, Any]
"""What one measurement found, by name: numbers, None for no value, and hashes or boxes as bytes."""

UNNAMED_VERSIONS = {"pillow": "13.0.0", "onnxruntime": "1.32.0"}
"""Tsuzuri 0.1.0 pinned these, and left them out of its caches' names."""
_MODULES = {"pillow": "PIL", "onnxruntime": "onnxruntime"}
"""These are installed under several names, such as onnxruntime-gpu."""


class Cache:
    """A `ScoreCache` whose values have names. `fields` gives each one's `struct` format."""

    def __init__(self, name: str, fields: Mapping[str, str], layout: str | None = None) -> None:
        self.name, self._fields = name, list(fields)
        self._records = ScoreCache(name, layout or "".join(fields.values()))

    def get(self, sha256: str) -> Values | None:
        if (stored := self._records.get(sha256)) is None:
            return None
        values = (None if isinstance(value, float) and math.isnan(value) else value for value in stored)
        return dict(zip(self._fields, values, strict=True))

    def put(self, sha256: str, values: Values) -> None:
        self._records.put(sha256, tuple(math.nan if values[name] is None else values[name] for name in self._fields))


def headers() -> Cache:
    """`error` is 0, or 1 more than a position in `decoding.ERRORS`. The size is zero without a header."""
    return Cache(_name("headers", pictures.HEADER, ["pillow"]), {"error": "B", "width": "I", "height": "I"})


def appearances() -> Cache:
    """The inner hash is that of what lies inside the picture's borders."""
    fields = {"hash": f"{HASH_BYTES}s", "inner_hash": f"{HASH_BYTES}s", "blankness": "d"}
    return Cache(_name("appearances", pictures.APPEARANCE), fields)


def of_family(family: Family, stem: str | None = None) -> Cache:
    """The stem is the first signal's name, unless the values also depend on a model."""
    stem = stem or next(iter(family.signals))
    return Cache(_name(stem, family), dict.fromkeys(family.signals, "d"), f"{len(family.signals)}d")


def faces(model_checksum: str, box_bytes: int) -> Cache:
    return Cache(_name(f"faces-{model_checksum}", pictures.FACES), {"faces": "d", "face_boxes": f"{box_bytes}s"})


def own_signal(name: str, signal: OwnSignal) -> Cache:
    return Cache(_versioned(f"own-{signal['function']}-{signal['checksum']}-r1", ["pillow"]), {name: "d"})


def exclusions(hash_bytes: int) -> ScoreCache:
    return ScoreCache(_versioned(f"exclusions-r{1 + pictures.APPEARANCE.revision}", ["pillow"]), f"{hash_bytes}s")


class CombinedCaches:
    """Up to version 0.2.0, two caches held what three hold now. They are read, and never written."""

    def __init__(self) -> None:
        self._pictures = ScoreCache(_versioned("pictures-r1", ["pillow"]), "BII?8s32sd")
        self._details = ScoreCache(_versioned("details-r1", ["pillow"]), "40sd")

    def get(self, sha256: str) -> dict[str, Values]:
        """By the name of the cache that would hold them today, so that a later revision passes them over."""
        if not (picture := self._pictures.get(sha256)):
            return {}
        error, width, height, decoded, coarse_hash, fine_hash, blankness = picture
        found: dict[str, Values] = {"headers-r1": {"error": error, "width": width, "height": height}}
        if decoded and (details := self._details.get(sha256)):
            inner_hash, banner = details
            found["appearances-r1"] = {
                "hash": coarse_hash + fine_hash,
                "inner_hash": inner_hash,
                "blankness": blankness,
            }
            found["banner-r1"] = {"banner": banner}
        return {_versioned(stem, ["pillow"]): values for stem, values in found.items()}


def _name(stem: str, family: Family, libraries: Iterable[str] = ()) -> str:
    return _versioned(f"{stem}-r{family.revision}", [*family.libraries, *libraries])


def _versioned(stem: str, libraries: Iterable[str]) -> str:
    versions = {library: _version(library) for library in libraries}
    named = (f"{library}{version}" for library, version in versions.items() if version != UNNAMED_VERSIONS.get(library))
    return "-".join([stem, *named])


def _version(library: str) -> str:
    return import_module(_MODULES[library]).__version__ if library in _MODULES else metadata.version(library)
