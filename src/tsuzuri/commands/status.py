"""`tsuzuri status`."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tsuzuri.progress.status import Status

LISTED_FAILURES = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-d", "--directory", type=Path, default=Path(), help="the run folder (default: here)")
    parser.add_argument("--json", action="store_true", help="for a program")


def run(arguments: argparse.Namespace) -> int:
    from tsuzuri.progress.status import read_status

    status = read_status(arguments.directory)
    if arguments.json:
        print(json.dumps(asdict(status), ensure_ascii=False, indent=2))
    else:
        _print(status, arguments.directory)
    return 0


def _print(status: Status, folder: Path) -> None:
    from rich.console import Console

    from tsuzuri.progress.display import beats_by_stage, time_left
    from tsuzuri.progress.terminal import stage_table
    from tsuzuri.report.table import counted, duration, size

    took = f" {'for' if status.state == 'running' else 'after'} {duration(status.seconds_elapsed or 0)}"
    left = f", about {time_left(status.seconds_left)} left" if status.seconds_left else ""
    advice = " The same command goes on from here." if status.state in ("failed", "stopped") else ""
    print(f"{status.state.capitalize()}{took if status.seconds_elapsed else ''}{left}.{advice}\n")
    Console().print(stage_table(status.stages, beats_by_stage(status.running_jobs)))
    kept = [
        f"{recipe}: " + ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
        for recipe, counts in status.documents_kept.items()
        if counts
    ]
    hosts = [f"{each.host}: {duration(each.seconds)}{'' if each.is_done else ' left'}" for each in status.slowest_hosts]
    folders = ", ".join(f"{name} {size(count)}" for name, count in status.disk_bytes.items() if count)
    facts = {
        "Files read": [f"{status.files_read:,} of {status.files_total:,}, with {counted(status.pages_read, 'page')}"],
        "Documents kept": kept,
        "Images fetched": [f"{status.images_fetched:,} from {counted(status.image_urls_tried, 'URL')}"],
        "Slowest hosts": hosts,
        "Disk used": [f"{size(sum(status.disk_bytes.values()))} ({folders})"],
        "Failures": [f"{len(status.failures):,}"],
    }
    print()
    for label, values in facts.items():
        for place, value in enumerate(values):
            print(f"{'' if place else label:16}{value}")
    for failure in status.failures[:LISTED_FAILURES]:
        print(f"  {failure.message}\n    Log: {folder / failure.log}")
