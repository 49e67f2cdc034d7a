"""`tsuzuri run`: Snakemake, pointed at the installed workflow."""

import argparse
import os
import sys
from pathlib import Path

from tsuzuri.commands.init import CONFIG_NAME
from tsuzuri.core.locations import workflow_folder

_CHOOSES_CORES = ("--cores", "-c", "--jobs", "-j")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "tsuzuri run [TARGET] [options] [Snakemake's options]"
    parser.add_argument("-d", "--directory", type=Path, default=Path(), help="the run folder (default: here)")
    add_config_argument(parser)
    parser.add_argument("--offline", action="store_true", help="use the small bundled models, for a trial")
    parser.add_argument("--profile", help="`slurm` for the bundled Slurm profile, or the folder of your own")


def add_config_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--configfile",
        "--configfiles",
        nargs="+",
        action="extend",
        type=Path,
        metavar="FILE",
        help=f"later files override earlier ones (default: {CONFIG_NAME} in the run folder, if it is there)",
    )


def config_files(arguments: argparse.Namespace) -> list[Path]:
    default = arguments.directory / CONFIG_NAME
    return [_or_bundled(path) for path in arguments.configfile or ([default] if default.exists() else [])]


def run(arguments: argparse.Namespace) -> int:
    from tsuzuri.planning.config_files import read_config

    files = [*([workflow_folder() / "config/offline.yaml"] if arguments.offline else []), *config_files(arguments)]
    # Snakemake would answer a file that it cannot read with a traceback, and an empty one with an error.
    files = [file for file in files if read_config([file])]
    command = [sys.executable, "-m", "snakemake", *arguments.snakemake]
    command += ["--snakefile", str(workflow_folder() / "Snakefile"), "--directory", str(arguments.directory)]
    if arguments.profile:
        command += [
            "--profile",
            str(_or_bundled(Path("profiles/slurm" if arguments.profile == "slurm" else arguments.profile))),
        ]
    elif not any(flag.startswith(_CHOOSES_CORES) for flag in arguments.snakemake):
        command += ["--cores", "all"]
    os.execv(sys.executable, [*command, *(["--configfile", *map(str, files)] if files else [])])


def _or_bundled(path: Path) -> Path:
    """config/offline.yaml and profiles/slurm mean the same as in a clone."""
    bundled = workflow_folder() / path
    return bundled if not path.exists() and bundled.exists() else path
