"""Which records of a release a takedown list reaches."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tsuzuri.exports.writing import Record
from tsuzuri.judging.blocklist import Blocklist
from tsuzuri.storage.atomic import atomic_path

_ID_KEYS = {"id", "docId", "doc_id", "sample_id"}
_URL_KEYS = {"url", "page_url", "raw_url", "image_urls"}
_URLS_OR_FILES = "images"
_JSON_KEYS = {"general_metadata"}


class Matcher:
    """A record goes if it names a listed page or picture, or if it is the copy that was kept of a listed page."""

    def __init__(self, listed: Blocklist, verdicts: Iterable[Path]) -> None:
        self._listed = listed
        self.entries: set[str] = set()
        """Those of the list that have matched."""
        self._ids = {
            each
            for path in verdicts
            for batch in pq.ParquetFile(path).iter_batches(columns=["doc_id", "url", "duplicate_of"])
            for row in batch.to_pylist()
            if self._is_listed(row["url"] or "")
            for each in (row["doc_id"], row["duplicate_of"])
            if each
        }

    def keeps(self, record: Record) -> bool:
        named = list(_names_in(record))
        # A corpus's URLs may lack their scheme.
        urls = [
            value for key, value in named if value and (key in _URL_KEYS or (key == _URLS_OR_FILES and "://" in value))
        ]
        is_copy = any(key in _ID_KEYS and value in self._ids for key, value in named)
        listed = list(filter(self._is_listed, urls))  # All are tried, so that each entry is known to have matched.
        return not is_copy and not listed

    def mark_verdicts(self, path: Path) -> bool:
        """Say there that the listed pages and their copies are in no export. Returns whether it names any."""
        table = pq.ParquetFile(path).read()
        if self._ids.isdisjoint(table["doc_id"].to_pylist()):
            return False
        rows = table.to_pylist()
        for row in rows:
            if row["doc_id"] in self._ids and "takedown" not in row["rejected_by"]:
                row |= {"rejected_by": [*row["rejected_by"], "takedown"], "in_interleaved": False, "in_text": False}
        with atomic_path(path) as partial:
            pq.write_table(pa.Table.from_pylist(rows, table.schema), partial, compression="zstd")
        return True

    def _is_listed(self, url: str) -> bool:
        matches = list(self._listed.matches(url))
        self.entries.update(matches)
        return bool(matches)


def _names_in(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    """Each text at any depth, with its key. So one walk serves every format."""
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _names_in(each, name)
    elif isinstance(value, list):
        for each in value:
            yield from _names_in(each, key)
    elif isinstance(value, str):
        yield from _names_in(json.loads(value)) if key in _JSON_KEYS else [(key, value)]
