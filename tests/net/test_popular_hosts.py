"""A host with more pictures than a run or a job has time for."""

import json
import threading
from collections import Counter

import pytest

from tests.net.jobs import fetch_job, outcomes, run_fetch, start_fetch
from tests.net.pictures import JPEG
from tests.servers import reply, silent
from tsuzuri.core import heartbeat
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.net import scheduler
from tsuzuri.stages import fetch


@pytest.fixture
def host(serve):
    return serve({"/robots.txt": b""}, default=JPEG)


def documents(server, count, pictures=3):
    # Their order is not that of their names.
    return [[server.url(f"/{picture}-{-number}") for picture in range(pictures)] for number in range(count)]


def pictures_asked(server):
    return Counter(path for path in server.paths() if path != "/robots.txt")


def test_the_budget_goes_to_whole_documents_and_the_rest_can_be_fetched_later(host, serve):
    wanted, small = documents(host, 10), serve(default=JPEG).url("/a")
    found = outcomes(run_fetch([*wanted, small], host_budget=14))
    assert [{found[url] for url in document} for document in wanted] == [{"ok"}] * 4 + [{"over_budget"}] * 6
    assert found[small] == "ok"
    assert outcomes(run_fetch([*wanted, small], {"allow": False}, host_budget=14)) == found
    assert set(outcomes(run_fetch(wanted, host_budget=30)).values()) == {"ok"}
    assert set(outcomes(run_fetch(wanted, host_budget=3)).values()) == {"ok"}
    assert list(pictures_asked(host).values()) == [1] * 30


def test_the_ledger_names_the_slowest_hosts_and_what_they_left_over(host):
    job = fetch_job(documents(host, 10), {"host_requests_per_second": 500}, host_budget=14)
    fetch.run(job)
    tallies = [job.ledger.tallies[f"fetch_host_{name}"] for name in ("urls", "seconds", "left_over")]
    assert tallies == [{"127.0.0.1": count} for count in (30, 1, 18)]
    assert job.ledger.tallies["fetch_outcomes"] == {"ok": 12, "over_budget": 18}


def test_a_job_says_beforehand_how_long_a_host_will_take(host, capsys, monkeypatch):
    monkeypatch.setattr(heartbeat, "SECONDS", -1)
    with pytest.raises(TsuzuriError, match=r"network\.allow"):
        run_fetch(documents(host, 300), {"host_requests_per_second": 10, "allow": False})
    assert "127.0.0.1 will take at least 0:01:30 for 900 URLs" in capsys.readouterr().err
    run_fetch(documents(host, 1))
    assert json.loads((heartbeat.FOLDER / "job.json").read_text())["counts"]["URLs"]["total"] == 3


def test_a_job_stops_before_its_time_limit_and_the_next_goes_on(host):
    wanted, network = documents(host, 20), {"host_requests_per_second": 200}
    with pytest.raises(TsuzuriError, match="stopped before its time limit"):
        run_fetch(wanted, network, minutes=0.004)
    assert len(pictures_asked(host)) < 60
    assert set(outcomes(run_fetch(wanted, network, minutes=10)).values()) == {"ok"}
    assert list(pictures_asked(host).values()) == [1] * 60


def test_a_host_that_is_too_slow_for_its_budget_gets_less(host, monkeypatch):
    monkeypatch.setattr(scheduler, "SECONDS_TO_JUDGE_SPEED", 0)
    monkeypatch.setattr("tsuzuri.images.sources.web.LEAST_SECONDS_FOR_A_URL", 0)
    host.default = lambda handler: (host.stopped.wait(0.02), handler.answer(JPEG))
    found = Counter(outcomes(run_fetch(documents(host, 20), host_budget=60)).values())
    assert found.keys() == {"ok", "over_budget"}


def test_a_killed_job_has_stored_its_failures(host):
    failing = {"/403": reply(403), "/500": reply(500), "/html": b"<p>"}
    wanted = [host.url(path) for path in ("/first", *failing, *(f"/{number}" for number in range(40)), "/last")]
    stalled = threading.Event()
    host.routes |= failing | {"/last": lambda handler: (stalled.set(), silent(handler))}
    with start_fetch("killed", wanted, {"host_connections": 1, "host_requests_per_second": 200}) as process:
        assert stalled.wait(30)
        process.kill()
    del host.routes["/last"]
    host.log.clear()
    found = outcomes(run_fetch(wanted))
    assert [found[host.url(path)] for path in failing] == ["forbidden", "server_error", "not_an_image"]
    assert host.paths() == ["/robots.txt", "/last"]
