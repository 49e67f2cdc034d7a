"""Getting each record's page: by a range request, by streaming its WARC file, or from the live web."""

import queue
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from functools import partial
from pathlib import Path

from tsuzuri.config.settings import Config
from tsuzuri.core.captures import record_id
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.urls import without_secrets
from tsuzuri.net import outcomes
from tsuzuri.net.client import Result
from tsuzuri.net.content import PAGES
from tsuzuri.net.failures import BlockedError
from tsuzuri.net.scheduler import fetch_all
from tsuzuri.regeneration import replay
from tsuzuri.regeneration.archives import Archive, FolderArchive, RemoteArchive
from tsuzuri.regeneration.outcome import Outcome
from tsuzuri.regeneration.public_records import Entry
from tsuzuri.regeneration.spans import Located, read_span, spans
from tsuzuri.warc.reader import HTML_TYPES, MAX_HEADER_BYTES

WAITING_PAGES = 256
FAILURES_FOR_A_FILE = 3
FAILURES_FOR_THE_ARCHIVE = 30
"""So many in a row, and the rest is left for a later run."""

Emit = Callable[[Entry, Outcome | Future[Outcome]], None]
Task = Callable[[Emit], None]


class Sources:
    """Threads fetch the pages, and hand them to `workers` to be extracted."""

    def __init__(self, config: Config, archive: str | None, live: bool, workers: Executor) -> None:
        self._limits, self._network = config.limits, config.network
        self._live, self._workers, self._is_named = live, workers, archive is not None
        self._archive = self._find_archive(archive or config.input.base_url)
        self._file_failures: Counter[str] = Counter()
        self._failures = 0
        self.archive_failed = False

    def outcomes(self, entries: list[Entry]) -> Iterator[tuple[Entry, Outcome]]:
        """In the order in which the pages arrive."""
        tasks = self._tasks(entries)
        arrived: queue.Queue[tuple[Entry, Outcome | Future[Outcome]] | Exception] = queue.Queue(WAITING_PAGES)
        waiting = iter(tasks)

        def work() -> None:
            try:
                for task in waiting:
                    task(lambda entry, outcome: arrived.put((entry, outcome)))
            except Exception as error:
                arrived.put(error)

        for _ in range(min(len(tasks), self._network.archive_connections)):
            # Daemons, so that Ctrl-C does not wait for a server.
            threading.Thread(target=work, daemon=True).start()
        for _ in entries:
            if isinstance(item := arrived.get(), Exception):
                raise item
            entry, outcome = item
            yield entry, outcome.result() if isinstance(outcome, Future) else outcome

    def _find_archive(self, location: str) -> Archive:
        if location.lower().startswith(("http://", "https://")):
            return RemoteArchive(location, self._network)
        if not Path(location).is_dir():
            raise TsuzuriError(f"--archive: {_shown(location)} is neither a folder nor an http(s) URL.")
        return FolderArchive(Path(location))

    def _tasks(self, entries: list[Entry]) -> list[Task]:
        live: dict[str, list[Entry]] = defaultdict(list)
        unlocated: dict[str, list[Entry]] = defaultdict(list)
        located: dict[str, dict[tuple[int, int], list[Entry]]] = defaultdict(lambda: defaultdict(list))
        tasks: list[Task] = []
        for entry in entries:
            record = entry.record
            if self._live or not (record.replay and record.warc_filename):
                live[record.url].append(entry)
            elif not self._is_named and not record.warc_filename.startswith("crawl-data/"):
                raise TsuzuriError(
                    f"The records come from {_shown(record.warc_filename)!r}, which is not Common Crawl's. "
                    "Pass --archive with its folder or base URL, or --live."
                )
            elif record.warc_offset is None or record.warc_length is None:
                unlocated[record.warc_filename].append(entry)
            elif record.warc_length > self._limits.page_bytes + 2 * MAX_HEADER_BYTES:
                tasks.append(partial(_refuse_size, entry))
            else:
                located[record.warc_filename][record.warc_offset, record.warc_length].append(entry)
        if not self._network.allow and (live or isinstance(self._archive, RemoteArchive)):
            raise TsuzuriError(
                f"Reading {'the live pages' if live else 'the archive'} needs the network. "
                "Pass --allow-network, or a --configfile with `network.allow: true`."
            )
        for name, by_place in located.items():
            records = [Located(*place, its_entries) for place, its_entries in by_place.items()]
            # On a disk, seeking costs nothing.
            together = spans(records) if isinstance(self._archive, RemoteArchive) else [[each] for each in records]
            tasks += (partial(self._read_span, name, span) for span in together)
        whole_files = [partial(self._read_file, name, listed) for name, listed in unlocated.items()]
        return [*([partial(self._fetch_live, live)] if live else []), *whole_files, *tasks]

    def _read_span(self, name: str, span: list[Located], emit: Emit) -> None:
        done, unread = 0, Outcome("failed", f"not tried, as {_shown(name)} keeps failing")
        if self._file_failures[name] < FAILURES_FOR_A_FILE:
            try:
                with self._archive.open(name, span[0].offset, span[-1].end) as stream:
                    for entries, data in read_span(stream, span):
                        self._failures = self._file_failures[name] = 0
                        for entry in entries:
                            emit(entry, self._workers.submit(replay.from_warc_record, entry, data, self._limits))
                        done += 1
            except TsuzuriError as error:
                unread = self._failure(name, error)
        for record in span[done:]:
            for entry in record.entries:
                emit(entry, unread)

    def _read_file(self, name: str, entries: list[Entry], emit: Emit) -> None:
        """For a WARC file that was compressed as a whole, where no record has an offset."""
        wanted = defaultdict(list)
        for entry in entries:
            wanted[record_id(str(entry.record.doc_id)), entry.record.url].append(entry)
        missing = Outcome("failed", f"{_shown(name)} does not hold the record")
        try:
            with self._archive.open(name) as stream:
                for page in replay.pages_in(stream, self._limits):
                    for entry in wanted.pop((page["doc_id"], page["url"]), []):
                        emit(entry, self._workers.submit(replay.from_page, entry, page, self._limits))
                    if not wanted:
                        break
            self._failures = 0
        except TsuzuriError as error:
            missing = self._failure(name, error)
        for left in wanted.values():
            for entry in left:
                emit(entry, missing)

    def _failure(self, name: str, error: TsuzuriError) -> Outcome:
        if isinstance(error, BlockedError):
            raise error
        self.archive_failed = True
        self._file_failures[name] += 1
        self._failures += 1
        if self._failures >= FAILURES_FOR_THE_ARCHIVE:
            raise TsuzuriError(f"The archive keeps failing, last with: {error} The same command resumes.")
        return Outcome("failed", str(error))

    def _fetch_live(self, by_url: dict[str, list[Entry]], emit: Emit) -> None:
        def on_result(result: Result) -> None:
            for entry in by_url[result.url]:
                page = entry, result.body, result.final_url or result.url, self._limits
                emit(entry, _without_page(result) or self._workers.submit(replay.from_live_page, *page))

        fetch_all(by_url, self._network, on_result, PAGES)


def _shown(name: str) -> str:
    return without_secrets(name) if "://" in name else name


def _refuse_size(entry: Entry, emit: Emit) -> None:
    emit(entry, Outcome("failed", "larger than limits.page_bytes"))


def _without_page(result: Result) -> Outcome | None:
    if result.outcome in outcomes.REFUSED:
        return Outcome("refused", result.outcome)
    if result.outcome in (*outcomes.TRANSIENT, "too_large"):
        return Outcome("failed", result.outcome)
    if result.outcome != outcomes.OK:
        return Outcome("gone", result.outcome)
    if result.content_type and not result.content_type.strip().lower().startswith(HTML_TYPES):
        return Outcome("gone", "not_html")
    return None
