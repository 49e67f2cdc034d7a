"""Getting each of a job's files into the store, unless what is stored will do."""

from __future__ import annotations

from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.core import hint_counts
from tsuzuri.core.captures import UNCHECKED, HarvestedFile
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job
from tsuzuri.core.ledger import Ledger
from tsuzuri.harvesting.migration import adopt_first_harvests
from tsuzuri.harvesting.opening import open_source
from tsuzuri.harvesting.settings import LIBRARIES, REVISION, HarvestSettings
from tsuzuri.net.failures import MissingError, UnavailableError
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.page_store import Footer, stored_footer, storing, table_of
from tsuzuri.storage.schemas.pages import PAGES
from tsuzuri.warc.kana import encoded_again
from tsuzuri.warc.reader import WarcReader, start_steps

if TYPE_CHECKING:
    from tsuzuri.planning.sources import Source

LISTED_FAULTS = 10
UNAVAILABLE_IN_A_ROW = 3
"""Then the server is down, and each further file would only be waited for as long."""


class Harvester:
    """A local file is read again whenever that could give other pages. A remote one only if pages are lacking."""

    def __init__(self, job: Job[HarvestSettings]) -> None:
        self._job, self._settings = job, job.settings
        self._page_bytes = job.settings["page_bytes"]
        self._code = [REVISION, *map(version, LIBRARIES)]

    def harvest_all(self, guesses_are_wrong: bool = False) -> list[HarvestedFile]:
        """Adds their counts to the job's ledger. `guesses_are_wrong` is the verdict of the crawl's first files."""
        job, sources = self._job, self._settings["sources"]
        with job.phase("migrate"):
            remote = [(source["name"], source["location"]) for source in sources if source["kind"] != "file"]
            adopt_first_harvests(job.wildcards["shard"], remote)
        files: list[HarvestedFile] = []
        unavailable = 0
        for number, source in enumerate(job.progress(sources, "WARC files", len(sources))):
            try:
                files.append(self._harvest(source, guesses_are_wrong and number >= self._settings["first_files"]))
                unavailable = 0
            except (MissingError, UnavailableError) as error:
                files.append(self._missing(source, str(error)))
                unavailable += isinstance(error, UnavailableError)
                if unavailable == UNAVAILABLE_IN_A_ROW:
                    raise TsuzuriError("\n  ".join(file["damage"][0] for file in files if file["missing"])) from None
        return files

    def _harvest(self, source: Source, distrusted: bool) -> HarvestedFile:
        footer, table = self._stored_or_read(source, distrusted), table_of(source["location"])
        too_large = self._turn_away(table, footer.ledger) if self._page_bytes < footer.page_bytes else []
        ledger = self._job.ledger
        ledger.add(footer.ledger)
        if distrusted and hint_counts.TALLY not in footer.ledger.tallies:
            ledger.tally(hint_counts.TALLY, hint_counts.DISTRUSTED)
        if not footer.has_headers:
            ledger.tally(UNCHECKED, "pages", footer.ledger.step("documents", "kana").kept)
        return {
            "name": source["name"],
            "remote": source["kind"] != "file",
            "bytes": footer.bytes,
            "xxh128": footer.xxh128,
            "damage": footer.damage,
            "missing": False,
            "table": str(table),
            "too_large": too_large,
        }

    def _missing(self, source: Source, why: str) -> HarvestedFile:
        start_steps(self._job.ledger)[0].error_reasons["missing_archive"] += 1
        return {
            "name": source["name"],
            "remote": source["kind"] != "file",
            "bytes": 0,
            "xxh128": "",
            "damage": [why],
            "missing": True,
            "table": None,
            "too_large": [],
        }

    def _stored_or_read(self, source: Source, distrusted: bool) -> Footer:
        stored, hints = stored_footer(source["location"]), self._settings["language_hints"] and not distrusted
        if source["kind"] == "file":
            shaped_by = fingerprint([source, self._code, self._page_bytes, hints])
            return stored if stored and stored.fingerprint == shaped_by else self._read(source, hints, shaped_by)
        if stored and self._lacks_nothing(stored):
            return stored
        was_read_in_full = stored is not None and not stored.damage and not _skipped(stored)
        return self._read(source, hints and not was_read_in_full)  # Pages that are stored stay stored.

    def _lacks_nothing(self, stored: Footer) -> bool:
        turned_away = stored.ledger.step("documents", "kana").error_reasons["too_large"]
        return (
            (self._settings["language_hints"] or not _skipped(stored))
            and (self._page_bytes <= stored.page_bytes or not turned_away)
            and (self._settings["salvage"] or not stored.damage)  # The server may have a sound copy by now.
        )

    def _read(self, source: Source, hints: bool, shaped_by: str = "") -> Footer:
        job, footer = self._job, Footer(self._page_bytes, shaped_by, has_headers=True)
        with (
            job.phase("read"),
            storing(source["location"], footer) as store,
            open_source(source, self._settings["base_url"], job.runtime["network"]) as (stream, size),
        ):
            reader = WarcReader(
                stream, source["name"], footer.ledger, max_page_bytes=self._page_bytes, language_hints=hints
            )
            for page in reader.pages():
                store(page)
                job.heartbeat.update("bytes", reader.inflater.offset, size)
            footer.bytes, footer.xxh128 = reader.inflater.offset, reader.inflater.checksum.hexdigest()
            footer.damage = reader.damage[:LISTED_FAULTS]
        return footer

    def _turn_away(self, table: Path, ledger: Ledger) -> list[int]:
        """The rows that are over the limit, counted as if they had been when the file was read."""
        rows, kana = [], ledger.step("documents", "kana")
        for row, page in enumerate(PAGES.read(table, ["html", "text", "encoding"])):
            content = page["html"] or page["text"]
            if content and len(encoded_again(content, page["encoding"])) > self._page_bytes:
                rows.append(row)
                kana.kept -= 1
                kana.error_reasons["too_large"] += 1
                ledger.tally("encodings", page["encoding"], -1)
        return rows


def _skipped(footer: Footer) -> int:
    return footer.ledger.step("documents", hint_counts.STEP).rejected
