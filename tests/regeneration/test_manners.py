"""What `regenerate` asks of an archive. The records need not be real for that."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tests.servers import Server, reply
from tsuzuri.config.network import Network
from tsuzuri.regeneration.spans import Located, spans


def records(names):
    place = {"warc_offset": 0, "warc_length": 1, "replay": {}}
    return [{"docId": name, "url": "", "image_info": [], "warc_filename": name} | place for name in names]


def test_all_threads_together_keep_the_pace_of_common_crawls_own_client(regenerate):
    assert Network().archive_requests_per_second == 1.8
    regenerate.configure("", archive_requests_per_second=20)
    regenerate.give(records(map(str, range(9))))
    with Server() as archive:
        regenerate("--archive", archive.url(), "--allow-network")
    assert len(archive.log) == 9
    assert archive.log[-1].time - archive.log[0].time >= 6 / 20


def test_a_403_of_common_crawl_ends_all_requests(regenerate, capsys):
    regenerate.give(records(f"crawl-data/CC-MAIN-2024-10/{number}" for number in range(100)))
    with Server(default=reply(403)) as archive:
        regenerate.configure(f"input: {{base_url: '{archive.url()}'}}", archive_requests_per_second=5)
        assert regenerate("--allow-network") == 1
    assert "blocked this client" in capsys.readouterr().err and len(archive.log) <= 2


def test_no_secret_of_the_archives_url_is_shown_or_stored(regenerate, capsys):
    regenerate.give(records(["a.warc.gz"]))
    with Server() as archive:
        with_secrets = archive.url("/?token=hush").replace("//", "//me:hush@")
        for location in (with_secrets, with_secrets.replace("http", "ftp")):
            assert regenerate("--archive", location, "--allow-network") == 1
    assert archive.paths() == ["/a.warc.gz?token=hush"]
    assert "hush" not in "".join(capsys.readouterr())
    assert not any(b"hush" in path.read_bytes() for path in regenerate.output.rglob("*") if path.is_file())


@given(st.lists(st.tuples(st.integers(0, 1000), st.integers(1, 50)), max_size=40))
def test_each_record_is_in_one_span_and_none_overlaps_its_neighbour(places):
    located = [Located(offset, length, number) for number, (offset, length) in enumerate(places)]
    found = spans(located)
    assert sorted(record for span in found for record in span) == sorted(located)
    assert all(before.end <= after.offset for span in found for before, after in pairwise(span))


def test_records_that_lie_far_apart_are_not_worth_a_stream():
    assert [len(spans([Located(number * gap, 100, None) for number in range(20)])) for gap in (2 << 20, 50 << 20)] == [
        1,
        20,
    ]
