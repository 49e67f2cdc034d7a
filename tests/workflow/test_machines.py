"""The profiles against programs that answer as Miyabi's and TSUBAME's are reported to."""

import subprocess
import time
from types import SimpleNamespace

import pytest
import yaml
from snakemake.utils import format as filled

from tests.workflow.running import PROJECT, run_workflow
from tests.workflow.stand_ins import fake_program
from tsuzuri.config.settings import Config
from tsuzuri.planning.plan import Plan, Shard
from tsuzuri.planning.resources import resources
from tsuzuri.planning.stage import Needs

BANNER = "Miyabi scheduled stop time: 2025/03/26(Wed) 09:00:00 (Remain: 7days)"
ENDED = f"{BANNER}\n\nNo unfinished job found."


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "logs/cluster").mkdir(parents=True)
    return tmp_path / "logs/cluster"


def status(folder, answer, unlisted_for=0):
    (folder / "logs/cluster/7.gone").write_text(str(int(time.time()) - unlisted_for))
    fake_program(folder, "qdel", "touch deleted")
    environment = fake_program(folder, "qstat", f"echo '{answer}'")
    command = ["sh", PROJECT / "scripts/job_status.sh", "pbs", "7.pbs1"]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).strip()


@pytest.mark.parametrize(
    ("answer", "fails_after", "is_cancelled"),
    [
        ("Job Id: 7.pbs1\n    job_state = Q", None, False),
        (f"{BANNER}\nJOB_ID JOB_NAME STATUS\n7      extract  QUEUED", None, False),
        ("qstat: Unknown Job Id 7.pbs1", 60, False),
        ("qstat: 7.pbs1 Job has finished, use -x or -H to obtain historical job information", 60, False),
        (ENDED, 60, False),
        ("ジョブ 7 は見つかりません", 330, True),
        ("Connection refused", 3600, True),
    ],
)
def test_no_answer_keeps_a_lost_job_running(tmp_path, notes, answer, fails_after, is_cancelled):
    assert status(tmp_path, answer, (fails_after or 10**6) - 20) == "running"
    assert status(tmp_path, answer, fails_after or 10**6) == ("failed" if fails_after else "running")
    assert (tmp_path / "deleted").exists() == is_cancelled


def test_a_job_that_pbs_will_never_start_is_cancelled(tmp_path, notes):
    assert status(tmp_path, "job_state = H\ncomment = job held, too many failed attempts to run") == "failed"
    assert (tmp_path / "deleted").exists()


def test_a_jobs_own_notes_count_for_more_than_an_unknown_answer(tmp_path, notes):
    (notes / "7.alive").touch()
    assert [status(tmp_path, "?", 1000) for _ in range(2)] == ["running", "failed"]
    for exit_status, expected in enumerate(["success", "failed"]):
        (notes / "7.exit").write_text(f"{exit_status}\n")
        assert status(tmp_path, ENDED) == expected


def submit(folder, profile, qsub, cluster=None, gpu=False, attempt=1, **variables):
    needs = resources(
        Plan(Config(cluster=cluster), False, {}, {}, shards={"a_0": Shard("a", 1, False, False)}),
        Needs(8000, 5, "run", gpu=gpu),
    )
    values = SimpleNamespace(**{name: need({}, attempt) for name, need in needs.items()})
    template = yaml.safe_load((PROJECT / "profiles" / profile / "config.yaml").read_text())[
        "cluster-generic-submit-cmd"
    ]
    line = filled(template, name="score", threads=2, resources=values)
    fake_program(folder, "sleep", "echo >>waited; rm -f logs/cluster/3.queued")
    environment = fake_program(folder, "qsub", qsub) | {"TSUZURI_SCRIPTS": str(PROJECT / "scripts"), **variables}
    return subprocess.run(
        f"{line} start/job.sh", shell=True, cwd=folder, env=environment, text=True, capture_output=True
    )


PBS, GRID = "-V -S /bin/sh -N score -j oe -o logs/cluster/", "-terse -cwd -V -S /bin/sh -N score -j y -o logs/cluster/"
TSUBAME = {"machine": "tsubame", "account": "lab"}


@pytest.mark.parametrize(
    ("profile", "options", "expected"),
    [
        ("pbs", {"TSUZURI_QSUB": "-m n"}, f"{PBS} -l select=1:ncpus=2:mem=8000mb -l walltime=900 -m n"),
        (
            "pbs",
            {"cluster": {"account": "$lab", "partition": "q"}, "gpu": True},
            f"{PBS} -q q -P $lab -l select=1:ncpus=2:mem=8000mb:ngpus=1 -l walltime=900",
        ),
        (
            "pbs",
            {"cluster": {"machine": "miyabi", "account": "lab", "partition": "c", "gpu_partition": "g"}, "gpu": True},
            f"{PBS} -q g -W group_list=lab -l select=1 -l walltime=900",
        ),
        (
            "gridengine",
            {"cluster": {"account": "lab"}, "gpu": True},
            f"-A lab {GRID} -l mem_free=8000M,gpu=1 -l h_rt=900",
        ),
        ("gridengine", {"cluster": TSUBAME}, f"-g lab {GRID} -l cpu_4=1 -l h_rt=900"),
        ("gridengine", {"cluster": TSUBAME, "attempt": 2}, f"-g lab {GRID} -l cpu_8=1 -l h_rt=1800"),
        (
            "gridengine",
            {"cluster": TSUBAME | {"resource_type": "cpu_16"}, "gpu": True},
            f"-g lab {GRID} -l gpu_1=1 -l h_rt=900",
        ),
    ],
)
def test_what_qsub_is_given(tmp_path, profile, options, expected):
    done = submit(tmp_path, profile, f'echo "$@" >given; echo "{BANNER}"; echo 7.pbs1', **options)
    assert (done.stdout, (tmp_path / "given").read_text()) == ("7.pbs1\n", f"{expected} start/job.sh\n")


@pytest.mark.parametrize(
    ("refusal", "queued_by", "is_submitted"),
    [
        ("qsub: would exceed complex's per-project limit", None, True),
        ("job rejected: only 4 jobs are allowed per user", None, True),
        ("投入できません", "start", True),
        ("投入できません", "an earlier start", False),
        ("qsub: Job violates queue and/or server resource limits", None, False),
        ("qsub: Bad GID for job execution", None, False),
    ],
)
def test_a_full_queue_is_waited_for_and_a_mistake_is_not(tmp_path, notes, refusal, queued_by, is_submitted):
    if queued_by:
        (notes / "3.queued").write_text(f"{queued_by}\n")
    done = submit(tmp_path, "pbs", f'[ -e waited ] && echo 7 && exit; echo "{refusal}" >&2; exit 38')
    assert (done.stdout, done.returncode) == (("7\n", 0) if is_submitted else ("", 1))
    assert refusal in done.stderr


def test_the_wait_for_room_ends(tmp_path):
    assert submit(tmp_path, "pbs", "echo the queue is full; exit 1", TSUZURI_QUEUE_WAIT="0").returncode == 1


def test_the_whole_node_script_asks_each_scheduler_for_a_node():
    script = (PROJECT / "profiles/whole-node.sh").read_text()
    assert all(line in script for line in ("\n#PBS -l select=1 ", "\n#$ -l node_f=1\n", "\n#SBATCH --nodes=1 "))


MIYABI_QSUB = """
case "$*" in *"-W group_list=lab"*) ;; *) echo "no group" >&2; exit 1 ;; esac
if mkdir slot 2>/dev/null; then :; else echo >>refused; echo "投入できません" >&2; exit 1; fi
echo >>submitted; job=$(wc -l <submitted)
for script; do :; done
# The first job is killed before it can leave a note.
([ $job = 1 ] || PBS_JOBID=$job.opbs sh "$script"; /bin/sleep 0.5; rmdir slot) >/dev/null 2>&1 &
echo $job >slot.job; echo $job.opbs
"""


@pytest.mark.slow
def test_a_run_on_miyabi_outlives_a_killed_job_and_a_queue_of_one(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.jsonl").write_text('{"text": "猫"}', encoding="utf-8")
    fake_program(tmp_path, "qsub", MIYABI_QSUB)
    qstat = f'[ -d slot ] && [ "$2" = "$(cat slot.job).opbs" ] && echo "job_state = R" || echo "{ENDED}"'
    environment = fake_program(tmp_path, "qstat", qstat) | {"TSUZURI_LATENCY_WAIT": "1"}
    config = {"input": {"jsonl": ["*.jsonl"]}, "cluster": {"machine": "miyabi", "account": "lab"}}
    tables = [f"work/documents/parquet/jsonl_000{number}.parquet" for number in range(2)]
    flags = ("--profile", PROJECT / "profiles/pbs", "--seconds-between-status-checks", "1", "--retries", "1")
    run_workflow(tmp_path, config, *tables, *flags, env=environment)
    assert all((tmp_path / table).exists() for table in tables)
    assert ((tmp_path / "submitted").read_text(), (tmp_path / "refused").exists()) == ("\n" * 3, True)
