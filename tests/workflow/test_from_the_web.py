"""From a Common Crawl mirror and image hosts, all on loopback, to the final dataset."""

import io
import random
import re
import shlex

import pytest
from PIL import Image

from tests.archives import article, members, prose, response, write_warc
from tests.servers import Server, common_crawl_mirror, in_turn, reply, static
from tests.workflow.running import jobs_run, read_checksums, read_momiji, read_table, run_workflow

pytestmark = pytest.mark.slow

CRAWL = "CC-MAIN-2024-10"


def picture(seed, side=200):
    rng, stream = random.Random(seed), io.BytesIO()
    colours = bytes(
        value for _ in range(36) for value in (rng.randint(0, 90), rng.randint(60, 255), rng.randint(60, 255))
    )
    Image.frombytes("RGB", (6, 6), colours).resize((side, side), Image.Resampling.NEAREST).save(stream, "JPEG")
    return stream.getvalue()


def warc(number, host):
    def page(name, sentences, *paths):
        text = prose(random.Random(f"{name}{number}"), sentences)
        images = [f'<img src="{host.url(path)}" alt="写真">' for path in paths]
        return response(f"https://{name}{number}.example/", article([text[0], *images, *text[1:]]))

    return members(
        [page("long", 24, f"/{number}.jpg", "/private/a.jpg", "/gone.jpg"), page("short", 8, f"/short{number}.jpg")]
    )


@pytest.fixture
def web():
    routes = {f"/{name}{n}.jpg": picture(f"{name}{n}") for name in ("", "short") for n in range(4)}
    with Server(routes | {"/robots.txt": b"User-agent: CCBot\nDisallow: /private/\n"}, host="127.0.0.2") as host:
        # Every file first answers 503, then breaks off, then resumes.
        files = {
            f"{n}.warc.gz": in_turn(reply(503), static(warc(n, host), drop_after=300), warc(n, host)) for n in range(4)
        }
        with common_crawl_mirror(CRAWL, files) as mirror:
            yield mirror, host


def config_for(mirror, **settings):
    return {
        "input": {"crawls": [CRAWL], "limit": 2, "base_url": mirror.url()},
        "exports": ["momiji"],
        "network": {
            "allow": True,
            "contact": "me@lab.example",
            "allow_private_addresses": True,
            "backoff_seconds": 0.01,
        },
    } | settings


def test_a_sample_of_a_crawl_grows_and_nothing_is_fetched_twice(web, tmp_path, five_class_weights):
    mirror, host = web
    config = config_for(mirror, images={"classifiers": ["five_class"]}, models={"five_class": str(five_class_weights)})
    config["recipes"] = [{"name": "default", "extends": "default", "thresholds": {"too_short": 400}}]
    run_workflow(tmp_path, config)
    first = read_momiji(tmp_path)
    numbers = [record["url"][12] for record in first]
    assert [[image["url"] for image in record["image_info"]] for record in first] == [
        [host.url(f"/{n}.jpg")] for n in numbers
    ]
    assert [record["text"].split("\n")[1] for record in first] == ["<image001>"] * 2
    assert sorted(host.paths()) == sorted(["/robots.txt", "/gone.jpg", *(f"/{n}.jpg" for n in numbers)])
    assert all("me@lab.example" in request.headers["User-Agent"] for request in host.log)
    images = read_table(tmp_path, "image_verdicts")
    assert [image["rejected_by"] for image in images] == [[], ["robots_disallowed"], ["error:not_found"]] * 2
    assert sum(images[0][name] for name in ("drawings", "hentai", "neutral", "porn", "sexy")) == pytest.approx(
        1, abs=1e-3
    )
    assert read_table(tmp_path, "verdicts")[0]["warc_filename"].startswith(f"crawl-data/{CRAWL}/segments/")

    read_before = set(mirror.paths())
    mirror.log.clear(), host.log.clear()
    config["input"]["limit"] = 3
    config["recipes"] = [{"name": "default", "extends": "default", "thresholds": {"too_short": 80}}]
    assert jobs_run(run_workflow(tmp_path, config))["harvest"] == 1
    assert not read_before & set(mirror.paths())
    grown = read_momiji(tmp_path)
    assert [record for record in grown if "long" in record["url"]][:2] == first
    added = grown[-2]["url"][12]
    assert sorted(host.paths()) == sorted(
        ["/robots.txt", f"/{added}.jpg", *(f"/short{n}.jpg" for n in (*numbers, added))]
    )

    checksums = read_checksums(tmp_path)
    (pack,) = tmp_path.glob("work/store/images/*.pack")
    pack.write_bytes(pack.read_bytes()[:-10] + bytes(10))
    host.log.clear()
    advice = re.search(
        r"^  (--forcerun .*)", run_workflow(tmp_path, config, "verify", check=False).stdout, re.MULTILINE
    )
    run_workflow(tmp_path, config, *shlex.split(advice[1]))
    assert len([path for path in host.paths() if path != "/robots.txt"]) == 1
    assert read_checksums(tmp_path) == checksums


def test_hosts_that_all_answer_503_fail_the_run(tmp_path):
    with Server({"/robots.txt": b""}, default=reply(503)) as host:
        images = [f'<img src="{host.url(f"/{number}.jpg")}">' for number in range(12)]
        text = prose(random.Random(0))
        write_warc(tmp_path / "a.warc", [response("http://a.example/", article([text[0], *images, *text[1:]]))])
        network = {
            "allow": True,
            "allow_private_addresses": True,
            "attempts": 1,
            "max_wait_seconds": 0,
            "backoff_seconds": 0.01,
        }
        failed = run_workflow(
            tmp_path, {"input": {"warcs": ["a.warc"]}, "exports": ["momiji"], "network": network}, check=False
        )
    assert failed.returncode == 1
    assert "Error: fetch 000: " in failed.stdout[-900:]
    assert not (tmp_path / "results/default/momiji").exists()


def test_by_default_nothing_is_requested_and_then_no_private_address(web, tmp_path):
    mirror, host = web
    refused = run_workflow(tmp_path, config_for(mirror, network={}), check=False)
    assert (refused.returncode, mirror.log) == (1, [])
    assert "network.allow" in refused.stdout

    url = mirror.url(next(iter(mirror.routes)))
    run_workflow(
        tmp_path,
        {"input": {"warcs": [url]}, "exports": ["momiji"], "network": {"allow": True, "backoff_seconds": 0.01}},
    )
    assert {tuple(image["rejected_by"]) for image in read_table(tmp_path, "image_verdicts")} == {("private_address",)}
    assert (host.log, read_momiji(tmp_path)) == ([], [])
