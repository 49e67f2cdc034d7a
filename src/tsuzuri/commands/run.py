"""`tsuzuri run`: Snakemake, pointed at the installed workflow."""

import argparse
import json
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
    parser.add_argument("--profile", help="a bundled profile (slurm, pbs or gridengine), or the folder of your own")
    parser.epilog = "With -p, Snakemake's own output takes the place of the progress display."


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
    from tsuzuri.planning.config_files import FILES_VARIABLE

    files = [*([workflow_folder() / "config/offline.yaml"] if arguments.offline else []), *config_files(arguments)]
    os.environ[FILES_VARIABLE] = json.dumps([str(file.absolute()) for file in files])
    command = [sys.executable, "-m", "snakemake", *arguments.snakemake]
    command += ["--snakefile", str(workflow_folder() / "Snakefile"), "--directory", str(arguments.directory)]
    if arguments.profile:
        bundled = workflow_folder() / "profiles" / arguments.profile
        is_bundled = arguments.profile in ("slurm", "pbs", "gridengine")
        command += ["--profile", str(bundled if is_bundled else _or_bundled(Path(arguments.profile)))]
    elif not any(flag.startswith(_CHOOSES_CORES) for flag in arguments.snakemake):
        command += ["--cores", "all"]
    os.execv(sys.executable, command)


def _or_bundled(path: Path) -> Path:
    """config/offline.yaml and profiles/slurm mean the same as in a clone."""
    bundled = workflow_folder() / path
    return bundled if not path.exists() and bundled.exists() else path
