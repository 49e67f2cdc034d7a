"""`tsuzuri init`."""

import argparse
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.locations import workflow_folder

CONFIG_NAME = "config.yaml"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), help="the run folder (default: here)")


def run(arguments: argparse.Namespace) -> int:
    target = arguments.folder / CONFIG_NAME
    try:
        arguments.folder.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as stream:
            stream.write((workflow_folder() / "config" / CONFIG_NAME).read_bytes())
    except OSError as error:
        raise TsuzuriError(f"{error.filename}: {error.strerror}. Nothing was changed.") from None
    print(f"Wrote {target}. Name your input in it, then start `tsuzuri run` in that folder.")
    return 0
