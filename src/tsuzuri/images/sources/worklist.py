"""The URLs of one fetch job and what became of them."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any

from tsuzuri.core import urls
from tsuzuri.core.final_documents import ImageRef


class Worklist:
    """Kept in a temporary SQLite database, which spills to disk, so that millions of URLs need little memory."""

    def __init__(self, wanted: Iterable[tuple[int, str]]) -> None:
        """`wanted` gives partitions and URLs, and may repeat them."""
        self._db = sqlite3.connect("")
        self._db.create_function("host_of", 1, urls.host_of)
        self._db.execute(
            "CREATE TABLE urls (url TEXT PRIMARY KEY, partition, outcome, sha256, path, offset, length) WITHOUT ROWID"
        )
        self._db.execute("CREATE TABLE line (url, host, shuffled)")
        self._db.execute("CREATE TABLE held (url, outcome)")
        self._db.executemany("INSERT OR IGNORE INTO urls (partition, url) VALUES (?, ?)", wanted)

    def close(self) -> None:
        self._db.close()

    def is_open(self, url: str) -> bool:
        """Whether the URL is wanted and has no outcome yet."""
        return bool(self._db.execute("SELECT 1 FROM urls WHERE url = ? AND outcome IS NULL", (url,)).fetchone())

    def settle(self, url: str, outcome: str, image: ImageRef | None = None) -> None:
        """A later outcome replaces an earlier one. A URL that is not wanted is ignored."""
        place = (image["sha256"], image["path"], image["offset"], image["length"]) if image else (None,) * 4
        self._db.execute(
            "UPDATE urls SET outcome = ?, sha256 = ?, path = ?, offset = ?, length = ? WHERE url = ?",
            (outcome, *place, url),
        )

    def settle_rest(self, outcome: str) -> None:
        self._db.execute("UPDATE urls SET outcome = ? WHERE outcome IS NULL", (outcome,))

    def partitions(self) -> list[int]:
        return [partition for (partition,) in self._db.execute("SELECT DISTINCT partition FROM urls ORDER BY 1")]

    def partition_of(self, url: str) -> int:
        return int(self._db.execute("SELECT partition FROM urls WHERE url = ?", (url,)).fetchone()[0])

    def count(self, outcome: str | None) -> int:
        """None counts the open URLs."""
        return int(self._db.execute("SELECT count(*) FROM urls WHERE outcome IS ?", (outcome,)).fetchone()[0])

    def successes(self, hosts: int) -> list[str]:
        """One URL that has an image for each of up to that many hosts, the hosts with most images first."""
        query = "SELECT min(url) FROM urls WHERE sha256 NOT NULL GROUP BY host_of(url) ORDER BY count(*) DESC LIMIT ?"
        return [url for (url,) in self._db.execute(query, (hosts,))]

    def open_by_host(self, seed: int) -> Iterator[Iterator[str]]:
        """The open URLs of each host, the largest host first, since it takes longest.

        Within a host they are shuffled, so that many failures in a row speak of the host and not of one folder.
        """
        self._line_up("host, shuffled", seed)
        spans = "SELECT min(rowid), max(rowid) FROM line GROUP BY host ORDER BY count(*) DESC, host"
        return (self._span(first, last) for first, last in self._db.execute(spans))

    def open_shuffled(self, seed: int) -> Iterator[str]:
        self._line_up("shuffled", seed)
        return (url for (url,) in self._db.execute("SELECT url FROM line ORDER BY rowid"))

    def _line_up(self, order: str, seed: int) -> None:
        self._db.create_function("shuffle", 1, lambda url: hashlib.sha256(f"{seed} {url}".encode()).digest()[:6])
        self._db.execute("DELETE FROM line")
        self._db.execute(
            "INSERT INTO line SELECT url, host_of(url) AS host, shuffle(url) AS shuffled "
            f"FROM urls WHERE outcome IS NULL ORDER BY {order}"
        )

    def _span(self, first: int, last: int) -> Iterator[str]:
        for number in range(first, last + 1):
            yield self._db.execute("SELECT url FROM line WHERE rowid = ?", (number,)).fetchone()[0]

    def hold(self, url: str, outcome: str) -> None:
        """Settle a URL, and remember it for `held`."""
        self.settle(url, outcome)
        self._db.execute("INSERT INTO held VALUES (?, ?)", (url, outcome))

    def held(self) -> Iterator[tuple[str, str]]:
        return self._db.execute("SELECT url, outcome FROM held")

    def rows(self) -> Iterator[dict[str, Any]]:
        """By checksum and then URL, with the failures last."""
        columns = ("url", "outcome", "sha256", "path", "offset", "length")
        for row in self._db.execute(f"SELECT {', '.join(columns)} FROM urls ORDER BY sha256 IS NULL, sha256, url"):
            yield dict(zip(columns, row, strict=True))
