"""`tsuzuri takedown`."""

import argparse
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError

_UNMATCHED_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("release", type=Path, metavar="RELEASE", help="a folder results/RECIPE, or a copy of one")
    parser.add_argument("entries", nargs="*", metavar="URL|HOST", help="what to remove, as under `takedown`")
    parser.add_argument("--list", type=Path, metavar="FILE", help="a file with one URL or host a line")


def run(arguments: argparse.Namespace) -> int:
    from tsuzuri.judging.blocklist import Blocklist
    from tsuzuri.running.runner import describe_failure
    from tsuzuri.storage.user_files import open_text
    from tsuzuri.takedown.release import take_down

    try:
        entries = list(arguments.entries)
        if arguments.list:
            with open_text(arguments.list) as lines:
                entries += lines
        if not (listed := Blocklist(entries, "takedown")):
            raise TsuzuriError("Name a URL or a host to remove, or a --list of them.")
        outcome = take_down(arguments.release, listed)
    except OSError as error:
        raise TsuzuriError(describe_failure(error)) from None
    for name, count in sorted(outcome.removed.items()):
        print(f"{count:>10,} removed from {name}")
    if outcome.deleted:
        print(f"Deleted, as they may quote those pages: {', '.join(outcome.deleted)}")
    if unmatched := outcome.unmatched:
        print(f"Nothing in the release matches {len(unmatched):,} entries: {', '.join(unmatched[:_UNMATCHED_SHOWN])}")
    return 0
