import gzip
import re

import pytest

from tests.workflow.running import run_workflow

CRAWL = "CC-MAIN-2024-10"


@pytest.mark.slow
def test_jobs_state_their_needs_and_only_those_that_download_go_to_the_network_partition(tmp_path):
    (tmp_path / "work/crawls").mkdir(parents=True)
    paths = "".join(f"crawl-data/{CRAWL}/segments/0/warc/{number}.warc.gz\n" for number in range(150))
    (tmp_path / f"work/crawls/{CRAWL}.paths.gz").write_bytes(gzip.compress(paths.encode()))
    config = {
        "input": {"crawls": [CRAWL], "shard_size": 100, "base_url": "http://127.0.0.1:9/"},
        "network": {"allow": True, "archive_connections": 3},
        "cluster": {"account": 1234, "partition": "cpu", "network_partition": "online"},
    }
    said = run_workflow(tmp_path, config, "--dry-run", offline=False).stdout
    found = re.findall(r"^rule (\w+):.*?resources: ([^\n]*)", said, re.MULTILINE | re.DOTALL)
    jobs = [(rule, dict(pair.split("=") for pair in listed.split(", "))) for rule, listed in found if rule != "all"]
    assert {rule for rule, needs in jobs if needs["slurm_partition"] == "online"} == {
        "download_model",
        "check_guesses",
        "harvest",
        "fetch",
    }
    assert all(needs["slurm_account"] == "1234" and int(needs["mem_mb"]) and int(needs["runtime"]) for _, needs in jobs)
    harvests = [needs for rule, needs in jobs if rule == "harvest"]
    assert sorted((int(needs["runtime"]), needs["archive_connections"]) for needs in harvests) == [
        (160, "1"),
        (310, "1"),
    ]
    assert sum(rule == "fetch" for rule, _ in jobs) == 2
