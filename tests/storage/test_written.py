"""A release deletes only what a run wrote."""

from pathlib import Path

import pytest

from tsuzuri.core.ledger import Ledger
from tsuzuri.storage import written
from tsuzuri.storage.ledgers import JobRecord, checksums_of, write_record

RELEASE = Path("results/default")
OURS, THEIRS = RELEASE / "momiji/warcs_0001.jsonl.gz", RELEASE / "momiji/checked_2024.jsonl.gz"


@pytest.fixture(autouse=True)
def run_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    OURS.parent.mkdir(parents=True)
    for path in (OURS, THEIRS):
        path.write_text("records")


def files_after_a_release(*current):
    written.remove_stale(RELEASE, current)
    return set(OURS.parent.iterdir())


def test_a_killed_job_leaves_nothing_once_its_files_are_stale():
    unfinished = OURS.with_name("warcs_0002.jsonl.gz")
    written.note("job", [OURS, unfinished])
    unfinished.with_name(f".{unfinished.name}.partial").write_text("half")
    assert files_after_a_release(OURS) == {OURS, THEIRS}
    assert files_after_a_release() == {THEIRS}


def test_a_name_is_the_users_again_once_its_file_was_deleted():
    written.note("job", [OURS])
    files_after_a_release()
    OURS.write_text("records")
    assert files_after_a_release() == {OURS, THEIRS}


def test_a_file_that_the_user_has_rewritten_stays():
    written.note("job", [OURS])
    written.note_sizes("job", [OURS])
    OURS.write_text("corrected records")
    assert written.remove_stale(RELEASE, []) == [OURS] and OURS.exists()


@pytest.mark.parametrize("kept", ["ledgers", "checksums"])
def test_the_files_of_an_earlier_version_are_known_by_what_it_kept(kept):
    if kept == "ledgers":
        record = JobRecord("export", {}, Ledger(), checksums_of([OURS]), {}, {})
        write_record(Path("work/ledgers/export/default/momiji/warcs_0001.json"), record)
    else:
        Path("outside").write_text("mine")
        (RELEASE / "SHA256SUMS").write_text("0  funnel.csv\n0  momiji/warcs_0001.jsonl.gz\n0  ../../outside\n")
    written.adopt_unrecorded()
    assert files_after_a_release() == {THEIRS} and Path("outside").exists() == (kept == "checksums")


def test_checksums_that_the_user_has_made_anew_name_nothing_to_delete():
    checksums = RELEASE / "SHA256SUMS"
    checksums.write_text("")
    record = JobRecord("release", {}, Ledger(), checksums_of([checksums]), {}, {})
    write_record(Path("work/ledgers/release/default.json"), record)
    checksums.write_text("0  funnel.csv\n0  momiji/checked_2024.jsonl.gz\n")
    written.adopt_unrecorded()
    assert THEIRS in files_after_a_release(checksums)
