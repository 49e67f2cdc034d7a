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
from tsuzuri.core.job import Job
from tsuzuri.net.download import download, open_url, read_range
from tsuzuri.stages import download_model

DATA = random.Random(0).randbytes(300_000)
NETWORK = Network(allow=True, contact="me@example.org", backoff_seconds=0.002, archive_attempts=4).model_dump()


def read_all(url, **network):
    with open_url(url, NETWORK | network) as reader:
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
        [hang_up, reply(503), reply(403), static(DATA, drop_after=10), reply(429), reply(500), DATA],
        [endless(b"", pause=5), DATA],
    ],
)
def test_every_byte_arrives_once(serve, routes):
    assert read_all(serve({"/a": in_turn(*routes)}).url("/a"), timeout_seconds=0.5) == DATA


def test_an_empty_file(serve):
    assert read_all(serve({"/a": b""}).url("/a")) == b""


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


def test_a_model_is_kept_only_with_the_right_checksum(serve):
    settings = {"url": serve({"/a": DATA}).url("/a"), "sha256": "0" * 64}
    job = Job(settings, outputs={"model": Path("models/a.bin")}, runtime={"network": NETWORK})
    with pytest.raises(TsuzuriError, match="SHA-256"):
        download_model.run(job)
    assert list(Path("models").iterdir()) == []
    settings["sha256"] = hashlib.sha256(DATA).hexdigest()
    download_model.run(job)
    assert Path("models/a.bin").read_bytes() == DATA


def test_nothing_connects_until_the_network_is_allowed(serve):
    server, closed = serve({"/a": DATA}), Network().model_dump()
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
