"""Hosts that fail for a while, for good, or in silence."""

import threading
from collections import Counter

import pytest

from tests.net.jobs import fetch, outcomes_of
from tests.net.pictures import JPEG
from tests.servers import endless, for_a_spell, hang_up, in_turn, reply, silent
from tsuzuri.net import connections

NO_RULES = {"/robots.txt": b""}


def numbered(server, count):
    return [server.url(f"/{number}") for number in range(count)]


@pytest.mark.parametrize("count", [1, 60])
@pytest.mark.parametrize("routes", [{}, NO_RULES], ids=["robots.txt too", "images alone"])
def test_a_spell_of_503s_loses_no_picture(serve, routes, count):
    """The default waits, at a hundredth of their length."""
    served = []
    picture = lambda handler: (served.append(handler.path), handler.answer(JPEG))  # noqa: E731
    server = serve(routes, default=for_a_spell(0.2, reply(503), picture))
    assert set(outcomes_of(numbered(server, count), backoff_seconds=0.01, max_wait_seconds=1.2)) == {"ok"}
    assert max(Counter(served).values()) == 1


def test_a_host_with_much_at_stake_is_waited_for_longer(serve):
    small, large = (serve(NO_RULES, default=in_turn(*[reply(503)] * 24, JPEG)) for _ in range(2))
    working = serve(default=JPEG)
    wanted = [*numbered(small, 1), *numbered(large, 200), *numbered(working, 100)]
    found = outcomes_of(wanted, host_connections=1, max_wait_seconds=0, host_requests_per_second=400)
    assert found == ["server_error"] + ["ok"] * 300


def test_a_failing_host_is_left_alone(serve):
    server = serve(NO_RULES, default=reply(500))
    found = outcomes_of(numbered(server, 200), host_connections=1, max_wait_seconds=0)
    assert set(found) == {"server_error", "host_gave_up"}
    assert 20 < len(server.log) < 30


def test_a_host_that_had_worked_gets_another_chance(serve):
    server = serve(NO_RULES, default=in_turn(*[JPEG] * 30, *[hang_up] * 25, JPEG))
    assert set(outcomes_of(numbered(server, 80), host_connections=1, max_wait_seconds=5)) == {"ok"}


def test_one_pages_broken_pictures_do_not_condemn_their_host(serve):
    server = serve({f"/{number}": reply(500) for number in range(40)}, default=JPEG)
    found = outcomes_of(numbered(server, 400), attempts=4, max_wait_seconds=0)
    assert found == ["server_error"] * 40 + ["ok"] * 360


def test_a_host_that_only_ever_asks_to_wait_cannot_hold_a_job(serve):
    server = serve(NO_RULES, default=reply(429, headers={"Retry-After": 0.04}))
    assert set(outcomes_of(numbered(server, 100), host_connections=1, max_wait_seconds=0.05)) == {"rate_limited"}
    assert len(server.log) < 10


def test_no_job_waits_for_a_host_that_never_answered(refusing_url):
    assert outcomes_of([refusing_url()], max_wait_seconds=3600) == ["connection_error"]


def test_a_host_that_never_answered_is_tried_again_while_the_job_lasts(serve):
    is_back = threading.Event()
    late = serve(default=for_a_spell(0.1, hang_up, lambda handler: (is_back.set(), handler.answer(JPEG))))
    slow = serve(NO_RULES, default=lambda handler: (is_back.wait(10), handler.answer(JPEG)))
    assert outcomes_of([late.url("/a"), slow.url("/a")], max_wait_seconds=0.3) == ["ok", "ok"]


@pytest.mark.parametrize(
    ("routes", "stall"), [({}, silent), (NO_RULES, silent), (NO_RULES, endless(b"", pause=60))], ids=range(3)
)
def test_silent_hosts_do_not_starve_those_that_work(serve, monkeypatch, routes, stall):
    """The silent ones speak only once the working host has been asked, and no request may time out before."""
    monkeypatch.setattr(connections, "SILENCE_SECONDS", 0.01)
    mute = [serve(routes, default=stall) for _ in range(6)]

    def wake_them(handler):
        for server in mute:
            server.default = reply(404)
            server.stopped.set()
        handler.answer(JPEG)

    wanted = [*(url for server in mute for url in numbered(server, 3)), serve(NO_RULES, default=wake_them).url("/a")]
    found = [
        result.outcome for result in fetch(wanted, connections=2, timeout_seconds=10, attempts=1, max_wait_seconds=0)
    ]
    assert found[-1] == "ok" and "timeout" not in found


def test_requests_that_get_answers_keep_to_the_limit(serve):
    under_way, peaks = [], []

    def counted(handler):
        under_way.append(1)
        peaks.append(len(under_way))
        handler.server.stopped.wait(0.01)
        under_way.pop()
        handler.answer(JPEG)

    fetch([url for _ in range(5) for url in numbered(serve(default=counted), 4)], connections=3)
    assert max(peaks) == 3
