"""Our own public records, rebuilt from the WARC files."""

import gzip
import hashlib
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from itertools import accumulate
from pathlib import Path

import pytest

from tests.exports.readers import jsonl, tar_samples
from tests.regeneration.conftest import QUICK
from tests.servers import Server, in_turn, reply, static
from tsuzuri.config.network import Network
from tsuzuri.regeneration import spans
from tsuzuri.regeneration.pictures import fetch_pictures
from tsuzuri.text.private.contacts import EMAIL_MASK

pytestmark = pytest.mark.slow


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.gz")}


@pytest.fixture
def archive(run, monkeypatch):
    """It is asked for each record alone, so that requests count records."""
    monkeypatch.setattr(spans, "MANY_RECORDS", 1000)
    with Server({f"/{name}": data for name, data in files_in(run / "sample/warcs").items()}) as server:
        server.flags = "--archive", server.url(), "--allow-network"
        yield server


@pytest.fixture
def public(run):
    return jsonl(run / "results/default/public")


@pytest.fixture
def full(run):
    return jsonl(run / "results/default/momiji")


@pytest.mark.parametrize("recipe", ["default", "momiji"])
def test_public_and_the_archive_give_momiji_again_byte_for_byte(run, archive, regenerate, recipe):
    release = run / "results" / recipe
    assert regenerate(*archive.flags, "--cores", "2", inputs=[release / "public"]) == 0
    assert files_in(regenerate.output) == files_in(release / "momiji") and regenerate.problems() == {}
    assert files_in(regenerate.output / "text") == files_in(release / "jsonl/text")
    pairs = [sample["json"] for sample in tar_samples(release, "pairs")]
    assert regenerate.records("pairs") == [
        {key: value for key, value in pair.items() if key not in ("similarity", "scores")} for pair in pairs
    ]
    pages = len(regenerate.records()) + len(regenerate.records("text")) + len({pair["doc_id"] for pair in pairs})
    assert len(archive.log) == pages > 0
    assert all(request.headers["Range"] for request in archive.log)


def test_the_pictures_of_pairs_are_fetched_and_checked(run, regenerate):
    pairs = [sample["json"] for sample in tar_samples(run / "results/default", "pairs")][:3]
    pictures = {hashlib.sha256(data).hexdigest(): data for data in map(Path.read_bytes, run.glob("sample/images/*"))}
    with Server({"/0": pictures[pairs[0]["sha256"]], "/1": pictures[pairs[0]["sha256"]] + b" "}) as site:
        moved = [pair | {"url": site.url(f"/{number}")} for number, pair in enumerate(pairs)]
        network = Network(allow=True, allow_private_addresses=True, **QUICK)
        problems = fetch_pictures(moved, regenerate.output / "pairs/a.tar", network)
    (sample,) = tar_samples(regenerate.output, "pairs")
    assert (sample["__key__"], sample["txt"], sample["jpg"].width) == tuple(map(pairs[0].get, ("key", "text", "width")))
    assert sorted(problem["url"][-1] for problem in problems) == ["1", "2"]


def test_the_sample_needs_every_kind_of_replay(public, full):
    """Or the test above would prove little."""
    assert any(record["replay"]["removed_lines"] for record in public)
    assert any(EMAIL_MASK in record["text"] for record in full)


def test_a_file_with_many_wanted_records_is_streamed_and_resumed(run, regenerate, public, full):
    warcs = files_in(run / "sample/warcs")
    starts = dict(zip(warcs, accumulate(map(len, warcs.values()), initial=0), strict=False))
    joined = [
        r | {"warc_filename": "all.gz", "warc_offset": starts[r["warc_filename"]] + r["warc_offset"]} for r in public
    ]
    regenerate.give([*joined, joined[0]])
    regenerate.configure("", archive_attempts=2)
    whole = b"".join(warcs.values())
    with Server({"/all.gz": in_turn(static(whole, drop_after=10), whole)}) as server:
        assert regenerate("--archive", server.url(), "--allow-network") == 0
    assert regenerate.records() == [*full, full[0]]
    assert len(server.log) == 2  # The stream and its resumption.


def test_common_crawl_paths_need_no_archive_flag(archive, regenerate, public, full, tmp_path):
    archive.routes = {f"/crawl-data/CC-MAIN-2024-10{path}": data for path, data in archive.routes.items()}
    regenerate.give(r | {"warc_filename": f"crawl-data/CC-MAIN-2024-10/{r['warc_filename']}"} for r in public[:2])
    regenerate.configure(f"input: {{base_url: '{archive.url()}'}}")
    assert regenerate("--allow-network") == 0 and regenerate.records() == full[:2]


def test_a_folder_serves_as_the_archive_also_for_records_without_an_offset(run, regenerate, public, full, tmp_path):
    folder = shutil.copytree(run / "sample/warcs", tmp_path / "archive/deep")
    whole = folder / public[0]["warc_filename"]
    whole.write_bytes(gzip.compress(gzip.decompress(whole.read_bytes())))
    unlocated = {"warc_offset": None, "warc_length": None}
    regenerate.give(record | unlocated if record["warc_filename"] == whole.name else record for record in public)
    assert regenerate("--archive", folder.parent) == 0 and regenerate.records() == full


def test_a_limit_can_be_raised_and_nothing_is_fetched_twice(archive, regenerate, public, full):
    regenerate.give(public)
    for flags, count in ((["--limit", "3"], 3), (["--limit", "2"], 3), ([], len(full)), ([], len(full))):
        assert regenerate(*archive.flags, *flags) == 0
        assert regenerate.records() == full[:count] and len(archive.log) == count
    (regenerate.output / "records.jsonl.gz").unlink()
    assert regenerate(*archive.flags) == 0 and regenerate.records() == full
    regenerate.give(public[1:2])  # As after a takedown.
    assert regenerate(*archive.flags) == 0 and regenerate.records() == full[1:2]


def test_a_killed_run_resumes(archive, regenerate, public, full):
    regenerate.give(public)
    stalled, routes = f"/{public[-1]['warc_filename']}", dict(archive.routes)
    archive.routes[stalled] = lambda handler: handler.server.stopped.wait()
    late = sum(f"/{record['warc_filename']}" == stalled for record in public)
    command = [
        sys.executable,
        "-c",
        "from tsuzuri.commands.main import main; main()",
        *regenerate.arguments(*archive.flags),
    ]

    def stored():
        journal = f"file:{regenerate.output}/.progress/records.jsonl.gz.sqlite?mode=ro"
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(journal, uri=True)) as database:
            return database.execute("SELECT count(*) FROM outcomes").fetchone()[0]

    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        deadline = time.monotonic() + 60
        while stored() != len(public) - late and time.monotonic() < deadline:
            time.sleep(0.05)
        assert regenerate(*archive.flags) == 1  # The folder is taken.
        process.send_signal(signal.SIGKILL)
        process.communicate(timeout=20)  # Ends once the workers, which share the pipe, are gone too.
    archive.routes, archive.log = routes, []
    assert regenerate(*archive.flags) == 0
    assert regenerate.records() == full and len(archive.log) == late


def test_an_archive_failure_is_reported_and_tried_again(archive, regenerate, public, full):
    regenerate.give([public[0], public[-1]])
    name = f"/{public[0]['warc_filename']}"
    archive.routes[name] = in_turn(reply(503), static(archive.routes[name]))
    assert regenerate(*archive.flags) == 1
    ((status, detail),) = regenerate.problems().values()
    assert status == "failed" and "HTTP 503" in detail and regenerate.records() == full[-1:]
    assert regenerate(*archive.flags) == 0
    assert regenerate.records() == [full[0], full[-1]] and regenerate.problems() == {}


def test_an_archive_that_is_down_ends_the_run_early(archive, regenerate, public, capsys):
    regenerate.give(public[0] | {"warc_filename": f"{number}.warc.gz"} for number in range(500))
    assert regenerate(*archive.flags) == 1
    assert "keeps failing" in capsys.readouterr().err and len(archive.log) < 60


def test_what_does_not_match_its_record_stays_out_of_the_output(archive, regenerate, public, full):
    other_text, other_bytes, huge = public[0] | {"text_sha256": "0"}, public[1] | {"warc_offset": 7}, public[2]
    regenerate.give([other_text, other_bytes, huge | {"warc_length": 1 << 40}, public[3]])
    assert regenerate(*archive.flags) == 0
    assert [status for status, _ in regenerate.problems().values()] == ["changed", "failed", "failed"]
    assert regenerate.records() == full[3:4] and regenerate.records("changed") == full[:1]


def test_a_record_cannot_choose_the_server(archive, regenerate, public, full):
    with Server() as elsewhere:
        regenerate.give([public[0] | {"warc_filename": elsewhere.url(f"/old/{public[0]['warc_filename']}")}])
        assert regenerate("--allow-network") == 1
        assert regenerate(*archive.flags) == 0 and regenerate.records() == full[:1]
        assert elsewhere.log == []


def test_the_network_must_be_allowed(archive, regenerate, public, capsys):
    regenerate.give(public)
    assert regenerate("--archive", archive.url()) == 1
    assert "--allow-network" in capsys.readouterr().err and archive.log == []
