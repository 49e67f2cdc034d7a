"""The profiles on real one-node clusters, and the batch script for a whole node.

TSUZURI_SLURM and TSUZURI_GRIDENGINE each hold a queue, and then any command that must precede the scheduler's own.
"""

import os
import random
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
import yaml
from snakemake.profiles import ProfileConfigFileParser

from tests.archives import article, members, prose, response
from tests.servers import Server, endless, in_turn
from tests.workflow.running import OFFLINE, PROJECT, read_checksums, read_momiji, run_workflow
from tests.workflow.stand_ins import fake_program

ONE_SHARD = {"input": {"shard_size": 100}, "exports": ["momiji", "text"]}
"""The sample in few jobs, since each starts Snakemake anew on its node."""
STATUS = PROJECT / "scripts/job_status.sh"
SUBMIT = {"slurm": "sbatch --parsable --hold", "gridengine": "qsub -terse -h"}
CANCEL = {"slurm": "scancel", "gridengine": "qdel"}


@pytest.fixture(params=["slurm", "gridengine"])
def cluster(request, tmp_path):
    """The scheduler's name, its queue, and a function that runs a command where it can be reached."""
    variable = f"TSUZURI_{request.param.upper()}"
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set; .ci/run shows how")
    queue, *prefix = os.environ[variable].split()

    def call(*command, **options):
        done = subprocess.run(
            [*prefix, *map(str, command)], cwd=tmp_path, capture_output=True, text=True, timeout=900, **options
        )
        assert done.returncode == 0, done.stderr[-5000:]
        return done

    return request.param, queue, call


@pytest.fixture(scope="module")
def local_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    run_workflow(folder, ONE_SHARD, offline=False)
    return folder


@pytest.mark.slow
def test_a_cluster_gives_the_local_bytes(cluster, local_run, tmp_path):
    scheduler, queue, call = cluster
    (tmp_path / "my.yaml").write_text(yaml.safe_dump(ONE_SHARD | {"cluster": {"partition": queue}}))
    quick = ("--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1")
    tsuzuri = Path(sys.executable).with_name("tsuzuri")
    call(tsuzuri, "run", "--profile", scheduler, "--directory", "my run", "--configfile", "my.yaml", *quick)
    (log,) = tmp_path.glob("my run/.snakemake/log/*")
    assert log.read_text().count("with external jobid") + log.read_text().count("with SLURM jobid") >= 12
    assert read_checksums(tmp_path / "my run") == read_checksums(local_run)


@pytest.mark.slow
def test_a_job_that_left_the_queue_without_a_word_has_failed(cluster, tmp_path):
    scheduler, _, call = cluster
    (tmp_path / "logs/cluster").mkdir(parents=True)

    def status(job, wait):
        return call("env", f"TSUZURI_LATENCY_WAIT={wait}", "sh", STATUS, scheduler, job).stdout.strip()

    job = call(*SUBMIT[scheduler].split(), input="#!/bin/sh\n").stdout.strip()
    assert status(job, 0) == "running"
    call(CANCEL[scheduler], job)
    assert [status(job, 60), status(job, 0), status(987654, 0)] == ["running", "failed", "failed"]


@pytest.mark.parametrize(("storage", "executor"), [("slurmdbd", "slurm"), ("none", "cluster-generic")])
def test_slurm_uses_accounting_where_there_is_one(storage, executor, tmp_path, monkeypatch):
    said = f"echo AccountingStorageType = accounting_storage/{storage}"
    monkeypatch.setenv("PATH", fake_program(tmp_path, "scontrol", said)["PATH"])
    with (PROJECT / "profiles/slurm/config.yaml").open() as profile:
        assert ProfileConfigFileParser().parse(profile)["executor"] == executor


@pytest.mark.slow
def test_a_whole_node_job_stops_in_time_and_the_next_one_finishes(tmp_path):
    warcs = [members([response(f"http://a{n}.example/", article(prose(random.Random(n), 24)))]) for n in range(2)]
    with Server({"/0.gz": warcs[0], "/1.gz": in_turn(endless(b"\x1f", pause=1), warcs[1])}) as server:
        config = yaml.safe_load(OFFLINE.read_text()) | {
            "input": {"warcs": [server.url("/0.gz"), server.url("/1.gz")], "shard_size": 2},
            "network": {"allow": True, "contact": "me@lab.example"},
            "images": {"source": "none"},
            "recipes": ["momiji"],
            "exports": ["momiji"],
        }
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
        # The script's clock: eleven hours are over when the test says so, and the grace at once.
        waiting = "until [ -e late ]; do /bin/sleep 0.1; done"
        fake_program(tmp_path, "sleep", f"case $1 in 11h) {waiting} ;; 50m) /bin/sleep 1 ;; *) /bin/sleep $1 ;; esac")
        environment = fake_program(tmp_path, "qsub", 'echo "$@" >>submitted') | {"TSUZURI_QSUB": "-g lab"}
        script = ["bash", PROJECT / "profiles/whole-node.sh"]
        # A test run that was started in the background would hand on its deafness to SIGINT.
        hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        with subprocess.Popen(script, cwd=tmp_path, env=environment, preexec_fn=hear) as first:
            while "/1.gz" not in server.paths() and first.poll() is None:
                time.sleep(0.1)
            (tmp_path / "late").touch()
        assert (first.returncode, (tmp_path / "submitted").read_text()) == (0, "-g lab whole-node.sh\n")
        assert "Traceback" not in (tmp_path / "logs/harvest/warcs_0000.log").read_text()
        assert not list(tmp_path.rglob("*.partial"))

        (tmp_path / "late").unlink()
        assert subprocess.run(script, cwd=tmp_path, env=environment, timeout=600).returncode == 0
        assert server.paths() == ["/0.gz", "/1.gz", "/1.gz"]
    assert (tmp_path / "submitted").read_text() == "-g lab whole-node.sh\n"
    assert len(read_momiji(tmp_path, "momiji")) == 2
