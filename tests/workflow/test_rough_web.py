"""One run through all that goes wrong in a whole crawl, on loopback."""

import os
import random
import shutil
import signal
import subprocess
import time
from collections import Counter
from contextlib import ExitStack

import pytest

from tests.archives import article, members, prose, response, write_warc
from tests.servers import Server, common_crawl_mirror, for_a_spell, reply, silent
from tests.workflow.running import jobs_run, read_funnel, read_momiji, read_table, run_workflow, workflow_command
from tests.workflow.test_from_the_web import picture
from tsuzuri.planning.models import bundled_path
from tsuzuri.storage.packs import STORE

pytestmark = pytest.mark.slow
CRAWL = "CC-MAIN-2024-10"
BLOGS, BUDGET, BEFORE_THE_KILL = 8, 11, 5
NETWORK = {
    "allow": True,
    "contact": "me@lab.example",
    "allow_private_addresses": True,
    "backoff_seconds": 0.05,
    "timeout_seconds": 3,
    "attempts": 1,
    "host_connections": 1,
}


def page(name, host):
    """With two pictures."""
    text = prose(random.Random(name), 24)
    images = [f'<img src="{host.url(f"/{name}-{number}.jpg")}" alt="写真">' for number in range(2)]
    return response(f"https://{name}.example/", article([text[0], images[0], text[1], images[1], *text[2:]]))


class Web:
    def __init__(self, servers):
        self.delivered, self.stalls = Counter(), True
        hosts = (f"127.0.0.{number}" for number in range(2, 6))
        self.sound, self.busy, self.silent, self.popular = (
            servers.enter_context(Server(host=next(hosts), default=route))
            for route in (self._deliver, for_a_spell(2, reply(503), self._deliver), silent, self._deliver_some)
        )
        blogs = [page(f"blog{number}", self.popular) for number in range(BLOGS)]
        files = {
            "sound.gz": members([page("sound", self.sound), page("silent", self.silent), *blogs]),
            "busy.gz": for_a_spell(2, reply(503), members([page("busy", self.busy)])),
            "cut.gz": members([page("before-the-cut", self.sound), page("in-the-cut", self.sound)])[:-200],
            "missing.gz": reply(404),
        }
        self.mirror = servers.enter_context(common_crawl_mirror(CRAWL, files))

    def _deliver(self, handler):
        if handler.path == "/robots.txt":
            return handler.answer(b"")
        self.delivered[handler.path] += 1
        return handler.answer(picture(handler.path))

    def _deliver_some(self, handler):
        has_had_enough = sum(path.startswith("/blog") for path in list(self.delivered)) >= BEFORE_THE_KILL
        handler.answer(silent if self.stalls and has_had_enough else self._deliver)

    def files_asked(self):
        return Counter(path.rpartition("/")[2] for path in self.mirror.paths())


def kill_once_stored(command, folder, pictures):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as process:
        while sum(index.read_bytes().count(b'"ok"') for index in (folder / STORE).glob("*.index")) < pictures:
            assert process.poll() is None
            time.sleep(0.1)
        os.killpg(process.pid, signal.SIGKILL)


def test_every_picture_that_can_be_had_arrives_once_and_every_loss_is_counted(tmp_path):
    with ExitStack() as servers:
        web = Web(servers)
        config = {
            "input": {"crawls": [CRAWL], "base_url": web.mirror.url(), "shard_size": 4, "salvage": True},
            "recipes": ["momiji"],
            "exports": ["momiji"],
            "images": {"host_budget": BUDGET},
            "network": NETWORK,
        }
        release = "results/momiji/SHA256SUMS"
        kill_once_stored(workflow_command(tmp_path, config, release), tmp_path, 6 + BEFORE_THE_KILL)
        asked_before_the_kill, web.stalls = web.files_asked(), False
        run_workflow(tmp_path, config, release)

    pictures = {
        record["url"][8:].partition(".")[0]: len(record["image_info"]) for record in read_momiji(tmp_path, "momiji")
    }
    blogs = [name for name in pictures if name.startswith("blog")]
    assert pictures == dict.fromkeys(["sound", "busy", "before-the-cut", *blogs], 2) and len(blogs) == BUDGET // 2
    assert web.delivered == {f"/{name}-{number}.jpg": 1 for name in pictures for number in range(2)}

    asked = web.files_asked()
    assert asked["sound.gz"] == asked["cut.gz"] == 1 and asked["busy.gz"] == asked_before_the_kill["busy.gz"] > 1

    left_over = 2 * (BLOGS - len(blogs))
    verdicts = Counter(
        reason for image in read_table(tmp_path, "image_verdicts", "momiji") for reason in image["rejected_by"]
    )
    assert verdicts == {"error:timeout": 2, "error:over_budget": left_over}
    funnel = read_funnel(tmp_path, "momiji")
    assert funnel["images", "fetch"]["errors"] == 2 + left_over
    assert funnel["records", "response"]["errors"] == 2


def test_under_a_scheduler_a_fetch_job_stops_in_time_and_is_submitted_again(tmp_path):
    """The least limit that a job can have is a minute, of which it works for half."""
    with Server({"/robots.txt": b""}, host="127.0.0.2", default=picture(0)) as host:
        write_warc(tmp_path / "a.warc.gz", [page(f"blog{number}", host) for number in range(8)])
        network = NETWORK | {"host_requests_per_second": 0.5}
        config = {"input": {"warcs": ["a.warc.gz"]}, "recipes": ["momiji"], "exports": ["momiji"], "network": network}
        run_workflow(tmp_path, config, "--until", "index")
        submit = "sh -c 'sh $0 >>node.log 2>&1 & echo 1'"
        scheduler = ["--executor", "cluster-generic", "--cluster-generic-submit-cmd", submit, "--jobs", "1"]
        limits = ["--set-resources", "fetch:runtime=1", "--seconds-between-status-checks", "1"]
        run_workflow(tmp_path, config, "work/fetched/000.parquet", *scheduler, *limits)
    assert "stopped before its time limit" in (tmp_path / "node.log").read_text()
    assert [count for path, count in Counter(host.paths()).items() if path != "/robots.txt"] == [1] * 16


def test_a_model_in_the_run_folder_outlives_a_rerun_of_its_download(tmp_path):
    """The network is not allowed, so a download would fail."""
    model = tmp_path / "models/lid.176.ftz"
    model.parent.mkdir()
    shutil.copyfile(bundled_path("language"), model)
    config = {"models": {"language": "publisher"}}
    assert jobs_run(run_workflow(tmp_path, config, "models/lid.176.ftz", "--force")) == {"download_model": 1}
    assert model.read_bytes() == bundled_path("language").read_bytes()
