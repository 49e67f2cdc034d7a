"""What is downloaded, and when: with missing and damaged files, changed settings, and a run folder of 0.1.0."""

import io
import os
import random
import subprocess
import sys
import tarfile
from collections import Counter

import pytest
import yaml

from tests.archives import article, members, prose, response
from tests.servers import Server, common_crawl_mirror, reply
from tests.warc.captures import capture, foreign
from tests.workflow.running import PROJECT, jobs_run, read_funnel, read_momiji, run_workflow
from tests.workflow.test_from_the_web import picture
from tsuzuri.exports.image_access import with_images
from tsuzuri.storage.ledgers import read_record

pytestmark = pytest.mark.slow
CRAWL = "CC-MAIN-2024-10"
RELEASED = "1cef287"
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


@pytest.fixture
def released(tmp_path):
    archive = subprocess.run(["git", "-C", PROJECT, "archive", RELEASED], capture_output=True)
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


def test_a_run_folder_of_the_first_release_goes_on_without_a_download(released, tmp_path):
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
    for old_record, record in zip(documents, read_momiji(folder, "momiji"), strict=False):
        (old_image,), (image,) = old_record.pop("image_info"), record.pop("image_info")
        assert (record, image) == (record | old_record, image | old_image)  # Later versions add fields.
    assert len(read_momiji(folder, "momiji")) == 4
    steps = read_record(folder / f"work/ledgers/harvest/{CRAWL}_0000.json").ledger.steps
    del steps["documents"]["language_hints"]
    assert steps == counted
    assert not [path for name in ("pages", "partial") for path in (folder / "work" / name).rglob("*.*")]
