"""The URLs of one fetch job and what became of them."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypedDict

from tsuzuri.core import urls
from tsuzuri.core.final_documents import ImageRef
from tsuzuri.images.sources.placeholders import placeholders_among
from tsuzuri.net.outcomes import OVER_BUDGET, PLACEHOLDER
from tsuzuri.net.retry_queue import HostUrls

_TABLES = """
    CREATE TABLE urls (
        url TEXT PRIMARY KEY, partition, priority, host, outcome, sha256, path, offset, length, final_url
    ) WITHOUT ROWID;
    CREATE TABLE chosen (url, host, place);
    CREATE TABLE held (url, outcome);
    CREATE TABLE placeholders (host, sha256);
"""


class Fetched(TypedDict):
    url: str
    outcome: str
    sha256: str | None
    path: str | None
    offset: int | None
    length: int | None


class HostSize(NamedTuple):
    name: str
    urls: int
    left_over: int


class Worklist:
    """Kept in a temporary SQLite database, which spills to disk, so that millions of URLs need little memory."""

    def __init__(self, wanted: Iterable[tuple[int, str, int]]) -> None:
        """`wanted` gives partition, URL and priority, and may repeat a URL. A document's URLs share a priority."""
        self._db = sqlite3.connect("")
        self._db.executescript(_TABLES)
        self._db.executemany(
            "INSERT INTO urls (partition, url, priority, host) VALUES (?, ?, ?, ?) "
            "ON CONFLICT (url) DO UPDATE SET priority = min(priority, excluded.priority)",
            ((partition, url, priority, urls.host_of(url)) for partition, url, priority in wanted),
        )

    def close(self) -> None:
        self._db.close()

    def is_open(self, url: str) -> bool:
        """Whether the URL is wanted and has no outcome yet."""
        return bool(self._db.execute("SELECT 1 FROM urls WHERE url = ? AND outcome IS NULL", (url,)).fetchone())

    def settle(self, url: str, outcome: str, image: ImageRef | None = None, final_url: str | None = "") -> None:
        """A later outcome replaces an earlier one. A URL that is not wanted is ignored. See `Entry.final_url`."""
        place = (image["sha256"], image["path"], image["offset"], image["length"]) if image else (None,) * 4
        self._db.execute(
            "UPDATE urls SET outcome = ?, sha256 = ?, path = ?, offset = ?, length = ?, final_url = ? WHERE url = ?",
            (outcome, *place, final_url, url),
        )

    def settle_rest(self, outcome: str) -> None:
        self._db.execute("UPDATE urls SET outcome = ? WHERE outcome IS NULL", (outcome,))

    def drop_placeholders(self) -> None:
        """Host by host, so that the number of jobs does not matter."""
        redirects = "SELECT host, url, final_url, sha256 FROM urls WHERE final_url <> '' ORDER BY host"
        self._db.executemany(
            "INSERT INTO placeholders VALUES (?, ?)",
            [
                (host, sha256)
                for host, rows in groupby(self._db.execute(redirects), key=itemgetter(0))
                for sha256 in placeholders_among(row[1:] for row in rows)
            ],
        )
        query = """
            UPDATE urls SET outcome = ?, sha256 = NULL, path = NULL, offset = NULL, length = NULL
            WHERE (host, sha256) IN placeholders
        """
        self._db.execute(query, (PLACEHOLDER,))

    def count_from_earlier_releases(self) -> int:
        query = "SELECT count(*) FROM urls WHERE sha256 NOT NULL AND final_url IS NULL"
        return int(self._db.execute(query).fetchone()[0])

    def partitions(self) -> list[int]:
        return [partition for (partition,) in self._db.execute("SELECT DISTINCT partition FROM urls ORDER BY 1")]

    def partition_of(self, url: str) -> int:
        return int(self._db.execute("SELECT partition FROM urls WHERE url = ?", (url,)).fetchone()[0])

    def count(self, outcome: str) -> int:
        return int(self._db.execute("SELECT count(*) FROM urls WHERE outcome = ?", (outcome,)).fetchone()[0])

    def count_settled(self) -> int:
        return int(self._db.execute("SELECT count(outcome) FROM urls").fetchone()[0])

    def successes(self, hosts: int, prefix: str) -> list[str]:
        """One URL that has an image for each of up to that many hosts, the hosts with most images first."""
        query = """
            SELECT min(url) FROM urls WHERE sha256 NOT NULL AND url LIKE ? GROUP BY host ORDER BY count(*) DESC LIMIT ?
        """
        return [url for (url,) in self._db.execute(query, (f"{prefix}%", hosts))]

    def choose_urls(self, host_budget: int) -> int:
        """Choose the open URLs that are to be fetched, and count them.

        URLs of equal priority share a place, so a document gets all of its images from a host or none. Settled URLs
        keep their places, so a job that is resumed chooses the same.
        """
        self._db.execute("DELETE FROM chosen")
        query = """
            INSERT INTO chosen SELECT url, host, place
            FROM (SELECT url, host, outcome, count(*) OVER (PARTITION BY host ORDER BY priority) AS place FROM urls)
            WHERE outcome IS NULL AND place <= ? ORDER BY host, place, url
        """
        return self._db.execute(query, (host_budget,)).rowcount

    def chosen_by_host(self) -> Iterator[HostUrls]:
        """The largest host first, since it takes longest."""
        spans = """
            SELECT host, min(rowid), count(*), max(place) - count(*) FROM chosen
            GROUP BY host ORDER BY count(*) DESC, host
        """
        for host, first, count, done in self._db.execute(spans):
            yield HostUrls(host, count, self._chosen_from(first), done)

    def chosen_interleaved(self) -> Iterator[str]:
        """Each host's URLs are spread over the whole, in their order."""
        query = "SELECT url FROM chosen ORDER BY 1.0 * place / max(place) OVER (PARTITION BY host), url"
        return (url for (url,) in self._db.execute(query))

    def _chosen_from(self, first: int) -> Callable[[int], str]:
        query = "SELECT url FROM chosen WHERE rowid = ?"
        return lambda index: self._db.execute(query, (first + index,)).fetchone()[0]

    def largest_hosts(self, count: int) -> list[HostSize]:
        query = "SELECT host, count(*), sum(outcome IS ?) FROM urls GROUP BY host ORDER BY 2 DESC, 1 LIMIT ?"
        return list(map(HostSize._make, self._db.execute(query, (OVER_BUDGET, count))))

    def hold(self, url: str, outcome: str) -> None:
        """Settle a URL, and remember it for `take_held`."""
        self.settle(url, outcome)
        self._db.execute("INSERT INTO held VALUES (?, ?)", (url, outcome))

    def take_held(self, outcome: str) -> Iterator[str]:
        yield from (url for (url,) in self._db.execute("SELECT url FROM held WHERE outcome = ?", (outcome,)))
        self._db.execute("DELETE FROM held WHERE outcome = ?", (outcome,))

    def rows(self) -> Iterator[Fetched]:
        """By checksum and then URL, with the failures last."""
        query = "SELECT url, outcome, sha256, path, offset, length FROM urls ORDER BY sha256 IS NULL, sha256, url"
        for url, outcome, sha256, path, offset, length in self._db.execute(query):
            yield Fetched(url=url, outcome=outcome, sha256=sha256, path=path, offset=offset, length=length)
