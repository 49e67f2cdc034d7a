"""`tsuzuri show`."""

import argparse
import contextlib
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-d", "--directory", type=Path, default=Path(), help="the run folder (default: here)")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--kept", action="store_true", help="kept documents, whole and with their pictures")
    which.add_argument("--rejected-by", metavar="STEP", help="documents or images that fail this step of the funnel")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.html")
    parser.add_argument("--recipe", help="default: the run's first")
    parser.add_argument("--host", help="only this host and those under it")
    parser.add_argument("-n", "--count", type=int, default=50, help="how many (default: 50)")
    parser.add_argument("--seed", type=int, default=0, help="another seed draws another sample (default: 0)")


def run(arguments: argparse.Namespace) -> int:
    from tsuzuri.show.page import Request, sample_page
    from tsuzuri.storage.atomic import write_text

    if arguments.count < 1:
        raise TsuzuriError("--count must be at least 1.")
    if arguments.output.suffix.lower() not in (".html", ".htm"):
        raise TsuzuriError(f"--output: {arguments.output} should end in .html.")
    request = Request(arguments.rejected_by, arguments.recipe, arguments.host, arguments.count, arguments.seed)
    try:
        with contextlib.chdir(arguments.directory):  # The run's tables name files from there.
            page, summary = sample_page(request)
        write_text(arguments.output, page)
    except OSError as error:
        raise TsuzuriError(f"{error.filename}: {error.strerror}.") from None
    print(f"Wrote {arguments.output}: {summary}.")
    return 0
