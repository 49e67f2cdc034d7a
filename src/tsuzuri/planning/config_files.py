"""Reading and merging config files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.locations import workflow_folder
from tsuzuri.storage.yaml_files import read_yaml

Written = dict[str, Any]
"""A config before it is validated."""

FILES_VARIABLE = "TSUZURI_CONFIG_FILES"
"""A JSON list of paths. `tsuzuri run` names its files here, as Snakemake's --configfile reads UTF-8 alone."""


def read_over_base(files: Iterable[Path]) -> Written:
    """The workflow's own config/config.yaml, with these files over it."""
    return read_config([workflow_folder() / "config/config.yaml", *files])


def read_config(files: Iterable[Path]) -> Written:
    config: Written = {}
    for file in files:
        written = read_yaml(file) or {}
        if not isinstance(written, dict):
            raise TsuzuriError(f"{file} should hold keys and values, such as `exports: [momiji]`.")
        config = merged(config, written)
    return config


def merged(base: Written, update: Written) -> Written:
    """Sections are merged key by key, and anything else is replaced. A section with no keys changes nothing."""
    return base | {
        key: merged(base[key], value or {})
        if isinstance(value, dict | None) and isinstance(base.get(key), dict)
        else value
        for key, value in update.items()
    }
