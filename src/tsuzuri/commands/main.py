"""The `tsuzuri` command. Its parts import little until they run, so that it starts at once."""

import argparse
import io
import os
import sys

from tsuzuri import __version__
from tsuzuri.commands import evaluate, explain, init, learn, regenerate, run, show, status, takedown
from tsuzuri.core.errors import TsuzuriError

COMMANDS = {
    "init": (init, "write a config.yaml with every setting and its default"),
    "run": (run, "run the workflow; other flags go to Snakemake"),
    "status": (status, "say how far a run is, while it works or after it"),
    "show": (show, "write a page of documents or pairs to read, or of documents to label"),
    "evaluate": (evaluate, "score each recipe of a run against your labels"),
    "learn": (learn, "fit a signal to your labels, for a recipe to judge"),
    "explain": (explain, "say what becomes of a saved page, or what a finished run did with a URL"),
    "regenerate": (regenerate, "rebuild the text of public records"),
    "takedown": (takedown, "remove pages from a release that no longer has its run folder"),
}


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tsuzuri", description="Japanese training data from Common Crawl.")
    parser.add_argument("--version", action="version", version=f"tsuzuri {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (module, summary) in COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=summary, description=summary, allow_abbrev=False))
    arguments, arguments_left = parser.parse_known_args(argv)
    if arguments.command == "run":
        arguments.snakemake = arguments_left
    elif arguments_left:
        parser.error(f"unrecognized arguments: {' '.join(arguments_left)}")
    return arguments


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Also where a cluster's locale is ASCII.
    # Extraction multiplies tiny matrices, between which further threads only spin. Snakemake sets this for its jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = parse(argv)
    try:
        return COMMANDS[arguments.command][0].run(arguments)
    except TsuzuriError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # As under `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
