"""One run on loopback, watched while it waits, fails and is finished."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from random import Random

import pytest
import yaml

from tests.archives import article, members, prose, response
from tests.servers import Server
from tests.workflow.running import PROJECT, read_momiji
from tsuzuri.commands.main import main

pytestmark = pytest.mark.slow
TSUZURI = [sys.executable, "-c", "import sys; from tsuzuri.commands.main import main; sys.exit(main())"]
OUTPUT = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}


def warc(number):
    return members([response(f"http://a.example/{number}", article(prose(Random(number), 40)))])


@pytest.fixture
def status(tmp_path, capsys):
    def ask(*flags):
        assert main(["status", "--directory", str(tmp_path), *flags]) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if flags else printed

    return ask


def on_a_terminal(command):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(command, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"})
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as screen:  # noqa: PTH123
        while chunk := screen.read(4096):
            shown += chunk
    assert process.wait() == 0, shown
    return shown.decode()


def test_a_run_is_followed_from_its_start_to_its_end(tmp_path, status):
    go_on = threading.Event()
    with Server(
        {"/0.warc.gz": warc(0), "/1.warc.gz": lambda handler: go_on.wait(120) and handler.answer(b"junk")}
    ) as server:
        config = {
            "input": {"warcs": [server.url(f"/{number}.warc.gz") for number in (0, 1)], "shard_size": 1},
            "network": {"allow": True, "allow_private_addresses": True},
            "images": {"source": "none"},
            "exports": ["momiji"],
            "recipes": [{"name": "all"}],
        }
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
        command = [*TSUZURI, "run", "--offline", "--directory", str(tmp_path), "--cores", "2"]
        with subprocess.Popen(command, **OUTPUT) as run:
            try:
                while run.poll() is None and not (
                    (tmp_path / "work/progress.json").exists()
                    and (now := status("--json"))["stages"]["harvest"]["done"]
                ):
                    time.sleep(0.5)
            finally:
                go_on.set()
            failed = run.communicate()[0]
        assert (now["state"], now["files_read"], now["files_total"]) == ("running", 1, 2)
        assert now["stages"]["harvest"] == {"total": 2, "done": 1, "running": 1, "failed": 0}
        assert now["seconds_left"] > 0

        message, log = re.fullmatch(r".*\n(Error: .*)\n  Log: (.*)\n", failed, re.DOTALL).groups()
        assert run.returncode == 1 and len(failed.splitlines()) < 20
        assert message.startswith("Error: harvest ") and "1.warc.gz" in message
        assert message in (tmp_path / log).read_text()
        assert (status("--json")["state"], len(status("--json")["failures"])) == ("failed", 1)
        assert message.removeprefix("Error: ") in status()

        server.routes["/1.warc.gz"] = warc(1)
        shown = on_a_terminal(command)
    assert re.search(r"harvest [^\n]* 1/2.*\x1b\[\d+A.*harvest [^\n]* 2/2", shown, re.DOTALL)
    assert shown.splitlines()[-1].endswith("results/all/report.html")
    after = status("--json")
    assert (after["state"], after["files_read"], after["failures"]) == ("finished", 2, [])
    assert after["documents_kept"] == {"all": {"interleaved": len(read_momiji(tmp_path, "all"))}}
    assert after["disk_bytes"]["results"] == sum(p.stat().st_size for p in tmp_path.glob("results/**/*") if p.is_file())

    # As a kill leaves it, and then as 0.1.0 does.
    state = tmp_path / "work/progress.json"
    killed = json.loads(state.read_text()) | {"outcome": "running"}
    killed["stages"]["report"] |= {"done": 0, "running": 1}
    state.write_text(json.dumps(killed))
    assert status().startswith("Stopped after ")
    state.unlink()
    shutil.rmtree(tmp_path / "work/ledgers/extract")
    assert status("--json")["state"] == "finished"


def test_the_readmes_command_shows_each_stage_in_few_lines(tmp_path, status):
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "--directory", str(tmp_path)]
    lines = subprocess.run(command, cwd=PROJECT, check=True, **OUTPUT).stdout.splitlines()
    assert len(lines) < 40 and not any("rule " in line for line in lines)
    after = status("--json")
    for stage, jobs in after["stages"].items():
        assert any(f"] {stage} {jobs['total']}/{jobs['total']} done; " in line for line in lines)
    assert any(re.search(r"about \d+ \w+ left", line) for line in lines)
    assert 0 < after["images_fetched"] < after["image_urls_tried"]
    for flag in ("--dry-run", "-p"):
        assert "rule report:" in subprocess.run([*command, flag, "-R", "report"], cwd=PROJECT, **OUTPUT).stdout


def test_an_interrupted_run_has_stopped_and_not_failed(tmp_path, status):
    command = [*TSUZURI, "run", "--directory", str(tmp_path), "--cores", "1"]
    # A shell's background job, such as these tests may be, hands on that it ignores the signal.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, start_new_session=True, preexec_fn=heed, **OUTPUT) as run:
        next(line for line in run.stdout if " done; " in line)
        os.killpg(run.pid, signal.SIGINT)
        said = run.stdout.read()
    assert "The run has stopped." in said and "Error" not in said
    assert (status("--json")["state"], status("--json")["failures"]) == ("stopped", [])


def test_a_folder_without_a_run_gets_one_line(tmp_path, capsys):
    assert main(["status", "--directory", str(tmp_path)]) == 1
    assert "is not a run folder" in capsys.readouterr().err
