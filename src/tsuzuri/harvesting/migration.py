"""Moving the pages that Tsuzuri 0.1.0 downloaded into the store.

Local files are read again instead, which also finds the headers that it did not keep.
"""

import itertools
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tsuzuri.core.captures import HarvestedFile, Page
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.ledger import Ledger
from tsuzuri.storage.checksums import sha256_of_file
from tsuzuri.storage.first_harvests import first_tables
from tsuzuri.storage.ledgers import JobRecord, read_record
from tsuzuri.storage.page_store import Footer, storing, table_of
from tsuzuri.storage.schemas.pages import PAGES_1, headers_of_old_page
from tsuzuri.warc.reader import start_steps
from tsuzuri.warc.truncation import was_cut


def adopt_first_harvests(shard: str, remote: list[tuple[str, str]]) -> None:
    """`remote` holds the name and the location of the shard's files. A table goes once the store has all of it."""
    for table in list(first_tables(shard)):
        if not (record := _intact_record(table)):
            continue
        files: list[HarvestedFile] = record.facts.get("files", [record.facts])
        # A page has only its file's name, and URLs that differ in their query alone share one.
        uses = Counter(name for name, _ in remote) | Counter(file["name"] for file in files)
        locations = {name: location for name, location in remote if uses[name] == 1}
        for file, ledger in zip(files, _ledgers_by_file(table, record.ledger, files), strict=True):
            location = locations.get(file["name"])
            if location and file["remote"] and not table_of(location).exists():
                footer = Footer(record.facts["page_bytes"], "", ledger, file["bytes"], file["xxh128"], file["damage"])
                with storing(location, footer) as store:
                    for page in _pages_of(table, file["name"]):
                        store(page)
        if all(file["name"] in locations for file in files if file["remote"]):
            table.unlink()
            table.with_suffix(".json").unlink()
            with suppress(OSError):  # Not while they hold others.
                table.parent.rmdir()


def _intact_record(table: Path) -> JobRecord | None:
    with suppress(TsuzuriError, KeyError):
        record = read_record(table.with_suffix(".json"))
        if record.outputs[str(table)]["sha256"] == sha256_of_file(table):
            return record
    return None


def _pages_of(table: Path, name: str) -> Iterator[Page]:
    for page in PAGES_1.read(table, where=("warc_filename", name)):
        headers = headers_of_old_page(page.pop("x_robots_tag"), tdm_reserved=False)
        yield page | {"headers": headers, "text": None, "truncated": was_cut(page["html"] or "", page["encoding"])}


def _ledgers_by_file(table: Path, total: Ledger, files: list[HarvestedFile]) -> list[Ledger]:
    """They add up to the shard's. What left no row was counted only for the whole shard, and is shared out by size."""
    ledgers = {file["name"]: Ledger() for file in files}
    for page in PAGES_1.read(table, ["warc_filename", "encoding", "error"]):
        ledger = ledgers[page["warc_filename"]]
        if page["error"]:
            ledger.step("documents", "kana").error_reasons[page["error"]] += 1
        else:
            ledger.step("documents", "kana").kept += 1
            ledger.tally("encodings", page["encoding"])
    sizes, faults = [file["bytes"] for file in files], [len(file["damage"]) for file in files]
    all_records, _, all_html, all_kana = start_steps(total)
    found = [ledgers[file["name"]] for file in files]
    for number, ledger in enumerate(found):
        records, hinted, html, kana = start_steps(ledger)
        kana.rejected = _shares(all_kana.rejected, sizes)[number]
        html.kept, html.rejected = kana.entered, _shares(all_html.rejected, sizes)[number]
        html.error_reasons = +Counter({why: _shares(n, sizes)[number] for why, n in all_html.error_reasons.items()})
        records.kept = hinted.kept = html.entered
        records.rejected = _shares(all_records.rejected, sizes)[number]
        records.error_reasons = +Counter(damaged_archive=_shares(all_records.errors, faults)[number])
    return found


def _shares(count: int, weights: list[int]) -> list[int]:
    """
    >>> _shares(10, [1, 0, 2])
    [3, 0, 7]
    """
    reached = (count * weight // max(1, sum(weights)) for weight in itertools.accumulate(weights, initial=0))
    return [after - before for before, after in itertools.pairwise(reached)]
