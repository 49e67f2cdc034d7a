"""Takedowns and opt-outs."""

import os

import pytest

from tests.archives import article, response
from tests.defaults.crawl import LATER, crawl, jpeg, page, report_table, run_crawl, text
from tests.servers import Server, reply
from tests.workflow.running import read_momiji, run_workflow

TAKEDOWN = (
    "https://a.example/post  # by mail\nhttps://c.example/*\nwww.b.example\ngone.example\nhttps://typo.example/x\n"
)
RESERVED = article(text("meta")).replace("<head>", '<head><meta name="tdm-reservation" content="1">')
WITHDRAWN = {
    "a comment": [page("https://a.example/post", text("comment"))],
    "a star": [page("https://c.example/blog/1", text("star"))],
    "www": [page("https://b.example/1", text("www"))],
    "www in block_hosts": [page("https://blocked.example/1", text("blocked"))],
    "a later copy": [
        page("https://gone.example/1", text("copy")),
        page("https://mirror.example/1", text("copy"), date=LATER),
    ],
    "a later noai": [
        page("https://noai.example/1", text("old")),
        page("https://noai.example/1", text("new"), header="X-Robots-Tag: noai", date=LATER),
    ],
    "a TDM header": [page("https://header.example/1", text("header"), header="tdm-reservation: 1")],
    "a TDM tag": [response("https://tag.example/1", RESERVED)],
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("withdrawals")
    (folder / "takedown.txt").write_text(TAKEDOWN)
    pages = [page("https://stays.example/1", text("stays")), *(each for some in WITHDRAWN.values() for each in some)]
    return run_crawl(folder, pages, takedown="takedown.txt", words={"block_hosts": ["www.blocked.example"]})


@pytest.mark.parametrize("kind", WITHDRAWN)
def test_a_withdrawn_page_is_not_exported(run, kind):
    exported = [record["url"] for record in read_momiji(run)]
    assert "https://stays.example/1" in exported
    assert [url for url in exported if any(f"URI: {url}\r".encode() in each for each in WITHDRAWN[kind])] == []


def test_the_report_counts_what_each_list_removed_and_names_what_matched_nothing(run):
    assert "typo.example/x" in (run / "results/default/report.html").read_text(encoding="utf-8")
    assert {row["List"]: row["Pages"] for row in report_table(run, "lists")} == {"block_hosts": "1", "takedown": "4"}


def test_an_unclear_entry_is_refused(tmp_path):
    config = crawl(tmp_path, [page("https://a.example/1", text(0))], takedown=["https://a.example/*/comments"])
    refused = run_workflow(tmp_path, config, "--dry-run", check=False)
    assert refused.returncode == 1 and "a.example/*/comments" in refused.stdout


@pytest.fixture(scope="module", params=["download", "img2dataset"])
def exported_images(request, tmp_path_factory):
    if request.param == "img2dataset" and not os.environ.get("TSUZURI_IMG2DATASET"):
        pytest.skip("TSUZURI_IMG2DATASET is not set; see docs/architecture.md")
    headers = {
        "plain": {},
        "tdm": {"tdm-reservation": 1},
        "ccbot": {"X-Robots-Tag": "CCBot: noai"},
        "preview": {"X-Robots-Tag": "noai, max-image-preview:large"},
    }
    routes = {f"/{name}.jpg": reply(200, jpeg(name), each) for name, each in headers.items()}
    signal = {"/robots.txt": b"User-agent: *\nContent-Signal: ai-train=no\nAllow: /\n", "/signal.jpg": jpeg("signal")}
    folder = tmp_path_factory.mktemp("images")
    with Server(routes, host="127.0.0.2") as host, Server(signal, host="127.0.0.3") as signalling:
        urls = [*map(host.url, routes), signalling.url("/signal.jpg")]
        pages = [page(f"https://a{n}.example/1", text(n), [url]) for n, url in enumerate(urls)]
        network = {"allow": True, "contact": "me@lab.example", "allow_private_addresses": True}
        run_crawl(folder, pages, images={"source": request.param}, network=network)
    return {image["url"].rpartition("/")[2] for record in read_momiji(folder) for image in record["image_info"]}


@pytest.mark.parametrize("name", ["tdm", "ccbot", "preview", "signal"])
def test_an_image_that_opts_out_is_not_exported(exported_images, name):
    assert "plain.jpg" in exported_images and f"{name}.jpg" not in exported_images
