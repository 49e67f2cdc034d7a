"""`tsuzuri regenerate`."""

import argparse
import os
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="PUBLIC", help="files or folders of public records")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder; the same command resumes there")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--archive", metavar="URL|FOLDER", help="where the WARC files are (default: Common Crawl)")
    source.add_argument("--live", action="store_true", help="fetch the live pages, as for records without a WARC file")
    parser.add_argument("--pictures", action="store_true", help="also fetch the pictures of pairs, into tar files")
    parser.add_argument("--limit", type=_positive, metavar="N", help="only the first N records")
    parser.add_argument(
        "-c", "--cores", type=_positive, metavar="N", help="processes that extract (default: all cores)"
    )
    parser.add_argument("--allow-network", action="store_true", help="nothing touches the network without this")
    parser.add_argument("--contact", help="an e-mail address or URL for the User-Agent")
    parser.add_argument("--allow-private-addresses", action="store_true", help="let live pages be on a private network")
    parser.add_argument(
        "--configfile",
        nargs="+",
        type=Path,
        default=[],
        metavar="FILE",
        help="take `network`, `limits` and `input.base_url` from these",
    )


def run(arguments: argparse.Namespace) -> int:
    """Pages that are gone or changed are to be expected. Exits with 1 if the archive or every page was unreadable."""
    from tsuzuri.config.settings import Config
    from tsuzuri.config.validation import validate
    from tsuzuri.planning.config_files import merged, read_over_base
    from tsuzuri.regeneration.outcome import FAITHFUL, STATUSES
    from tsuzuri.regeneration.regenerate import REPORT, Request, regenerate
    from tsuzuri.running.runner import describe_failure

    flags = {
        "allow": arguments.allow_network,
        "contact": arguments.contact,
        "allow_private_addresses": arguments.allow_private_addresses,
    }
    written = merged(read_over_base(arguments.configfile), {"network": {key: on for key, on in flags.items() if on}})
    config, cores = validate(Config, written, "config"), arguments.cores or _available_cores()
    try:
        summary = regenerate(
            Request(
                arguments.inputs,
                arguments.output,
                config,
                arguments.archive,
                arguments.live,
                arguments.limit,
                cores,
                arguments.pictures,
            )
        )
    except OSError as error:
        raise TsuzuriError(describe_failure(error)) from None
    counts = summary.counts
    print(f"{counts.total():,} records, in {arguments.output}")
    for status in filter(counts.get, STATUSES):
        print(f"{counts[status]:>10,} {status}: {STATUSES[status]}")
    if summary.lost_pictures:
        print(f"{summary.lost_pictures:>10,} pairs are in no tar file, as their pictures are gone, refused or changed")
    if counts.keys() - set(FAITHFUL) or summary.lost_pictures:
        retry = " The same command tries the failed ones again." if counts["failed"] else ""
        print(f"{arguments.output / REPORT} lists those that were not rebuilt.{retry}")
    return int(summary.archive_failed or counts.keys() == {"failed"})


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 1 << 62:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
