from collections import Counter

import pytest

from tsuzuri.core.ledger import Ledger
from tsuzuri.report.costs import crawl_scale, projection_table
from tsuzuri.report.slow_hosts import slow_hosts_table
from tsuzuri.report.totals import Cost, Totals
from tsuzuri.report.unread import unread_notices, unread_tables


def pilot(files, size):
    totals = Totals(files=[{"bytes": size}] * files, stored_bytes=Counter(work=2 * 10**9))
    totals.stages["harvest"] = Cost(cpu=360.0)
    totals.ledger.tally("kept", "text_documents", 1234)
    return totals


def test_a_pilot_is_scaled_to_its_crawl():
    totals = pilot(10, 10**9)
    assert projection_table(totals, crawl_scale(totals, {"CC-MAIN-2024-10": 80_000}, ["CC-MAIN-2024-10"])).rows == [
        ("CPU hours", 0.1, 800),
        ("WARC download (GB)", 10, 80_000),
        ("Working files (GB)", 2, 16_000),
        ("Text documents", 1234, 9_900_000),
    ]


@pytest.mark.parametrize(("size", "factor"), [(10**9, 90_000), (10**8, 900_000), (10**8 - 1, None)])
def test_other_warc_files_are_scaled_by_size_if_there_is_enough(size, factor):
    scale = crawl_scale(pilot(1, size), {}, ["warcs"])
    assert (scale and scale.factor) == factor


def test_a_pilots_hosts_say_how_long_a_crawl_takes_and_what_is_left_over():
    ledger = Ledger()
    for host, urls in (("small.example", 20), ("blogs.example", 600)):
        ledger.tally("fetch_host_urls", host, urls)
        ledger.tally("fetch_host_seconds", host, urls // 10)
    assert slow_hosts_table(ledger, 360_000, 10, 9000).rows == [
        ("blogs.example", 600, 1, 0, 5_400_000, 10, 5_040_000),
        ("small.example", 20, 0, 0, 180_000, 5, 0),
    ]


def test_what_was_not_read_is_estimated_or_named():
    sound = {"name": "a.warc.gz", "bytes": 5, "damage": []}
    totals = Totals(files=[sound, {"name": "b.warc.gz", "bytes": 0, "damage": ["404"], "missing": True}])
    totals.ledger.step("documents", "language_hints").rejected = 31_000
    totals.ledger.tallies["language_hints"] = Counter(sampled=1000, missed=2)
    skipped, salvaged = unread_notices(totals)
    assert "estimated at 62 (95% interval: 17 to 225)" in skipped
    assert "1 of 2 (1 missing, 0 damaged)" in salvaged
    assert unread_tables(totals)[1].rows == [("b.warc.gz", "missing", 0, "404")]
