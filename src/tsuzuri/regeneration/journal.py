"""What has become of one input file's records so far. Each is stored as it ends, so that a kill loses nothing."""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.exports.writing import Record, to_json
from tsuzuri.regeneration.outcome import FAITHFUL, RETRIED, Outcome
from tsuzuri.regeneration.public_records import Entry

FORMAT = "regeneration/1"
_TABLES = """
    PRAGMA synchronous = OFF;
    PRAGMA journal_mode = TRUNCATE;
    CREATE TABLE IF NOT EXISTS state (stamp TEXT, written INTEGER);
    CREATE TABLE IF NOT EXISTS outcomes (line INTEGER PRIMARY KEY, doc_id, url, status, detail, live, record BLOB);
"""


class Journal:
    def __init__(self, database: sqlite3.Connection, stamp: str) -> None:
        """What was stored under another `stamp` is about another input, and is forgotten."""
        self._database, self._stamp = database, f"{FORMAT} {stamp}"
        database.executescript(_TABLES)
        if database.execute("SELECT stamp FROM state").fetchall() != [(self._stamp,)]:
            self._begin_again()

    @property
    def is_written(self) -> bool:
        """Whether the output files hold all that is known."""
        return bool(self._database.execute("SELECT written FROM state").fetchone()[0])

    def settled_lines(self, live: bool) -> set[int]:
        """A page that is gone or changed on the web may be whole in the archive, and the other way round."""
        rows = self._database.execute("SELECT line, status, live = ? FROM outcomes", [live])
        return {line for line, status, alike in rows if status in FAITHFUL or (alike and status not in RETRIED)}

    def counts(self) -> Counter[str]:
        return Counter(dict(self._database.execute("SELECT status, count(*) FROM outcomes GROUP BY status")))

    def add(self, entry: Entry, outcome: Outcome, live: bool) -> None:
        record = outcome.record and zlib.compress(to_json(outcome.record).encode(), 1)
        row = entry.line_number, to_json(entry.record.doc_id), entry.record.url, outcome.status, outcome.detail, live
        with self._database:
            self._database.execute("REPLACE INTO outcomes VALUES (?, ?, ?, ?, ?, ?, ?)", [*row, record])
            self._database.execute("UPDATE state SET written = 0 WHERE written")

    def records(self, statuses: tuple[str, ...]) -> Iterator[Record]:
        """In the order of the input."""
        for status, record in self._database.execute("SELECT status, record FROM outcomes ORDER BY line"):
            if status in statuses:
                yield json.loads(zlib.decompress(record))

    def problems(self) -> Iterator[Record]:
        rows = self._database.execute("SELECT doc_id, url, status, detail FROM outcomes ORDER BY line")
        for doc_id, url, status, detail in rows:
            if status not in FAITHFUL:
                yield {"docId": json.loads(doc_id), "url": url, "status": status, "detail": detail}

    def note_written(self, for_good: bool) -> None:
        """Once no record can be added to the output files, their text need not be kept here as well."""
        with self._database:
            self._database.execute("UPDATE state SET written = 1")
            if for_good:
                self._database.execute("UPDATE outcomes SET record = NULL")
        if for_good:
            self._database.execute("VACUUM")

    def note_output_lost(self) -> None:
        with self._database:
            self._database.execute("DELETE FROM outcomes WHERE record IS NULL")
            self._database.execute("UPDATE state SET written = 0")

    def _begin_again(self) -> None:
        with self._database:
            self._database.execute("DELETE FROM outcomes")
            self._database.execute("DELETE FROM state")
            self._database.execute("INSERT INTO state VALUES (?, 0)", [self._stamp])


@contextmanager
def open_journal(path: Path, stamp: str) -> Iterator[Journal]:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path)) as database:
            yield Journal(database, stamp)
    except sqlite3.DatabaseError as error:
        raise TsuzuriError(
            f"{path} cannot be used ({error}). If it is damaged, delete it and its output file."
        ) from None
