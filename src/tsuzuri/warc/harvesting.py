"""Getting one WARC file's pages into the store, unless what is stored will do."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsuzuri.core import hint_counts
from tsuzuri.core.captures import UNCHECKED, HarvestedFile
from tsuzuri.core.job import Job
from tsuzuri.core.ledger import Ledger
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.page_store import Footer, stored_footer, storing, table_of
from tsuzuri.storage.schemas.pages import PAGES
from tsuzuri.warc.kana import encoded_again
from tsuzuri.warc.members import Readable
from tsuzuri.warc.reader import WarcReader, start_steps

LISTED_FAULTS = 10
Opener = Callable[[], AbstractContextManager[tuple[Readable, int | None]]]
"""Gives a file, and its size if that is known."""


@dataclass
class Harvester:
    """A local file is read again whenever that could give other pages. A remote one only if pages are lacking."""

    job: Job[Any]
    page_bytes: int
    language_hints: bool
    salvage: bool

    def harvest(
        self, name: str, location: str, local_stamp: str | None, open_file: Opener, distrusted: bool
    ) -> HarvestedFile:
        """Adds the file's counts to the job's ledger. `distrusted` says that other files showed the guesses wrong."""
        stored, hints = stored_footer(location), self.language_hints and not distrusted
        wanted = fingerprint([local_stamp, self.page_bytes, hints]) if local_stamp else ""
        if stored and (stored.fingerprint == wanted if local_stamp else self._lacks_nothing(stored)):
            footer = stored
        else:
            if stored and not local_stamp and not stored.damage:
                hints = hints and _skipped(stored) > 0  # Pages that are stored stay stored.
            footer = Footer(self.page_bytes, wanted, has_headers=True)
            self._read(name, location, open_file, footer, hints)
        table = table_of(location)
        too_large = self._turn_away(table, footer.ledger) if self.page_bytes < footer.page_bytes else []
        self.job.ledger.add(footer.ledger)
        guesses = footer.ledger.tallies.get(hint_counts.TALLY, Counter())
        if distrusted and self.language_hints and not guesses:
            self.job.ledger.tally(hint_counts.TALLY, hint_counts.DISTRUSTED)
        if not footer.has_headers:
            self.job.ledger.tally(UNCHECKED, "pages", footer.ledger.step("documents", "kana").kept)
        return {
            "name": name,
            "remote": not local_stamp,
            "bytes": footer.bytes,
            "xxh128": footer.xxh128,
            "damage": footer.damage,
            "missing": False,
            "table": str(table),
            "too_large": too_large,
            "sampled": guesses[hint_counts.SAMPLED],
            "missed": guesses[hint_counts.MISSED],
        }

    def _lacks_nothing(self, stored: Footer) -> bool:
        turned_away = stored.ledger.step("documents", "kana").error_reasons["too_large"]
        return (
            (self.language_hints or not _skipped(stored))
            and (self.page_bytes <= stored.page_bytes or not turned_away)
            and (self.salvage or not stored.damage)  # The server may have a sound copy by now.
        )

    def _read(self, name: str, location: str, open_file: Opener, footer: Footer, hints: bool) -> None:
        with self.job.phase("read"), storing(location, footer) as store, open_file() as (stream, size):
            reader = WarcReader(stream, name, footer.ledger, max_page_bytes=self.page_bytes, language_hints=hints)
            for page in reader.pages():
                store(page)
                self.job.heartbeat.update("bytes", reader.inflater.offset, size)
            footer.bytes, footer.xxh128 = reader.inflater.offset, reader.inflater.checksum.hexdigest()
            footer.damage = reader.damage[:LISTED_FAULTS]

    def _turn_away(self, table: Path, ledger: Ledger) -> list[int]:
        """The rows that are over the limit, counted as if they had been when the file was read."""
        rows, kana = [], ledger.step("documents", "kana")
        for row, page in enumerate(PAGES.read(table, ["html", "text", "encoding"])):
            content = page["html"] or page["text"]
            if content and len(encoded_again(content, page["encoding"])) > self.page_bytes:
                rows.append(row)
                kana.kept -= 1
                kana.error_reasons["too_large"] += 1
                ledger.tally("encodings", page["encoding"], -1)
        return rows


def missing_file(name: str, remote: bool, why: str, ledger: Ledger) -> HarvestedFile:
    start_steps(ledger)[0].error_reasons["missing_archive"] += 1
    return {
        "name": name,
        "remote": remote,
        "bytes": 0,
        "xxh128": "",
        "damage": [why],
        "missing": True,
        "table": None,
        "too_large": [],
        "sampled": 0,
        "missed": 0,
    }


def _skipped(footer: Footer) -> int:
    return footer.ledger.step("documents", hint_counts.STEP).rejected
