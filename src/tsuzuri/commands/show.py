"""`tsuzuri show`."""

from __future__ import annotations

import argparse
import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.core.errors import TsuzuriError

if TYPE_CHECKING:
    from tsuzuri.show.page import Page

TO_READ, TO_LABEL = 50, 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-d", "--directory", type=Path, default=Path(), help="the run folder (default: here)")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--kept", action="store_true", help="kept documents, whole and with their pictures")
    which.add_argument("--pairs", action="store_true", help="the exported pairs, each picture with its text")
    which.add_argument("--rejected-by", metavar="STEP", help="what fails this step of the funnel")
    which.add_argument("--label", action="store_true", help="documents for you to judge, with the verdicts hidden")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.html")
    parser.add_argument("--export", help="with --kept: only the documents of this export, such as text or momiji")
    parser.add_argument("--recipe", help="default: the run's first")
    parser.add_argument("--host", help="only this host and those under it")
    parser.add_argument("-n", "--count", type=int, help=f"how many (default: {TO_READ}, or {TO_LABEL} to label)")
    parser.add_argument("--seed", type=int, default=0, help="another seed draws another sample (default: 0)")


def run(arguments: argparse.Namespace) -> int:
    from tsuzuri.storage.atomic import write_text

    if arguments.count is not None and arguments.count < 1:
        raise TsuzuriError("--count must be at least 1.")
    if arguments.output.suffix.lower() not in (".html", ".htm"):
        raise TsuzuriError(f"--output: {arguments.output} should end in .html.")
    if arguments.export and not arguments.kept:
        raise TsuzuriError("--export goes with --kept.")
    try:
        with contextlib.chdir(arguments.directory):  # The run's tables name files from there.
            page = _page(arguments)
        write_text(arguments.output, page.html)
    except OSError as error:
        raise TsuzuriError(f"{error.filename}: {error.strerror}.") from None
    print(f"Wrote {arguments.output}: {page.summary}")
    return 0


def _page(arguments: argparse.Namespace) -> Page:
    from tsuzuri.show import page
    from tsuzuri.show.sampling import Draw

    draw = Draw(arguments.count or (TO_LABEL if arguments.label else TO_READ), arguments.seed, _host(arguments.host))
    if arguments.label:
        return page.labelling_page(arguments.recipe, draw)
    if arguments.kept or arguments.pairs:
        return page.kept_page(arguments.recipe, draw, "pairs" if arguments.pairs else arguments.export)
    return page.rejected_page(arguments.recipe, draw, arguments.rejected_by)


def _host(written: str | None) -> str | None:
    from tsuzuri.core import urls

    if written and not (
        host := urls.host_of(urls.normalise(written if "://" in written else f"http://{written}") or "")
    ):
        raise TsuzuriError(f"--host: {written!r} is no host name.")
    return host if written else None
