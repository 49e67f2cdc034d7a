import base64
import gzip
import hashlib
import random
from contextlib import suppress
from pathlib import Path

import pytest

from tests.servers import common_crawl_mirror, endless, hang_up, in_turn, redirect, reply, static
from tsuzuri.config.network import Network
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.net import resuming
from tsuzuri.net.download import download, open_archive, open_url
from tsuzuri.net.failures import BLOCK_NOTICE, BlockedError, MissingError, UnavailableError
from tsuzuri.net.model_cache import cache_folder, get_model

DATA = random.Random(0).randbytes(300_000)
NETWORK = Network(allow=True, contact="me@example.org", backoff_seconds=0.002, archive_attempts=4)


def read_all(url, **network):
    with open_url(url, NETWORK.model_copy(update=network)) as reader:
        return reader.read()


def read_range(url, offset, length, network):
    with open_url(url, network, offset, offset + length) as reader:
        return reader.read()


def chunked(data, complete=True):
    def route(handler):
        handler.start(200, {"Transfer-Encoding": "chunked", "Connection": "close"})
        handler.wfile.write(b"%x\r\n%s\r\n" % (len(data), data) + b"0\r\n\r\n" * complete)

    return route


def test_a_private_mirror_is_streamed_under_our_name():
    with common_crawl_mirror("CC-MAIN-2024-10", {"a.warc.gz": DATA}) as mirror:
        (path,) = gzip.decompress(read_all(mirror.url("/crawl-data/CC-MAIN-2024-10/warc.paths.gz"))).split()
        with open_url(mirror.url(f"/{path.decode()}"), NETWORK) as reader:
            assert (reader.read(10), reader.tell()) == (DATA[:10], 10)
            assert (reader.read(), reader.tell(), reader.read(1)) == (DATA[10:], len(DATA), b"")
    assert len(mirror.log) == 2
    assert mirror.log[1].headers["User-Agent"].startswith("Tsuzuri/")
    assert "me@example.org" in mirror.log[1].headers["User-Agent"]


def test_a_dropped_connection_resumes_as_often_as_it_makes_progress(serve):
    server = serve({"/a": static(DATA, drop_after=50_000)})
    assert read_all(server.url("/a")) == DATA
    assert [request.headers["Range"] for request in server.log[1:]] == [f"bytes={n}0000-" for n in range(5, 30, 5)]
    assert all(request.headers["If-Range"] for request in server.log[1:])


@pytest.mark.parametrize(
    "routes",
    [
        [static(DATA, drop_after=70_000), static(DATA, ranges=False)],
        [static(DATA, drop_after=70_000, length=False)],
        [static(DATA, length=False)],
        [static(DATA, drop_after=70_000, ranges=False, length=False), static(DATA, ranges=False, length=False)],
        [chunked(DATA[:70_000], complete=False), DATA],
        [chunked(DATA)],
        [hang_up, reply(503), reply(502), static(DATA, drop_after=10), reply(429), reply(500), DATA],
        [endless(b"", pause=5), DATA],
    ],
)
def test_every_byte_arrives_once(serve, routes):
    assert read_all(serve({"/a": in_turn(*routes)}).url("/a"), timeout_seconds=0.5) == DATA


def test_an_empty_file(serve):
    assert read_all(serve({"/a": b""}).url("/a")) == b""


@pytest.mark.slow
def test_waits_double_and_retry_after_is_honoured(serve):
    server = serve({"/a": in_turn(reply(503), reply(503), reply(429, headers={"Retry-After": 1}), DATA)})
    assert read_all(server.url("/a"), backoff_seconds=0.05) == DATA
    times = [request.time for request in server.log]
    assert times[1] - times[0] >= 0.05 and times[2] - times[1] >= 0.1 and times[3] - times[2] >= 1


@pytest.mark.parametrize(
    ("routes", "message", "requests"),
    [
        ([reply(404)], "HTTP 404", 1),
        ([reply(503)], "HTTP 503.* 4 times", 4),
        ([reply(503, headers={"Retry-After": 86400})], "wait 86,400 s", 1),
        ([static(DATA, drop_after=1000, ranges=False)], "ended at byte 1,000", 4),
        ([static(DATA, drop_after=1000), DATA[::-1]], "changed on the server", 2),
        ([static(DATA, drop_after=1000), reply(206, b"x", {"Content-Range": "bytes 2000-2000/300000"})], "range", 2),
    ],
)
def test_a_failure_is_named_even_if_the_consumer_swallows_it(serve, routes, message, requests):
    server = serve({"/a": in_turn(*routes)})
    with (
        pytest.raises(TsuzuriError, match=f"{server.url('/a')}.*{message}"),
        open_url(server.url("/a"), NETWORK) as reader,
        suppress(TsuzuriError),
    ):
        reader.read()
    assert len(server.log) == requests


def test_a_busy_server_is_waited_for_far_longer_than_a_broken_one(serve, monkeypatch):
    waits = []
    monkeypatch.setattr(resuming.time, "sleep", waits.append)
    server = serve({"/busy": in_turn(*[reply(503)] * 400, DATA), "/broken": reply(500)})
    with open_url(server.url("/busy"), Network(allow=True)) as reader:
        assert reader.read() == DATA
    assert sum(waits) > 6 * 3600 and min(waits) >= 1
    with (
        pytest.raises(UnavailableError, match="10 times"),
        open_url(server.url("/broken"), Network(allow=True)) as reader,
    ):
        reader.read()


def read_archive(url):
    with open_archive(url, NETWORK) as reader:
        return reader.read()


def test_a_403_of_common_crawl_stops_the_requests_of_all_jobs(serve):
    server = serve({"/crawl-data/a": reply(403), "/crawl-data/b": DATA})
    for path in server.routes:
        with pytest.raises(BlockedError, match="blocked this client"):
            read_archive(server.url(path))
    assert server.paths() == ["/crawl-data/a"]
    BLOCK_NOTICE.unlink()
    assert read_archive(server.url("/crawl-data/b")) == DATA


@pytest.mark.parametrize(("path", "status"), [("/crawl-data/a", 404), ("/bucket/a", 403)])
def test_a_missing_file_stops_no_other(serve, path, status):
    server = serve({path: reply(status)}, default=DATA)
    with pytest.raises(MissingError, match=f"HTTP {status}"):
        read_archive(server.url(path))
    assert read_archive(server.url("/crawl-data/b")) == DATA and len(server.log) == 2


def test_the_certificate_error_names_its_remedy(serve, certificate, monkeypatch):
    url = serve({"/a": DATA}, tls=certificate[1]).url("/a")
    with pytest.raises(UnavailableError, match="SSL_CERT_FILE"):
        read_all(url)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
    assert read_all(url) == DATA


def test_a_bad_proxy_variable_does_not_show_its_password(serve, monkeypatch):
    monkeypatch.setenv("http_proxy", "http:/me:hush@127.0.0.1")
    with pytest.raises(UnavailableError, match="proxy") as failure:
        read_all(serve().url("/a"))
    assert "hush" not in str(failure.value)


def test_a_server_that_never_answered_gets_few_attempts(refusing_url):
    with pytest.raises(TsuzuriError, match=r"refused.* 3 times"):
        read_all(refusing_url())


@pytest.mark.parametrize("route", [DATA, static(DATA, ranges=False), static(DATA, drop_after=300)], ids=range(3))
def test_ranges(serve, route):
    url = serve({"/a": route}).url("/a")
    assert read_range(url, 0, 10, NETWORK) == DATA[:10]
    assert read_range(url, 299_000, 1000, NETWORK) == DATA[299_000:]
    for offset in (299_990, 400_000):
        with pytest.raises(TsuzuriError, match=r"ends before|ended at"):
            read_range(url, offset, 11, NETWORK)


SHA256 = hashlib.sha256(DATA).hexdigest()


def test_a_model_is_kept_only_with_the_right_checksum(serve):
    with pytest.raises(TsuzuriError, match="SHA-256"):
        get_model(serve({"/a": DATA}).url("/a"), "0" * 64, Path("models/a.bin"), NETWORK)
    assert not Path("models").exists()
    assert not any(path.stat().st_size for path in cache_folder().iterdir())


def test_a_model_resumes_across_attempts_and_is_shared_by_run_folders(serve):
    server = serve({"/a": in_turn(static(DATA, drop_after=100_000), reply(404), DATA)})
    with pytest.raises(MissingError):
        get_model(server.url("/a"), SHA256, Path("one/a.bin"), NETWORK)
    get_model(server.url("/a"), SHA256, Path("one/a.bin"), NETWORK)
    get_model(server.url("/a"), SHA256, Path("other/a.bin"), Network(allow=False))
    assert [request.headers["Range"] for request in server.log] == [None, "bytes=100000-", "bytes=100000-"]
    assert Path("one/a.bin").read_bytes() == Path("other/a.bin").read_bytes() == DATA


@pytest.mark.parametrize(("suffix", "left"), [("", b"x"), (".partial", b"x"), (".partial", DATA * 2)], ids=range(3))
def test_damage_in_the_cache_is_downloaded_over(serve, suffix, left):
    cache_folder().mkdir(parents=True)
    (cache_folder() / f"{SHA256}{suffix}").write_bytes(left)
    get_model(serve({"/a": DATA}).url("/a"), SHA256, Path("a.bin"), NETWORK)
    assert Path("a.bin").read_bytes() == DATA


def test_nothing_connects_until_the_network_is_allowed(serve):
    server, closed = serve({"/a": DATA}), Network()
    with pytest.raises(TsuzuriError, match=r"network\.allow"):
        download(server.url("/a"), Path("a"), closed)
    with pytest.raises(TsuzuriError, match=r"network\.allow"):
        read_range(server.url("/a"), 0, 1, closed)
    assert server.log == []


def test_credentials_reach_their_own_server_and_nothing_else(serve, capsys):
    other = serve(default=reply(503))
    server = serve({"/a?token=hush": redirect("/b"), "/b": redirect(other.url("/c"))})
    with pytest.raises(TsuzuriError) as failure:
        read_all(server.url("/a?token=hush").replace("//", "//me:hush%21@"))
    assert "hush" not in str(failure.value) + capsys.readouterr().err
    assert {request.headers["Authorization"] for request in server.log} == {
        "Basic " + base64.b64encode(b"me:hush!").decode()
    }
    assert other.log[0].headers["Authorization"] is None


def test_a_public_host_may_not_redirect_to_a_private_one(serve, pretend_public):
    private = serve({"/b": DATA})
    public = serve({"/a": redirect(private.url("/b"))})
    pretend_public(public)
    with pytest.raises(TsuzuriError, match="private address"):
        read_all(public.url("/a"))
    assert private.log == []
    assert read_all(public.url("/a"), allow_private_addresses=True) == DATA


def test_proxy_variables_are_honoured(serve, monkeypatch):
    origin = serve({"/a": b"direct"})
    monkeypatch.setenv("http_proxy", serve({origin.url("/a"): b"proxied"}).url())
    assert read_all(origin.url("/a")) == b"proxied"
    monkeypatch.setenv("no_proxy", origin.server_address[0])
    assert read_all(origin.url("/a")) == b"direct"
