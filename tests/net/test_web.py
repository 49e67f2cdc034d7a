"""The fetch stage with `images.source: download`."""

import fcntl
import hashlib
import json
import re
import threading
import time
import zlib
from collections import Counter
from itertools import groupby
from pathlib import Path

import pytest

from tests.net.jobs import bytes_of, fetch_job, outcomes, outcomes_of, run_fetch, start_fetch
from tests.net.pictures import JPEG, picture
from tests.servers import hang_up, in_turn, redirect, reply, silent
from tsuzuri.core import partitions, urls
from tsuzuri.core.captures import UNCHECKED
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.net import content
from tsuzuri.stages import fetch
from tsuzuri.storage import packs
from tsuzuri.storage.ledgers import JobRecord, write_record
from tsuzuri.storage.schemas.images import FETCHED


def gallery(serve, count):
    server = serve({f"/{number}.jpg": picture(number) for number in range(count)})
    return server, {server.url(path): image for path, image in server.routes.items()}


def images_in(rows):
    assert all(hashlib.sha256(bytes_of(row)).hexdigest() == row["sha256"] for row in rows.values())
    return {url: bytes_of(row) for url, row in rows.items()}


def alone_in_a_bucket(url):
    return {"bucket": partitions.of_host(urls.host_of(url)), "buckets": partitions.COUNT}


def test_original_bytes_are_stored_and_fetched_once(serve):
    (first, some), (second, more) = gallery(serve, 5), gallery(serve, 3)
    rows = run_fetch(some)
    assert images_in(rows) == some
    assert [row["sha256"] for row in rows.values()] == sorted(row["sha256"] for row in rows.values())
    assert run_fetch(some, {"allow": False}) == rows
    rows = {url: row for bucket in range(3) for url, row in run_fetch(some | more, bucket=bucket, buckets=3).items()}
    assert images_in(rows) == some | more
    assert (len(first.log), len(second.log)) == (6, 4)


def test_only_passing_failures_are_tried_again_and_only_on_request(serve):
    server = serve({"/ok": JPEG, "/busy": reply(503), "/blocked": reply(403), "/html": b"<p>"})
    wanted = [server.url(path) for path in ("/ok", "/busy", "/blocked", "/html", "/gone")]
    first = run_fetch(wanted)
    server.routes, server.default = {"/robots.txt": b""}, JPEG
    server.log.clear()
    assert (run_fetch(wanted), server.log) == (first, [])
    again = outcomes(run_fetch(wanted, retry=1))
    assert [again[url] for url in wanted] == ["ok", "ok", "ok", "not_an_image", "not_found"]
    assert sorted(server.paths()) == ["/blocked", "/busy", "/robots.txt"]


@pytest.mark.parametrize(
    ("strict", "outcome", "when_strict_again"),
    [
        ({"allow_private_addresses": False}, "private_address", "private_address"),
        ({"max_bytes": 100}, "too_large", "too_large"),
        ({"max_redirects": 0}, "too_many_redirects", "ok"),
    ],
)
def test_an_outcome_lasts_only_as_long_as_its_setting(serve, strict, outcome, when_strict_again):
    server = serve({"/a": redirect("/b"), "/b": JPEG})
    url = server.url("/a")
    assert [run_fetch([url], network)[url]["outcome"] for network in (strict, {})] == [outcome, "ok"]
    server.log.clear()
    assert [run_fetch([url], network)[url]["outcome"] for network in (strict, {})] == [when_strict_again, "ok"]
    assert server.log == []


def test_public_images_stay_when_private_addresses_are_turned_off(serve, pretend_public):
    server, wanted = gallery(serve, 1)
    pretend_public(server)
    assert run_fetch(wanted) == run_fetch(wanted, {"allow_private_addresses": False})
    assert len(server.log) == 2


@pytest.mark.parametrize(
    ("hosts", "each", "robots", "route"),
    [
        (1, 1, hang_up, hang_up),
        (40, 2, hang_up, hang_up),
        (2, 5, reply(503), reply(503)),
        (1, 3, b"", reply(503)),
        (1, 40, b"", reply(503)),
        (20, 1, reply(403), reply(403)),
        (20, 1, b"<p>Log in", b"<p>Log in"),
    ],
)
def test_an_outage_fails_the_job_and_is_not_remembered(serve, hosts, each, robots, route):
    servers = [serve({"/robots.txt": robots}, default=route) for _ in range(hosts)]
    wanted = [server.url(f"/{number}") for server in servers for number in range(each)]
    with pytest.raises(TsuzuriError, match="outage"):
        run_fetch(wanted)
    assert not Path("fetched.parquet").exists()
    for server in servers:
        server.routes, server.default = {"/robots.txt": b""}, JPEG
    assert set(outcomes(run_fetch(wanted)).values()) == {"ok"}


def test_an_outage_in_the_middle_keeps_what_came_before(serve):
    server = serve(default=in_turn(b"", *[JPEG] * 10, hang_up))
    wanted = [server.url(f"/{number}") for number in range(25)]
    with pytest.raises(TsuzuriError, match="outage"):
        run_fetch(wanted)
    server.default = JPEG
    server.log.clear()
    assert set(outcomes(run_fetch(wanted)).values()) == {"ok"}
    assert len(server.log) == 1 + 15


def test_dead_links_are_no_outage(serve, refusing_url):
    _, alive = gallery(serve, 45)
    wanted = [*alive, *(refusing_url() for _ in range(12))]
    # They all fail after the last success, as hosts that time out do. A retry then meets nothing else.
    for retry in (0, 1):
        found = outcomes(run_fetch(wanted, {"backoff_seconds": 0.05}, retry=retry))
        assert Counter(found.values()) == {"ok": 45, "connection_error": 12}


def test_a_retry_of_very_many_dead_hosts_is_no_outage(serve, refusing_url):
    _, alive = gallery(serve, 1)
    wanted = [*alive, *(refusing_url() for _ in range(100))]
    for retry in (0, 1):
        assert Counter(outcomes(run_fetch(wanted, retry=retry)).values()) == {"ok": 1, "connection_error": 100}


def test_a_bucket_with_only_a_dead_host_is_no_outage(serve, refusing_url):
    (_, alive), dead = gallery(serve, 1), refusing_url()
    assert outcomes(run_fetch([*alive, dead], **alone_in_a_bucket(dead))) == {dead: "connection_error"}


def test_a_kill_loses_and_repeats_nothing_that_was_stored(serve):
    server, wanted = gallery(serve, 30)
    images, stalled = server.routes, threading.Event()

    def serve_ten(handler):
        if len(server.log) > 11:
            stalled.set()
            server.stopped.wait()
        handler.answer(images[handler.path])

    server.routes = dict.fromkeys(images, serve_ten)
    with start_fetch("killed", wanted, {"host_connections": 1}) as process:
        assert stalled.wait(30)
        process.kill()
    stored, server.routes = server.paths()[1:11], images
    server.log.clear()
    assert images_in(run_fetch(wanted)) == wanted
    assert sorted(server.paths()[1:] + stored) == sorted(images)
    assert packs.forget_damaged() == []


def test_a_full_disk_is_named_and_loses_nothing(serve):
    server, wanted = gallery(serve, 30)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))"
    with start_fetch("full", wanted, {"host_connections": 1}, prelude=limit) as process:
        assert ".pack: File too large. What is stored already is safe" in process.stderr.read()
    assert images_in(run_fetch(wanted)) == wanted
    assert len(server.log) == 2 + 30 + 1


@pytest.mark.slow
def test_jobs_that_redirect_to_one_host_share_its_limits(serve):
    under_way, peaks = [], []

    def counted(handler):
        under_way.append(1)
        peaks.append(len(under_way))
        time.sleep(0.03)
        under_way.pop()
        handler.answer(JPEG)

    shared = serve({"/robots.txt": b""}, default=counted)
    both_started = threading.Barrier(2)
    jobs = []
    for name in ("one", "other"):
        robots = {"/robots.txt": lambda handler: (both_started.wait(30), handler.answer(b""))}
        front = serve(robots, default=redirect(shared.url(f"/{name}")))
        wanted = [front.url(f"/{number}") for number in range(15)]
        short_turns = "import tsuzuri.net.host_locks as locks; locks.TURN_SECONDS = 0.1"
        jobs.append(start_fetch(name, wanted, {"host_connections": 2, "host_requests_per_second": 40}, short_turns))
    for job in jobs:
        assert "ok 15" in job.communicate(timeout=60)[1]
    assert max(peaks) == 2
    assert shared.log[-1].time - shared.log[0].time >= 28 / 40
    assert len(list(groupby(path for path in shared.paths() if path != "/robots.txt"))) > 2, "they take turns"


def test_a_busy_host_is_locked_once_and_outside_the_event_loop(serve, monkeypatch):
    threads, lockf = [], fcntl.lockf
    monkeypatch.setattr(fcntl, "lockf", lambda *given: (threads.append(threading.current_thread()), lockf(*given)))
    assert set(outcomes_of(gallery(serve, 100)[1])) == {"ok"}
    assert 0 < len(threads) < 20
    assert threading.main_thread() not in threads


def test_https(serve, certificate):
    server = serve({"/a": JPEG}, tls=certificate[1])
    trust = f"import os; os.environ['SSL_CERT_FILE'] = {str(certificate[0])!r}"
    start_fetch("tls", [server.url("/a")], prelude=trust).communicate(timeout=60)
    assert [bytes_of(row) for row in FETCHED.read(Path("tls/fetched.parquet"))] == [JPEG]


def test_a_second_writer_is_refused(serve):
    server = serve({"/robots.txt": b""}, default=lambda handler: (asked.set(), silent(handler)))
    asked = threading.Event()
    with start_fetch("first", [server.url("/a")]) as process:
        assert asked.wait(30)
        with pytest.raises(TsuzuriError, match="Another job is writing"):
            run_fetch([server.url("/b")])
        process.kill()


@pytest.mark.slow
def test_a_proxy_that_opens_tls_is_named_even_though_plain_http_works(serve, certificate):
    _, plain = gallery(serve, 30)
    secure = [serve(tls=certificate[1]).url("/a") for _ in range(20)]
    for _ in range(2):  # So the failures were not remembered.
        with pytest.raises(TsuzuriError, match="SSL_CERT_FILE"):
            run_fetch([*plain, *secure], {"attempts": 1, "max_wait_seconds": 0, "host_requests_per_second": 200})


def flip(data, position):
    return data[:position] + bytes([data[position] ^ 1]) + data[position + 1 :]


@pytest.mark.parametrize(
    ("suffix", "damage", "reported", "lost"),
    [
        (".pack", lambda data: flip(data, 100), 1, 1),
        (".pack", lambda data: data[:-1], 1, 1),
        (".pack", lambda data: b"", 3, 3),
        (".pack", lambda data: data + b"half an image", 0, 0),
        (".index", lambda data: flip(data, 50), 1, 1),
        (".index", lambda data: data[:-10], 0, 1),
        (".index", lambda data: data[:5], 0, 3),
    ],
)
def test_damage_is_found_and_fetched_again(serve, suffix, damage, reported, lost):
    server, wanted = gallery(serve, 3)
    run_fetch(wanted)
    (path,) = packs.STORE.glob(f"*{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    found = packs.forget_damaged()
    assert len(found) == reported
    assert packs.forget_damaged() == []
    assert images_in(run_fetch(wanted)) == wanted
    assert len(server.log) - server.paths().count("/robots.txt") == 3 + lost
    assert packs.forget_damaged() == []


def test_a_shortened_pack_mends_itself(serve):
    _, wanted = gallery(serve, 3)
    run_fetch(wanted)
    (pack,) = packs.STORE.glob("*.pack")
    pack.write_bytes(pack.read_bytes()[:100])
    assert images_in(run_fetch(wanted)) == wanted
    assert packs.forget_damaged() == []


def test_a_pack_of_another_version_is_left_untouched(serve):
    _, wanted = gallery(serve, 1)
    run_fetch(wanted)
    (pack,) = packs.STORE.glob("*.pack")
    pack.write_bytes(newer := pack.read_bytes().replace(b"pack/1", b"pack/2"))
    with pytest.raises(TsuzuriError, match="another version"):
        run_fetch(wanted)
    assert pack.read_bytes() == newer


@pytest.mark.parametrize("suffix", [".pack", ".index"])
def test_a_lost_pack_makes_its_job_due_and_is_fetched_again(serve, suffix):
    _, wanted = gallery(serve, 2)
    fetch.run(job := fetch_job(wanted))
    write_record(ledger := Path("ledger.json"), JobRecord("fetch", {}, job.ledger, {}, {}, job.facts))
    assert not fetch.due_again(None, {}, ledger)
    next(packs.STORE.glob(f"*{suffix}")).unlink()
    assert fetch.due_again(None, {}, ledger)
    assert images_in(run_fetch(wanted)) == wanted


def test_images_of_earlier_releases_stay_and_are_counted_as_unchecked(serve, capsys):
    server, wanted = gallery(serve, 3)
    run_fetch(list(wanted)[:2])
    (index,) = packs.STORE.glob("*.index")
    entries = [json.dumps(json.loads(line[9:])[:6]).encode() for line in index.read_bytes().splitlines()[1:]]
    index.write_bytes(b"tsuzuri image-index/1\n" + b"".join(b"%08x %s\n" % (zlib.crc32(e), e) for e in entries))
    server.log.clear()
    fetch.run(job := fetch_job(wanted))
    assert (server.paths(), job.ledger.tallies[UNCHECKED]) == (["/robots.txt", "/2.jpg"], {"images": 2})
    assert "2 images were fetched by an earlier Tsuzuri" in capsys.readouterr().err
    assert images_in(run_fetch(wanted)) == wanted


def test_a_picture_sent_in_place_of_deleted_ones_is_lost(serve):
    server = serve({f"/{name}": picture(n) for n, name in enumerate(["removed.png", "s/x7.png", "cat.jpg", "9f.jpg"])})
    lost = {"/a.jpg": "/removed.png", **{f"/{number}.jpg": f"/s/x7.png?from={number}" for number in range(3)}}
    moved = {"/short": "/9f.jpg", "/shorter": "/9f.jpg", **{f"/cat-{size}.jpg": "/cat.jpg" for size in "sml"}}
    server.routes |= {target: server.routes[target.partition("?")[0]] for target in lost.values()}
    server.routes |= {path: redirect(target) for path, target in (lost | moved).items()}
    expected = dict.fromkeys([*lost, "/s/x7.png"], "placeholder") | dict.fromkeys(moved, "ok")
    for _ in ("fetched", "from the store"):
        rows = run_fetch(map(server.url, expected))
        assert outcomes(rows) == {server.url(path): outcome for path, outcome in expected.items()}
        assert all(bool(row["sha256"]) == (row["outcome"] == "ok") for row in rows.values())


def test_a_bug_that_a_url_brings_out_is_its_error_within_the_budget_and_is_not_stored(serve, monkeypatch, capsys):
    _, wanted = gallery(serve, 13)
    with monkeypatch.context() as patch:
        patch.setattr(content.Kind, "judge", lambda kind, body: {picture(0): "ok"}[body])
        first, second, *_ = wanted
        assert outcomes(run_fetch([first, second])) == {first: "ok", second: "unexpected"}
        assert re.search(f"(?s){second}.*Traceback.*KeyError", capsys.readouterr().err)
        with pytest.raises(TsuzuriError, match="unexpected: 12"):
            run_fetch(wanted)
    assert images_in(run_fetch(wanted)) == wanted
