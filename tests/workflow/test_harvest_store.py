"""What is downloaded, and when: with bad files, changed settings, and run folders of earlier releases."""

import io
import os
import random
import shutil
import subprocess
import sys
import tarfile
from collections import Counter
from itertools import filterfalse, islice

import pytest
import yaml

from tests.archives import article, members, prose, record, response, write_warc
from tests.servers import Server, common_crawl_mirror, reply
from tests.warc.captures import capture, foreign, is_sampled
from tests.workflow.running import PROJECT, jobs_run, read_funnel, read_momiji, read_table, run_workflow
from tests.workflow.test_from_the_web import picture
from tsuzuri.exports.image_access import with_images
from tsuzuri.storage.ledgers import read_record
from tsuzuri.storage.schemas.pages import PAGES

pytestmark = pytest.mark.slow
CRAWL = "CC-MAIN-2024-10"
FIRST_RELEASE, SECOND_RELEASE = "1cef287", "ec9f47f"
OPTED_OUT = {"name": "opted_out", "signal": "opted_out", "reject_if": "==", "threshold": 1}
NETWORK = {"allow": True, "contact": "me@lab.example", "allow_private_addresses": True, "backoff_seconds": 0.01}


def page(number, image=None):
    text = prose(random.Random(number), 24)
    return article([text[0], *([f'<img src="{image}" alt="写真">'] if image else []), *text[1:]])


def asked(server):
    """The files asked for since the last call."""
    names = Counter(path.rpartition("/")[2] for path in server.paths())
    server.log.clear()
    return {name: count for name, count in names.items() if name not in ("warc.paths.gz", "robots.txt")}


def route_of(mirror, name):
    return next(path for path in mirror.routes if path.endswith(f"/{name}"))


def test_bad_files_are_all_named_then_salvaged_and_tried_again(tmp_path):
    warcs = {f"{n}.gz": members(capture(f"http://a{n}.example/", page(n), ["ja"]) + foreign(9)) for n in range(4)}
    with common_crawl_mirror(CRAWL, warcs | {"1.gz": reply(404), "2.gz": warcs["2.gz"][:-300]}) as mirror:
        inputs = {"crawls": [CRAWL], "base_url": mirror.url(), "shard_size": 2}
        config = {"input": inputs, "network": NETWORK, "images": {"source": "none"}, "exports": ["momiji"]}
        config |= {"recipes": ["momiji"]}

        failed = run_workflow(tmp_path, config, "--until", "harvest", check=False)
        assert failed.returncode == 1
        assert "1.gz could not be downloaded: HTTP 404" in failed.stdout
        assert "2.gz: the file ends in the middle" in failed.stdout
        assert asked(mirror) == dict.fromkeys(warcs, 1)

        inputs["salvage"] = True
        run_workflow(tmp_path, config)
        assert asked(mirror) == {"1.gz": 1}
        assert len(read_momiji(tmp_path, "momiji")) == 3
        funnel = read_funnel(tmp_path, "momiji")
        assert funnel["records", "response"]["errors"] == 2
        assert funnel["documents", "language_hints"]["rejected"] > 20

        mirror.routes[route_of(mirror, "1.gz")] = warcs["1.gz"]
        assert jobs_run(run_workflow(tmp_path, config, "--until", "harvest"))["harvest"] == 1
        assert asked(mirror) == {"1.gz": 1}

        mirror.routes[route_of(mirror, "2.gz")] = warcs["2.gz"]
        inputs["salvage"] = False
        assert jobs_run(run_workflow(tmp_path, config, "--until", "harvest"))["harvest"] == 1
        assert asked(mirror) == {"2.gz": 1}


def test_many_files_decide_on_the_guesses_at_any_shard_size(tmp_path):
    """Each file has one miss in its sample, which alone proves nothing, and one outside it."""
    urls = [f"http://a.example/{number}" for number in range(2000)]
    pairs = zip(filter(is_sampled, urls), filterfalse(is_sampled, urls), strict=False)
    for number, pair in enumerate(islice(pairs, 19)):
        write_warc(tmp_path / f"in/{number:02}.warc.gz", [each for url in pair for each in capture(url, page(0))])
    for size in (9, 100):
        config = {"input": {"warcs": [str(tmp_path / "in")], "shard_size": size}, "images": {"source": "none"}}
        run_workflow(folder := tmp_path / str(size), config, "--until", "harvest")
        ledgers = sorted((folder / "work/ledgers/harvest").glob("*.json"))
        tables = [folder / file["table"] for ledger in ledgers for file in read_record(ledger).facts["files"]]
        assert [len(list(PAGES.read(table))) for table in tables] == [1] * 16 + [2] * 3


def checked_out(commit, tmp_path):
    archive = subprocess.run(["git", "-C", PROJECT, "archive", commit], capture_output=True)
    if archive.returncode:
        pytest.skip("not in a clone with its history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path / "released", filter="data")
    return tmp_path / "released"


def run_released(released, folder, config, *flags):
    (folder / "old.yaml").write_text(yaml.safe_dump(config))
    files = ("--configfile", released / "config/offline.yaml", folder / "old.yaml")
    command = [sys.executable, "-m", "snakemake", *flags, "--cores", "2", "--directory", folder, *files]
    environment = os.environ | {"PYTHONPATH": str(released / "src")}
    return subprocess.run(command, cwd=released, env=environment, capture_output=True, text=True, timeout=900)


def test_a_run_folder_of_the_first_release_goes_on_without_a_download(tmp_path):
    released = checked_out(FIRST_RELEASE, tmp_path)
    (folder := tmp_path / "run").mkdir()
    with Server({f"/{n}.jpg": picture(n) for n in range(4)}, host="127.0.0.2") as host:
        warcs = {
            f"{n}.gz": members([response(f"http://a{n}.example/", page(n, host.url(f"/{n}.jpg"))), *foreign(n + 1)])
            for n in range(4)
        }
        with common_crawl_mirror(CRAWL, warcs) as mirror:
            inputs = {"crawls": [CRAWL], "base_url": mirror.url(), "shard_size": 2, "limit": 2}
            config = {"input": inputs, "network": NETWORK, "recipes": ["momiji"], "exports": ["momiji"]}
            old = run_released(released, folder, config)
            assert old.returncode == 0, old.stderr[-3000:]
            assert len(asked(host)) == 2
            documents = read_momiji(folder, "momiji")
            opened = with_images(folder / f"results/momiji/momiji/{CRAWL}_0000.jsonl.gz")
            assert [(record, len(jpegs)) for record, jpegs in opened] == [(record, 1) for record in documents]
            counted = read_record(folder / f"work/ledgers/harvest/{CRAWL}_0000.json").ledger.steps

            # A second shard, left with one file read and one missing.
            inputs["limit"], first_two = 4, set(asked(mirror))
            routes = mirror.routes
            turns = iter([True])
            for name in set(warcs) - first_two:
                routes[route_of(mirror, name)] = lambda request, name=name: request.answer(
                    warcs[name] if next(turns, False) else reply(404)
                )
            assert run_released(released, folder, config, "--until", "harvest").returncode == 1
            _, missing = asked(mirror)
            routes[route_of(mirror, missing)] = warcs[missing]

            run_workflow(folder, config)
            assert asked(mirror) == {missing: 1}
            assert set(asked(host)) == {name.replace("gz", "jpg") for name in set(warcs) - first_two}
    for old_record, new in zip(documents, read_momiji(folder, "momiji"), strict=False):
        (old_image,), (image,) = old_record.pop("image_info"), new.pop("image_info")
        assert (new, image) == (new | old_record, image | old_image)  # Later versions add fields.
    assert len(read_momiji(folder, "momiji")) == 4
    steps = read_record(folder / f"work/ledgers/harvest/{CRAWL}_0000.json").ledger.steps
    del steps["documents"]["language_hints"]
    assert steps == counted
    assert not [path for name in ("pages", "partial") for path in (folder / "work" / name).rglob("*.*")]


def test_the_second_releases_stores_go_on_and_are_downloaded_again_once_deleted(tmp_path):
    released, html = checked_out(SECOND_RELEASE, tmp_path), "Content-Type: text/html"
    (folder := tmp_path / "run").mkdir()

    def exported():
        return {row["url"].split("/")[2].removesuffix(".example") for row in read_table(folder, "text", "mine")}

    def unchecked():
        return "NOT applied" in (folder / "results/mine/report.html").read_text(encoding="utf-8")

    with Server({"/0.jpg": picture(0)}, host="127.0.0.2") as host:
        captures = [
            response("http://open.example/", page(0, host.url("/0.jpg"))),
            response("http://noai.example/", page(1), [html, "X-Robots-Tag: noai"]),
            response("http://tdm.example/", page(2), [html, "TDM-Reservation: 1"]),
            response("http://signal.example/", page(3), [html, "Content-Signal: ai-train=no"]),
            response("http://usage.example/", page(4), [html, "Content-Usage: train-ai=n"]),
        ]
        with common_crawl_mirror(CRAWL, {"0.gz": members(captures)}) as mirror:
            # Made-up prose, so that only the language and the opt-outs may judge it.
            recipe = {"name": "mine", "extends": "momiji", "documents": [OPTED_OUT]}
            inputs = {"crawls": [CRAWL], "base_url": mirror.url()}
            config = {"input": inputs, "network": NETWORK, "recipes": [recipe], "exports": ["momiji", "text"]}
            old = run_released(released, folder, config)
            assert old.returncode == 0, old.stderr[-3000:]
            assert (asked(mirror), asked(host)) == ({"0.gz": 1}, {"0.jpg": 1})

            texts = {"wet": "\n".join(prose(random.Random(5), 24)), "chinese": "这是一个中文网页，ドラマ。" * 50}
            wet = [record("conversion", text.encode(), f"http://{name}.example/") for name, text in texts.items()]
            inputs["warcs"] = [str(write_warc(tmp_path / "in/0.warc.wet.gz", wet).parent)]
            run_workflow(folder, config)
            assert (asked(mirror), asked(host)) == ({}, {})
            assert (exported(), unchecked()) == ({"open", "signal", "usage", "wet"}, True)
            assert texts["wet"] in [row["content"] for row in read_table(folder, "text", "mine")]

            for lost in ("store/pages", "ledgers/harvest", "store/images"):
                shutil.rmtree(folder / "work" / lost)
            run_workflow(folder, config)
            assert (asked(mirror), asked(host)) == ({"0.gz": 1}, {"0.jpg": 1})
            assert (exported(), unchecked()) == ({"open", "wet"}, False)
