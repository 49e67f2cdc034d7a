"""Reading and merging config files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.yaml_files import read_yaml


def read_config(files: Iterable[Path]) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for file in files:
        written = read_yaml(file) or {}
        if not isinstance(written, dict):
            raise TsuzuriError(f"{file} should hold keys and values, such as `exports: [momiji]`.")
        config = merged(config, written)
    return config


def merged(base: dict[str, Any], update: dict[str, Any]) -> dict[str, Any]:
    """Sections are merged key by key, and anything else is replaced. A section with no keys changes nothing."""
    return base | {
        key: merged(base[key], value or {})
        if isinstance(value, dict | None) and isinstance(base.get(key), dict)
        else value
        for key, value in update.items()
    }
