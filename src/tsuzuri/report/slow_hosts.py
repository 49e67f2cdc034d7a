"""The image hosts that take longest at the allowed rate, in this run and in a whole crawl."""

from tsuzuri.core.ledger import Ledger
from tsuzuri.report.table import Cell, Table, fixed
from tsuzuri.report.totals import tally

SLOWEST_HOSTS = 10


def slow_hosts_table(ledger: Ledger, budget: int, requests_per_second: float, factor: float | None) -> Table:
    """`factor` scales the run to a crawl, if it is a pilot of one."""
    urls, seconds, left = (tally(ledger, f"fetch_host_{name}") for name in ("urls", "seconds", "left_over"))
    rows: list[tuple[Cell, ...]] = []
    for host in sorted(urls, key=lambda host: (-urls[host], host))[:SLOWEST_HOSTS]:
        row: tuple[Cell, ...] = (host, urls[host], fixed(seconds[host] / 60), left[host])
        if factor:
            wanted = round(float(f"{urls[host] * factor:.2g}"))
            fetched = min(wanted, budget)
            row += (wanted, fixed(fetched / requests_per_second / 3600), wanted - fetched)
        rows.append(row)
    projected = ["Crawl: URLs", "Crawl: hours", "Crawl: left over"] if factor else []
    return Table("slow_hosts", ["Host", "URLs", "Minutes", "Left over", *projected], rows)
