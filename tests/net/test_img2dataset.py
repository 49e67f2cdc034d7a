"""The real img2dataset, where it is installed."""

import os
import shutil
from pathlib import Path

import pytest

from tests.net.jobs import bytes_of, outcomes, run_fetch
from tests.net.pictures import JPEG, picture
from tests.servers import endless, in_turn, redirect, reply
from tsuzuri.core.errors import TsuzuriError

needs_img2dataset = pytest.mark.skipif(
    not shutil.which(os.environ.get("TSUZURI_IMG2DATASET") or "img2dataset"),
    reason="img2dataset is not installed; build envs/img2dataset.yaml and name the program in TSUZURI_IMG2DATASET",
)


@pytest.mark.slow
@needs_img2dataset
def test_its_results_go_into_the_same_packs_under_the_same_rules(serve, pretend_public, trusted_tls):
    secure, private, png = serve({"/a": JPEG}, tls=trusted_tls), serve(default=JPEG), picture(1, "PNG", side=300)
    cases = {
        "/%E7%8C%AB.png": (png, "ok"),
        "/busy": (in_turn(reply(503), JPEG), "ok"),
        "/to-https": (redirect(secure.url("/a")), "ok"),
        "/to-untrainable-https": (redirect(secure.url("/untrainable")), "opted_out"),
        "/closed": (JPEG, "robots_disallowed"),
        "/to-closed": (redirect("/closed"), "robots_disallowed"),
        "/to-private": (redirect(private.url("/a")), "private_address"),
        "/to-private-https": (redirect(private.url("/a").replace("http", "https")), "private_address"),
        "/to-ftp": (redirect(private.url("/a").replace("http", "ftp")), "invalid_url"),
        "/noai": (reply(200, JPEG, {"X-Robots-Tag": "noai"}), "opted_out"),
        "/gone": (reply(404), "not_found"),
        "/html": (b"<p>", "not_an_image"),
        "/loop": (redirect("/loop"), "too_many_redirects"),
        "/endless": (endless(JPEG), "too_large"),
        "/huge": (JPEG.ljust(2_000_000), "too_large"),
        "/drip": (endless(JPEG, pause=0.1), "timeout"),
    }
    server = serve({path: route for path, (route, _) in cases.items()})
    server.routes["/robots.txt"] = b"User-agent: *\nDisallow: /closed"
    pretend_public(server, secure)
    expected = {server.url(path): outcome for path, (_, outcome) in cases.items()}
    expected[private.url("/a")] = "private_address"
    opt_outs = [
        {"X-Robots-Tag": "CCBot: noai"},
        {"X-Robots-Tag": "noai, max-image-preview:large"},
        {"tdm-reservation": 1},
    ]
    for number, headers in enumerate(opt_outs):
        secure.routes[f"/{number}"] = reply(200, JPEG, headers)
        expected[secure.url(f"/{number}")] = "opted_out"
    secure.routes["/robots.txt"] = b"User-agent: *\nContent-Signal: /untrainable ai-train=no"
    network = {"allow_private_addresses": False, "max_bytes": 500_000, "timeout_seconds": 1, "attempts": 2}

    rows = run_fetch(expected, network, source="img2dataset")
    assert outcomes(rows) == expected
    assert bytes_of(rows[server.url("/%E7%8C%AB.png")]) == png
    assert private.log == [] and "/closed" not in server.paths() and "/untrainable" not in secure.paths()
    assert server.paths().count("/%E7%8C%AB.png") == 1
    assert all("me@example.org" in request.headers["User-Agent"] for request in server.log)
    assert not any("Proxy-Authorization" in request.headers for request in server.log)
    assert run_fetch(expected, network | {"allow": False}, source="download") == rows


@pytest.mark.slow
@needs_img2dataset
def test_an_all_failed_run_fails_and_the_users_proxy_is_used(serve, monkeypatch):
    origin = serve()
    proxy = serve({origin.url("/robots.txt"): b""}, default=reply(503))
    monkeypatch.setenv("http_proxy", proxy.url().replace("//", "//me:hush@"))
    with pytest.raises(TsuzuriError, match="server_error: 3"):
        run_fetch([origin.url(f"/{number}") for number in range(3)], {"attempts": 1}, source="img2dataset")
    assert origin.log == []
    assert {request.headers["Proxy-Authorization"] for request in proxy.log} == {"Basic bWU6aHVzaA=="}


def test_a_missing_or_broken_program_is_named(serve, monkeypatch):
    wanted, program = [serve().url("/a")], Path("img2dataset").absolute()
    monkeypatch.setenv("TSUZURI_IMG2DATASET", str(program))
    with pytest.raises(TsuzuriError, match=r"envs/img2dataset\.yaml"):
        run_fetch(wanted, source="img2dataset")
    program.write_text("#!/bin/sh\necho shard 0 failed\n")
    program.chmod(0o755)
    with pytest.raises(TsuzuriError, match="shard 0 failed"):
        run_fetch(wanted, source="img2dataset")
