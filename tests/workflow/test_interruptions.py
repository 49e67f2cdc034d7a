import fcntl
import os
import random
import signal
import subprocess
import time
from contextlib import suppress

import pytest

from tests.archives import article, members, prose, response, write_warc
from tests.workflow.running import read_checksums, read_funnel, run_workflow, workflow_command

pytestmark = pytest.mark.slow

ROUNDS = int(os.environ.get("TSUZURI_KILL_ROUNDS", "1"))
KILLS_PER_ROUND = int(os.environ.get("TSUZURI_KILLS_PER_ROUND", "4"))


def kill_after(command, share, delay):
    """Kill Snakemake and its jobs a moment after that share of the work left. False if the run ended first."""
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True, start_new_session=True
    ) as process:
        jobs = int(next(line for line in process.stderr if line.startswith("total")).split()[1])
        finished = (line for line in process.stderr if line.startswith("Finished jobid"))
        for _ in range(int(share * (jobs - 1))):  # The last job is `all`, which does nothing.
            next(finished)
        time.sleep(delay)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    return process.returncode == -signal.SIGKILL


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_run_that_is_killed_at_random_moments_resumes_to_the_same_bytes(sample_run, tmp_path, seed):
    rng = random.Random(seed)
    for kills_left in range(KILLS_PER_ROUND, 0, -1):
        assert kill_after(workflow_command(tmp_path), 1 - rng.random() ** (1 / kills_left), rng.uniform(0, 0.4))
    run_workflow(tmp_path)
    assert read_checksums(tmp_path) == read_checksums(sample_run)
    assert not list((tmp_path / "results").rglob("*.partial"))


def test_a_shard_resumes_at_the_file_that_failed_and_salvage_counts_the_damage(tmp_path):
    pages = [response(f"http://a.example/{n}", article(prose(random.Random(n)))) for n in range(4)]
    first = write_warc(tmp_path / "in/1.warc.gz", pages[:1])
    second = tmp_path / "in/2.warc.gz"
    second.write_bytes(members(pages[1:])[:-20])
    config = {"input": {"warcs": ["in"], "shard_size": 2}, "images": {"source": "none"}, "exports": ["momiji"]}

    failed = run_workflow(tmp_path, config, check=False)
    assert failed.returncode == 1
    assert (
        f"in/2.warc.gz: the file ends in the middle of the gzip member at offset {len(members(pages[1:3]))}"
        in failed.stdout[-700:]
    )
    assert "Traceback" not in failed.stdout
    assert not (tmp_path / "results").exists() or not list((tmp_path / "results").rglob("*.*"))

    # Were the first file read again, these bytes would fail the shard.
    before = first.stat()
    original = first.read_bytes()
    first.write_bytes(bytes(before.st_size))
    os.utime(first, ns=(before.st_atime_ns, before.st_mtime_ns))
    second.write_bytes(members(pages[1:]))
    run_workflow(tmp_path, config)
    assert read_funnel(tmp_path)["documents", "html"]["kept"] == 4

    first.write_bytes(original)
    second.write_bytes(members(pages[1:])[:-200])
    config["input"]["salvage"] = True
    assert "salvaged 2.warc.gz" in run_workflow(tmp_path, config).stdout
    funnel = read_funnel(tmp_path)
    assert (funnel["records", "response"]["errors"], funnel["documents", "html"]["kept"]) == (1, 3)


def test_a_second_run_in_a_busy_folder_is_refused_and_changes_nothing(sample_copy):
    plan = (sample_copy / "work/plan.jsonl").read_bytes()
    with (sample_copy / "work/.lock").open("w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX, 1, 0)
        refused = run_workflow(sample_copy, {"recipes": ["momiji"]}, check=False)
    assert refused.returncode == 1
    assert "Another run is at work" in refused.stdout
    assert (sample_copy / "work/plan.jsonl").read_bytes() == plan


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", tmp_path], capture_output=True).returncode:
        pytest.skip("mounting a small file system needs root")
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


def test_a_full_disk_fails_clearly_and_loses_nothing(sample_run, small_disk):
    run_workflow(small_disk, None, "--until", "harvest")
    harvested = {path: path.stat().st_mtime_ns for path in small_disk.glob("work/store/pages/*/*")}
    disk = os.statvfs(small_disk)
    (small_disk / "ballast").write_bytes(bytes(disk.f_bavail * disk.f_frsize - 250_000))
    failed = run_workflow(small_disk, check=False)
    assert failed.returncode == 1
    assert "the disk or your quota is full" in failed.stdout or "No space left on device" in failed.stdout[-500:]

    (small_disk / "ballast").unlink()
    run_workflow(small_disk)
    assert read_checksums(small_disk) == read_checksums(sample_run)
    assert {path: path.stat().st_mtime_ns for path in small_disk.glob("work/store/pages/*/*")} == harvested
