import cProfile
import gzip
import time
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.net.jobs import fetch, outcomes_of
from tests.net.pictures import JPEG, picture
from tests.servers import endless, hang_up, in_turn, redirect, reply, static
from tsuzuri.config.network import Network
from tsuzuri.core.errors import ItemError, TsuzuriError
from tsuzuri.net import addresses, hosts, robots
from tsuzuri.net.content import PAGES


def tagged(tag):
    return reply(200, JPEG, {"X-Robots-Tag": tag})


def raw(answer):
    return lambda handler: (handler.wfile.write(answer), hang_up(handler))


GZIP = {"Content-Encoding": "gzip"}
CASES = {
    "plain": (JPEG, "ok", 1),
    "labelled as text": (reply(200, JPEG, {"Content-Type": "text/plain"}), "ok", 1),
    "gzipped": (reply(200, gzip.compress(JPEG), GZIP), "ok", 1),
    "dropped once": (in_turn(static(JPEG, drop_after=100), JPEG), "ok", 2),
    "503 and 429": (in_turn(reply(503), reply(429), JPEG), "ok", 3),
    "always dropped": (static(JPEG, drop_after=100), "connection_error", 3),
    "not HTTP": (raw(b"220 ready\r\n\r\n"), "connection_error", 3),
    "always 503": (reply(503), "server_error", 3),
    "always 429": (reply(429), "rate_limited", 3),
    "wait a day": (reply(503, headers={"Retry-After": 86400}), "rate_limited", 1),
    "404": (reply(404), "not_found", 1),
    "403": (reply(403), "forbidden", 1),
    "204": (reply(204), "http_error", 1),
    "redirect to nowhere": (reply(302), "http_error", 1),
    "HTML as JPEG": (reply(200, b"<html>404</html>", {"Content-Type": "image/jpeg"}), "not_an_image", 1),
    "empty": (b"", "not_an_image", 1),
    "at the cap": (JPEG.ljust(100_000), "ok", 1),
    "past the cap": (JPEG.ljust(100_001), "too_large", 1),
    "past the cap without a length": (static(JPEG.ljust(100_001), length=False), "too_large", 1),
    "endless": (endless(JPEG), "too_large", 1),
    "bomb": (reply(200, gzip.compress(JPEG + bytes(50 << 20)), GZIP), "too_large", 1),
    "false gzip": (reply(200, JPEG, GZIP), "bad_encoding", 1),
    "slow drip": (endless(b"\xff", pause=0.02), "timeout", 3),
    "loop": (redirect("/a.jpg"), "too_many_redirects", 6),
    "redirect to a file": (redirect("file:///a.jpg"), "invalid_url", 1),
    **{tag: (tagged(tag), "opted_out", 1) for tag in ("noai", "NoImageAI", "noindex", "noimageindex", "none")},
    "opt-out after a date": (tagged("unavailable_after: Fri, 25 Jun 2100 15:00:00 GMT, noai"), "opted_out", 1),
    "opt-out for CCBot": (tagged("CCBot: nofollow, noindex"), "opted_out", 1),
    "opt-out before a value": (tagged("noai, max-image-preview:large"), "opted_out", 1),
    "mining reserved": (reply(200, JPEG, {"tdm-reservation": "1"}), "opted_out", 1),
    "mining not reserved": (reply(200, JPEG, {"TDM-Reservation": "0"}), "ok", 1),
    "no training": (reply(200, JPEG, {"Content-Signal": "search=yes, ai-train=no"}), "opted_out", 1),
    "no usage": (reply(200, JPEG, {"Content-Usage": "train-ai=n"}), "opted_out", 1),
    "other usage": (reply(200, JPEG, {"Content-Usage": "train-ai=y, search=n"}), "ok", 1),
    "opt-out for img2dataset": (tagged("img2dataset: noindex"), "opted_out", 1),
    "opt-out for another": (tagged("otherbot: noindex"), "ok", 1),
    "no previews": (tagged("max-image-preview: none"), "ok", 1),
}


@pytest.mark.parametrize("case", CASES)
def test_every_answer_has_a_named_outcome(serve, case):
    route, outcome, requests = CASES[case]
    server = serve({"/a.jpg": route})
    seconds = 0.15 if outcome == "timeout" else 20
    (result,) = fetch([server.url("/a.jpg")], max_bytes=100_000, timeout_seconds=seconds, max_wait_seconds=0)
    assert result.outcome == outcome
    assert result.body.startswith(JPEG) if outcome == "ok" else not result.body
    assert server.paths() == ["/robots.txt"] + ["/a.jpg"] * requests


def test_each_image_format_is_taken(serve):
    server = serve({f"/{name}": picture(format=name) for name in ("PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")})
    assert set(outcomes_of([server.url(path) for path in server.routes])) == {"ok"}


def test_failures_before_any_answer(serve, refusing_url, certificate, monkeypatch):
    untrusted, silent = serve(tls=certificate[1]), serve(default=hang_up)
    wanted = [untrusted.url("/a"), silent.url("/a"), refusing_url(), "file:///a.jpg", "a.jpg"]
    assert outcomes_of(wanted) == ["tls_error", "connection_error", "connection_error", "invalid_url", "invalid_url"]
    monkeypatch.setattr(addresses, "look_up", lambda host: [])
    assert outcomes_of(["http://gone.invalid/a.jpg"]) == ["dns_error"]


def test_urls_are_sent_as_a_browser_sends_them(serve):
    server = serve(default=JPEG)
    server.routes["/utf8"] = redirect("/犬.jpg".encode().decode("latin-1"))
    server.routes["/sjis"] = redirect("/犬.jpg".encode("cp932").decode("latin-1"))
    paths = ["/画像/猫 1.jpg", "/%94%4C%2F.jpg?q=%7e+b", "/utf8", "/sjis"]
    final = ["/%E7%94%BB%E5%83%8F/%E7%8C%AB%201.jpg", paths[1], "/%E7%8A%AC.jpg", "/%8C%A2.jpg"]
    assert [result.final_url for result in fetch([server.url(path) for path in paths])] == list(map(server.url, final))
    assert set(final) <= set(server.paths())


def test_strangers_get_our_name_and_no_secrets(serve, monkeypatch):
    server = serve({"/a": reply(302, headers={"Location": "/b", "Set-Cookie": "id=1"}), "/b": JPEG})
    Path("netrc").write_text("default login me password hush\n")
    monkeypatch.setenv("NETRC", str(Path("netrc").absolute()))
    assert outcomes_of([server.url("/a").replace("//127.0.0.1", "//user:word@localhost")]) == ["ok"]
    for request in server.log:
        assert (
            request.headers["User-Agent"].startswith("Tsuzuri/") and "me@example.org" in request.headers["User-Agent"]
        )
        assert "Cookie" not in request.headers and "Authorization" not in request.headers


def test_a_contact_cannot_add_a_header():
    with pytest.raises(ValueError, match="one line"):
        Network(contact="me\r\nCookie: a")


def test_pages(serve):
    headers = {"Content-Type": "text/html; charset=euc-jp", "X-Robots-Tag": "noindex"}
    server = serve({"/a": redirect("/b"), "/b": reply(200, b"<p>", headers), "/c": tagged("noai")})
    page, refused = fetch([server.url("/a"), server.url("/c")], kind=PAGES)
    assert (page.body, page.content_type, page.final_url) == (b"<p>", headers["Content-Type"], server.url("/b"))
    assert refused.outcome == "opted_out"


def test_pages_obey_content_usage_but_no_group_for_image_datasets(serve):
    robots_txt = b"User-agent: *\nContent-Usage: /a train-ai=n\n\nUser-agent: img2dataset\nDisallow: /"
    server = serve(
        {"/robots.txt": robots_txt, "/b": reply(200, b"<p>", {"Content-Usage": "train-ai=n"})}, default=b"<p>"
    )
    assert outcomes_of([server.url(f"/{path}") for path in "abc"], kind=PAGES) == ["opted_out", "opted_out", "ok"]


def test_nothing_connects_until_the_network_is_allowed(serve):
    server = serve()
    with pytest.raises(TsuzuriError, match=r"network\.allow"):
        fetch([server.url("/a")], allow=False)
    assert server.log == []


def test_loopback_is_refused_by_default(serve):
    server = serve(default=JPEG)
    names = ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"]
    wanted = [server.url("/a.jpg").replace("127.0.0.1", name) for name in names]
    assert set(outcomes_of(wanted, allow_private_addresses=Network().allow_private_addresses)) == {"private_address"}
    assert server.log == []


def test_every_hop_is_checked(serve, pretend_public):
    private, closed = serve(default=JPEG), serve({"/robots.txt": b"User-agent: *\nDisallow: /"}, default=JPEG)
    public = serve({"/a": redirect(private.url("/a")), "/b": redirect(closed.url("/b"))})
    by_robots = serve(default=redirect(private.url("/robots.txt")))
    pretend_public(public, closed, by_robots)
    found = outcomes_of([public.url("/a"), public.url("/b"), by_robots.url("/c")], allow_private_addresses=False)
    assert found == ["private_address", "robots_disallowed", "private_address"]
    assert (private.paths(), closed.paths()) == ([], ["/robots.txt"])


def test_a_name_cannot_turn_private_after_its_check(serve, pretend_public, monkeypatch):
    public = serve(default=JPEG)
    pretend_public(public)
    answers = iter([["127.0.0.1"]])
    monkeypatch.setattr(addresses, "look_up", lambda host: next(answers, ["127.0.0.2"]))
    url = public.url("/a").replace("127.0.0.1", "turncoat.invalid")
    assert outcomes_of([url], allow_private_addresses=False) == ["ok"]


def test_a_proxy_is_used_but_is_no_way_round_the_check(serve, pretend_public, monkeypatch):
    proxy, public, private = serve(default=JPEG), serve(), serve()
    pretend_public(public)
    monkeypatch.setenv("http_proxy", proxy.url().replace("//127.0.0.1", "//me:hush@localhost"))
    wanted = [public.url("/a"), private.url("/a"), proxy.url("/a")]
    assert outcomes_of(wanted, allow_private_addresses=False) == ["ok", "private_address", "private_address"]
    assert proxy.paths() == [public.url("/robots.txt"), public.url("/a")]
    assert proxy.log[0].headers["Proxy-Authorization"] == "Basic bWU6aHVzaA=="
    proxy.default = reply(407)
    with pytest.raises(TsuzuriError, match="407"):
        fetch(wanted[:1])
    monkeypatch.setenv("no_proxy", public.server_address[0])
    assert outcomes_of(wanted[:1]) == ["not_found"]


@pytest.mark.parametrize(
    ("route", "expected"),
    [
        (b"User-agent: *\nDisallow: /a", ["robots_disallowed", "ok"]),
        (b"User-agent: CCBot\nDisallow: /a\n\nUser-agent: Tsuzuri\nDisallow: /b", ["robots_disallowed"] * 2),
        (b"user-agent:CCBot/2.0\nUser-agent: Otherbot\nDisallow: /b", ["ok", "robots_disallowed"]),
        (b"User-agent: * # all\nDisallow: /a\nUser-agent: *bot\nDisallow: /b", ["robots_disallowed", "ok"]),
        (b"User-agent: Otherbot\nDisallow: /", ["ok", "ok"]),
        (b"\xef\xbb\xbfUser-agent: *\r\nDisallow: /a # \x93\xfa\r\n", ["robots_disallowed", "ok"]),
        (in_turn(redirect("/robots.txt"), b"User-agent: *\nDisallow: /b"), ["ok", "robots_disallowed"]),
        (in_turn(reply(503), b"User-agent: *\nDisallow: /b"), ["ok", "robots_disallowed"]),
        (endless(b"User-agent: *\nDisallow: /a\n" + b"#" * 5000 + b"\n"), ["robots_disallowed", "ok"]),
        (b"User-agent: *\nDisallow: /a\n" + b"#" * 600_000, ["robots_disallowed", "ok"]),
        (b"User-agent: *\nContent-Signal: search=yes,ai-train=no\nAllow: /", ["opted_out"] * 2),
        (b"content-signal: AI-Train=No\nUser-agent: *\nDisallow: /b", ["opted_out", "robots_disallowed"]),
        (b"User-agent: *\nContent-Signal: /b ai-train=no", ["ok", "opted_out"]),
        (b"User-agent: *\nContent-Signal: ai-train=no\nContent-Signal: /b ai-train=yes", ["opted_out", "ok"]),
        (b"User-agent: *\nContent-Signal: ai-train=no\nUser-agent: *\nContent-Signal: ai-train=yes", ["opted_out"] * 2),
        (b"User-agent: CCBot\nUser-agent: Otherbot\nContent-Signal: ai-train=no", ["opted_out"] * 2),
        (b"User-agent: Otherbot\nDisallow: /\n\nContent-Signal: ai-train=no", ["opted_out"] * 2),
        (b"User-agent: *\nAllow: /\n\nUser-agent: Otherbot\nContent-Signal: ai-train=no", ["ok", "ok"]),
        (b"# Content-Signal: ai-train=no\nUser-agent: *\nContent-Signal: ai-input=no # ai-train=no", ["ok", "ok"]),
        (b"User-agent: *\nContent-Usage: train-ai=n", ["opted_out"] * 2),
        (b"User-agent: *\nContent-Usage: /b train-ai=n", ["ok", "opted_out"]),
        (b"User-agent: *\nContent-Usage: train-ai=n\nContent-Usage: /b\ttrain-ai=y", ["opted_out", "ok"]),
        (b"User-agent: img2dataset\nContent-Usage: /*a$ train-ai=n", ["opted_out", "ok"]),
        (b"User-agent: *\nAllow: /\n\nUser-agent: Img2Dataset\nDisallow: /b", ["ok", "robots_disallowed"]),
        (b"User-agent: A, CCBot\nDisallow: /a\nUser-agent: B img2dataset\nDisallow: /b", ["robots_disallowed"] * 2),
        (b"User-agent: *\nDisallow: /\n\nUser-agent: Tsuzuri\nDisallow: /b", ["ok", "robots_disallowed"]),
        (b"User-agent: *\nCrawl-delay: 86400", ["rate_limited"] * 2),
        (redirect("/robots.txt"), ["ok", "ok"]),
        (reply(403), ["ok", "ok"]),
        (reply(500), ["robots_unreachable"] * 2),
        (reply(429), ["robots_unreachable"] * 2),
    ],
    ids=count(),
)
def test_robots_txt(serve, route, expected):
    server = serve({"/robots.txt": route}, default=JPEG)
    assert outcomes_of([server.url("/a"), server.url("/b")]) == expected
    assert len(server.paths()) - server.paths().count("/robots.txt") == expected.count("ok")


def seconds_spanned(server):
    return server.log[-1].time - server.log[0].time


@pytest.mark.slow
def test_the_rate_and_crawl_delay_are_kept(serve):
    plain, slow = serve(default=JPEG), serve({"/robots.txt": b"User-agent: CCBot\nCrawl-delay: 0.1"}, default=JPEG)
    fetch(
        [server.url(f"/{number}") for server in (plain, slow) for number in range(8)],
        host_requests_per_second=25,
        max_wait_seconds=1,
    )
    assert seconds_spanned(plain) >= 7 * 0.04 and seconds_spanned(slow) >= 7 * 0.1


def test_a_crawl_delay_cannot_hold_a_job_for_ever(serve, monkeypatch):
    monkeypatch.setattr(hosts, "MAX_TOTAL_CRAWL_DELAY_SECONDS", 0.05)
    server = serve({"/robots.txt": b"User-agent: *\nCrawl-delay: 0.02"}, default=JPEG)
    assert Counter(outcomes_of([server.url(f"/{number}") for number in range(10)], max_wait_seconds=1)) == {
        "ok": 3,
        "rate_limited": 7,
    }


@pytest.mark.slow
def test_retry_after_pauses_the_whole_host(serve):
    server = serve({"/0": in_turn(reply(429, headers={"Retry-After": 1}), JPEG)}, default=JPEG)
    assert set(
        outcomes_of([server.url(f"/{number}") for number in range(3)], host_requests_per_second=4, max_wait_seconds=2)
    ) == {"ok"}
    assert server.log[2].time - server.log[1].time >= 1


def test_the_time_limit_covers_all_hops(serve):
    def slowly(route):
        return lambda handler: (time.sleep(0.3), handler.answer(route))

    server = serve({"/a": slowly(redirect("/b")), "/b": slowly(JPEG)})
    assert outcomes_of([server.url("/a")], timeout_seconds=0.5, attempts=1) == ["timeout"]


def test_the_work_on_a_robots_txt_grows_with_its_length():
    def calls(lines):
        text = b"User-agent: *\n" + b"".join(b"User-agent: a%d\n" % number for number in range(lines))
        text += b"".join(b"Disallow: /%d$\n" % number for number in range(lines))
        with cProfile.Profile() as profile, pytest.raises(ItemError, match="robots_disallowed"):
            robots.Rules(text).check(f"http://a.example/{lines - 1}")
        return sum(function.callcount for function in profile.getstats())

    assert calls(400) < 5 * calls(100)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text("ab1.:/@[]%?#\\ _-猫\x00"), min_size=1, max_size=20))
def test_any_url_gets_an_outcome(monkeypatch, tails):
    monkeypatch.setattr(addresses, "look_up", lambda host: [])
    assert set(outcomes_of([f"http://{tail}" for tail in tails], attempts=1)) <= {"invalid_url", "dns_error"}


@pytest.mark.parametrize(
    "head",
    [
        b"HTTP/1.1 200 OK\r\nContent-Length: -1",
        b"HTTP/1.1 200 OK\r\nContent-Length: 5, 5",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked",
        b"HTTP/1.1 200 OK\r\nContent-Encoding: zstd",
        b"HTTP/1.1 200 OK\r\nX: " + b"x" * 200_000,
        b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: upgrade",
        b"HTTP/1.1 100 Continue",
        b"HTTP/1.1 302 Found\r\nLocation: http://[",
        b"HTTP/1.1 429 \xff\r\nRetry-After: Fri, 99 Dec 99999999999 99:99:99 GMT",
        b"HTTP/1.1 999 No",
    ],
    ids=range(10),
)
def test_a_malformed_answer_fails_only_its_own_url(serve, head):
    server = serve({"/a": raw(head + b"\r\n\r\n" + JPEG), "/b": JPEG})
    bad, good = outcomes_of([server.url("/a"), server.url("/b")], attempts=1)
    assert (bad != "ok", good) == (True, "ok")


def test_a_sloppy_old_server_is_understood(serve):
    head = b"HTTP/1.0 200 \x90\xac\x8c\xf7\nContent-Disposition: inline;\n filename=\x94L.jpg\nSet-Cookie: =;;\n\n"
    assert outcomes_of([serve({"/a": raw(head + JPEG)}).url("/a")]) == ["ok"]
