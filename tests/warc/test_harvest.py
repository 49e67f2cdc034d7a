"""The harvest stage and its store, against a server on loopback."""

import errno
import io
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.archives import members, response, write_warc
from tests.servers import Server, reply
from tests.warc.captures import capture, foreign
from tsuzuri.config.network import Network
from tsuzuri.config.settings import Config
from tsuzuri.core.captures import UNCHECKED
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job
from tsuzuri.core.ledger import Ledger
from tsuzuri.harvesting.harvester import UNAVAILABLE_IN_A_ROW
from tsuzuri.net.failures import BlockedError
from tsuzuri.stages import harvest
from tsuzuri.storage import first_harvests
from tsuzuri.storage.ledgers import JobRecord, checksums_of, write_record
from tsuzuri.storage.page_store import harvested_pages, stored_footer, table_of
from tsuzuri.storage.schemas.pages import PAGES, PAGES_1
from tsuzuri.warc.reader import WarcReader

SHORT, LONG = "<p>きょうは晴れです。</p>", "<p>あしたは雨でしょう。</p>" * 100
GUESSED = members(foreign(20) + capture("http://guessed.example/", SHORT, ["ja"]))
PLAIN = members([response("http://short.example/", SHORT), response("http://long.example/", LONG)])
NETWORK = Network(allow=True, contact="me@lab.example", backoff_seconds=0.001, archive_attempts=2).model_dump()


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Server({"/crawl-data/guessed": GUESSED, "/crawl-data/plain": PLAIN}) as running:
        yield running


def source(name):
    if Path(name).suffix:
        return {"kind": "file", "location": name, "group": "g", "name": name, "stamp": "1"}
    return {"kind": "crawl", "location": f"crawl-data/{name}", "group": "g", "name": f"crawl-data/{name}"}


def run(server, *names, shard="g_0000", **settings):
    """The pages that `extract` would get, the job's ledger, and the files that were asked for."""
    server.log.clear()
    defaults = {"language_hints": True, "page_bytes": 9999, "salvage": False, "base_url": server.url()}
    defaults["first_files"] = 0
    job = Job(
        {"sources": list(map(source, names))} | defaults | settings,
        wildcards={"shard": shard},
        runtime={"network": NETWORK, "error_share": 0.1},
    )
    harvest.run(job)
    write_record(Path("ledger.json"), JobRecord("harvest", {}, job.ledger, {}, {}, job.facts))
    return list(harvested_pages(Path("ledger.json"))), job.ledger, [path.split("/")[-1] for path in server.paths()]


def test_other_shards_and_settings_download_only_what_is_lacking(server):
    pages, ledger, asked = run(server, "guessed", "plain")
    assert (len(pages), asked) == (3, ["guessed", "plain"])
    assert run(server, "guessed", "plain", shard="g_0007", salvage=True, page_bytes=99999) == (pages, ledger, [])
    assert run(server, "plain")[::2] == (pages[1:], [])
    assert run(server, "guessed", "plain", language_hints=False)[::2] == (pages, ["guessed"])
    assert run(server, "guessed", "plain")[::2] == (pages, [])


def test_a_lower_limit_downloads_nothing_and_a_higher_one_what_was_too_large(server):
    low_pages, low_ledger, _ = run(server, "guessed", "plain", page_bytes=1000)
    assert [page["error"] for page in low_pages] == [None, None, "too_large"]
    pages, _, asked = run(server, "guessed", "plain")
    assert (pages[2]["html"], asked) == (LONG, ["plain"])
    assert run(server, "guessed", "plain", page_bytes=1000) == (low_pages, low_ledger, [])
    assert run(server, "guessed", "plain")[::2] == (pages, [])


def test_a_local_file_gives_what_its_settings_say(server):
    Path("a.gz").write_bytes(GUESSED)
    skipped = [
        run(server, "a.gz", language_hints=hints)[1].step("documents", "language_hints").rejected > 0
        for hints in (False, True, False)
    ]
    assert skipped == [False, True, False]


def test_a_damaged_table_is_made_again(server):
    pages, _, _ = run(server, "plain")
    table = table_of("crawl-data/plain")
    sound = table.read_bytes()
    for damaged in (sound[:-9], sound.replace(b'"page_bytes": 9', b'"page_bytes": 8'), sound[:99] + b"?" + sound[100:]):
        table.write_bytes(damaged)
        assert run(server, "plain")[0] == pages
    assert len(list(Path("work").rglob("*.*"))) == 1


def test_no_changed_byte_passes_for_other_pages(server):
    run(server, "plain")
    table = table_of("crawl-data/plain")
    sound, stored = table.read_bytes(), (stored_footer("crawl-data/plain"), list(PAGES.read(table)))
    for at in range(0, len(sound), 19):
        table.write_bytes(sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :])
        if footer := stored_footer("crawl-data/plain"):
            assert (footer, list(PAGES.read(table))) == stored


@pytest.mark.parametrize("name", ["plain", "a.gz"])
def test_a_table_of_a_newer_format_is_refused_and_stays(server, name):
    Path("a.gz").write_bytes(PLAIN)
    table = table_of(source(name)["location"])
    with replace(PAGES, version=PAGES.version + 1).write(table):
        pass
    newer = table.read_bytes()
    with pytest.raises(TsuzuriError, match="newer version"):
        run(server, name, salvage=True)
    assert (table.read_bytes(), server.log) == (newer, [])


def test_a_passing_read_error_downloads_nothing(server, monkeypatch):
    class Stale(io.FileIO):
        def read(self, size=-1):
            raise OSError(errno.ESTALE, "Stale file handle")

    pages, _, _ = run(server, "plain")
    with monkeypatch.context() as patch:
        sound = Path.open
        patch.setattr(
            Path, "open", lambda path, *a, **k: Stale(path) if "store" in path.parts else sound(path, *a, **k)
        )
        with pytest.raises(TsuzuriError, match=r"cannot be read now \(Stale"):
            run(server, "plain", salvage=True)
    assert server.log == []
    assert run(server, "plain")[::2] == (pages, [])


def test_a_lost_table_makes_its_job_due_again(server):
    run(server, "plain")
    plan = SimpleNamespace(config=Config())
    assert not harvest.due_again(plan, {}, Path("ledger.json"))
    table_of("crawl-data/plain").unlink()
    assert harvest.due_again(plan, {}, Path("ledger.json"))


def test_every_bad_file_is_named_and_the_others_are_stored(server):
    server.routes |= {"/crawl-data/cut": PLAIN[:-20], "/crawl-data/broken": reply(500)}
    write_warc(Path("sound.warc"), [response("http://local.example/", SHORT)])
    names = ("gone", "cut", "broken", "gone.warc", "plain", "sound.warc")
    with pytest.raises(TsuzuriError, match=r"(?s)gone .*404.*cut: the file ends.*broken .*500.*gone.warc cannot be"):
        run(server, *names)
    pages, ledger, asked = run(server, *names, salvage=True)
    assert (len(pages), set(asked)) == (4, {"gone", "broken"})
    assert ledger.step("records", "response").error_reasons == {"missing_archive": 3, "damaged_archive": 1}


def test_a_block_or_a_server_that_is_down_ends_the_job_even_with_salvage(server):
    server.default = reply(500)
    with pytest.raises(TsuzuriError, match="HTTP 500"):
        run(server, *"abcde", salvage=True)
    assert len(set(server.paths())) == UNAVAILABLE_IN_A_ROW
    server.default = reply(403)
    with pytest.raises(BlockedError):
        run(server, *"abcde", salvage=True)
    assert len(server.log) == 1


def test_pages_of_the_first_release_are_adopted_and_a_cut_one_is_marked(server):
    cut = (LONG * 400).encode()[: 1 << 20]
    files = {"crawl-data/a": members([response("http://cut.example/", cut), *foreign(3)]), "crawl-data/b": GUESSED}
    table, total, pages = Path("work/pages/g_0000.parquet"), Ledger(), []
    with PAGES_1.write(table) as rows:
        for name, data in files.items():
            Path("file").write_bytes(data)
            with Path("file").open("rb") as stream:
                pages += WarcReader(stream, name, total, max_page_bytes=1 << 21).pages()
        for page in pages:
            rows.add(page)
            page["headers"] = {}
    facts = [{"name": name, "remote": True, "bytes": len(files[name]), "xxh128": "", "damage": []} for name in files]
    ledger = Path("work/ledgers/harvest/g_0000.json")
    write_record(ledger, JobRecord("harvest", {}, total, checksums_of([table]), {}, {"files": facts}))
    first_harvests.keep_records(1 << 21)
    ledger.unlink()

    assert run(server, "b", page_bytes=1 << 21)[::2] == (pages[1:], [])
    assert table.exists()
    total.tally(UNCHECKED, "pages", 2)
    assert run(server, "a", "b", page_bytes=1 << 21, language_hints=False) == (pages, total, [])
    assert [page["truncated"] for page in pages] == [True, False]
    assert not table.parent.exists()
