"""Regenerating whole files: in parallel, in the input's order, and from where an earlier run stopped."""

import json
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tsuzuri.config.settings import Config
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.exports.writing import Record, jsonl_writer, to_json
from tsuzuri.regeneration import public_records
from tsuzuri.regeneration.journal import Journal, open_journal
from tsuzuri.regeneration.outcome import FAITHFUL
from tsuzuri.regeneration.sources import Sources
from tsuzuri.storage.atomic import atomic_path, write_text
from tsuzuri.storage.checksums import sha256_of_file
from tsuzuri.storage.locks import LockFile

REPORT = "report.jsonl"
PROGRESS = ".progress"
BATCH_RECORDS = 10_000
"""A batch of live pages ends with its slowest host, so batches are large."""
PROGRESS_SECONDS = 5


@dataclass
class Request:
    inputs: list[Path]
    output: Path
    config: Config
    archive: str | None
    live: bool
    limit: int | None
    cores: int
    pictures: bool = False


@dataclass
class Summary:
    counts: Counter[str]
    archive_failed: bool
    lost_pictures: int


def regenerate(request: Request) -> Summary:
    files = public_records.find_files(request.inputs)
    _check_output(request, files)
    if request.pictures and not request.config.network.allow:
        raise TsuzuriError("--pictures needs the network. Pass --allow-network.")
    counts: Counter[str] = Counter()
    lost_pictures = 0
    with _workers(request.cores) as workers:
        sources = Sources(request.config, request.archive, request.live, workers)
        work = _Work(request, sources)
        with (
            _locked(request.output),
            atomic_path(request.output / REPORT) as partial,
            partial.open("w", encoding="utf-8") as report,
        ):
            for number, (name, path) in enumerate(files.items(), 1):
                if work.records_left == 0 and not _journal_path(request.output, name).exists():
                    continue
                with open_journal(_journal_path(request.output, name), sha256_of_file(path)) as journal:
                    work.do_file(path, name, journal, f"file {number:,} of {len(files):,}")
                    counts += journal.counts()
                    report.writelines(to_json({"file": name} | problem) + "\n" for problem in journal.problems())
                if request.pictures and (problems := _add_pictures(request, name)):
                    lost_pictures += len(problems)
                    report.writelines(to_json({"file": name} | problem) + "\n" for problem in problems)
    return Summary(counts, sources.archive_failed, lost_pictures)


class _Work:
    def __init__(self, request: Request, sources: Sources) -> None:
        self._output, self._live, self._sources = request.output, request.live, sources
        self.records_left = request.limit or sys.maxsize
        self._done: Counter[str] = Counter()
        self._started = self._last_said = time.monotonic()

    def do_file(self, path: Path, name: str, journal: Journal, place: str) -> None:
        target, changed = self._output / name, self._output / "changed" / name
        if journal.is_written and not target.exists():
            journal.note_output_lost()
        settled, lines = journal.settled_lines(self._live), public_records.read_lines(path)
        entries = (public_records.parse(path, *line) for line in self._within_limit(lines) if line[0] not in settled)
        while batch := list(islice(entries, BATCH_RECORDS)):
            for entry, outcome in self._sources.outcomes(batch):
                journal.add(entry, outcome, self._live)
                self._say_progress(outcome.status, place)
        if journal.is_written:
            return
        counts = journal.counts()
        _write(target, journal, FAITHFUL)
        if counts["changed"]:
            _write(changed, journal, ("changed",))
        else:
            changed.unlink(missing_ok=True)
        journal.note_written(for_good=next(lines, None) is None and counts.keys() <= set(FAITHFUL))

    def _within_limit(self, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        for line in islice(lines, self.records_left):
            self.records_left -= 1
            yield line

    def _say_progress(self, status: str, place: str) -> None:
        self._done[status] += 1
        if (now := time.monotonic()) > self._last_said + PROGRESS_SECONDS:
            self._last_said, total = now, self._done.total()
            statuses = ", ".join(f"{count:,} {name}" for name, count in self._done.most_common())
            print(f"{place}: {total:,} records, {total / (now - self._started):,.1f}/s ({statuses})", file=sys.stderr)


def _add_pictures(request: Request, name: str) -> list[Record]:
    """A tar file beside a file of pairs, unless one is there that is as new. Returns the pairs that it lacks."""
    from tsuzuri.regeneration.pictures import fetch_pictures, pairs_in

    records, tar = request.output / name, request.output / f"{name.removesuffix('.jsonl.gz')}.tar"
    lacking = request.output / PROGRESS / f"{name}.pictures.json"
    if tar.exists() and lacking.exists() and lacking.stat().st_mtime_ns >= records.stat().st_mtime_ns:
        return json.loads(lacking.read_bytes())
    if not (pairs := pairs_in(records)):
        return []
    if tar.exists() and not lacking.exists():
        raise TsuzuriError(f"{tar} exists and would be overwritten. Move it, or choose another --output.")
    problems = fetch_pictures(pairs, tar, request.config.network)
    write_text(lacking, to_json(problems))
    return problems


def _write(path: Path, journal: Journal, statuses: tuple[str, ...]) -> None:
    with jsonl_writer(path) as add:
        for record in journal.records(statuses):
            add(record)


def _journal_path(output: Path, name: str) -> Path:
    return output / PROGRESS / f"{name}.sqlite"


def _check_output(request: Request, files: dict[str, Path]) -> None:
    output = request.output
    for given in request.inputs:
        if output.resolve().is_relative_to(given.resolve()):
            raise TsuzuriError(f"--output: {output} lies inside the input {given}. Choose another folder.")
    taken = [name for name in files if not _journal_path(output, name).exists()]
    for name in [*taken, *(f"changed/{name}" for name in taken), *([] if (output / PROGRESS).exists() else [REPORT])]:
        if (output / name).exists():
            raise TsuzuriError(f"{output / name} exists and would be overwritten. Move it, or choose another --output.")


@contextmanager
def _locked(output: Path) -> Iterator[None]:
    with LockFile(output / PROGRESS / "lock") as lock:
        if not lock.try_lock():
            raise TsuzuriError(f"Another `tsuzuri regenerate` is writing to {output}.")
        yield


@contextmanager
def _workers(count: int) -> Iterator[ProcessPoolExecutor]:
    # Not forked, as the threads that fetch are running by the time a worker starts.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool
    except BrokenProcessPool:
        raise TsuzuriError("A worker process died, perhaps for lack of memory. The same command resumes.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and would otherwise outlive one that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait_and_exit() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait_and_exit, daemon=True).start()
