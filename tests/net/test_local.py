import gzip
import hashlib
import io
import json
import tarfile
from pathlib import Path

import pytest

from tests.net.jobs import bytes_of, fetch_job, outcomes, run_fetch, write_wanted
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.images.sources.local import source_files
from tsuzuri.stages import fetch

CAT, DOG = "http://xn--r8jz45g.jp/%E7%8C%AB.jpg", "https://b.example/dog.png"
CLEAN = f"url,path\nhttp://例え.jp/猫.jpg,img/猫 1.jpg\n{DOG},img/dog.png\n"


def write_manifest(text, encoding="utf-8"):
    Path("data/img").mkdir(parents=True, exist_ok=True)
    Path("data/img/猫 1.jpg").write_bytes(b"cat")
    Path("data/img/dog.png").write_bytes(b"dog")
    Path("data/img/copy.png").write_bytes(b"dog")
    Path("data/images.csv").write_bytes(text.encode(encoding))
    return {"source": "manifest", "path": "data/images.csv"}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n" + CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("url,path", ' URL , "Path"'),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        "sep=;\nMy images\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("img/", "img\\"),
        CLEAN + CLEAN,
        CLEAN + f"{DOG},img/copy.png\nhttp://c.example/failed.jpg,\n# the end\n",
        f'note,path,url\n"a,\nb",img/猫 1.jpg,{CAT}\n,img/dog.png,HTTPS://B.example:443/dog.png#top\n',
        f'\ufeff{{"URL": "{CAT}", "path": "img/猫 1.jpg"}}\r\n\r\n{{"url": "{DOG}", "path": "img/dog.png", "n": 1}}',
    ],
)
def test_manifests_as_people_save_them(text):
    rows = run_fetch([CAT, DOG], **write_manifest(text))
    assert {url: bytes_of(row) for url, row in rows.items()} == {CAT: b"cat", DOG: b"dog"}
    assert rows[CAT]["path"] == "data/img/猫 1.jpg"
    assert rows[CAT]["sha256"] == hashlib.sha256(b"cat").hexdigest()


def test_an_empty_tsv_cell_keeps_its_place():
    assert bytes_of(run_fetch([DOG], **write_manifest(f"url\talt\tpath\n{DOG}\t\timg/dog.png\n"))[DOG]) == b"dog"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("url,path\n", "lists no images"),
        (CLEAN.replace("path", "file"), "`url` and `path`, but line 1 is 'url,file'"),
        ("url,path,URL\n", "two columns named `url`"),
        (CLEAN + f"\n{DOG},img/猫 1.jpg\n", "line 5: .* but line 3 gives it data/img/dog.png"),
        (CLEAN + "b.example/x.jpg,img/dog.png\n", "line 4: 'b.example/x.jpg' is not an absolute"),
        (CLEAN + "http://b.example/w_1,h_2.jpg,img/dog.png\n", "line 4: it has 3 cells"),
        (CLEAN + "http://b.example/x.jpg\n", "line 4: it has 1 cells"),
        (CLEAN.replace(",img/猫", ',"img/猫'), "line 2: a quotation mark is not closed"),
        (f'{{"url": "{DOG}", "path": "img/dog.png"}}\n{{"url": "{CAT}"}}', "line 2: each line must be one JSON"),
        (f'[{{"url": "{DOG}", "path": "img/dog.png"}}]', "line 1: each line must be one JSON"),
        (CLEAN.replace("img/", "images/"), "2 of 2 files .* such as /.*/data/images/"),
    ],
)
def test_a_faulty_manifest_is_refused_at_planning(text, message):
    with pytest.raises(TsuzuriError, match=message):
        source_files(**write_manifest(text))


@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_a_manifest_from_excel_or_notepad_gives_the_same(encoding):
    expected = run_fetch([CAT, DOG], **write_manifest(CLEAN))
    assert run_fetch([CAT, DOG], **write_manifest(CLEAN, encoding)) == expected


@pytest.mark.parametrize(
    "text", ["url,path\nftp://me:hush@a.example/a?token=hush,img/dog.png", "https://me:hush@a.example/a?token=hush,a"]
)
def test_a_refusal_shows_no_secret_of_a_url(text):
    with pytest.raises(TsuzuriError, match=r"a\.example/a") as failure:
        source_files(**write_manifest(text))
    assert "hush" not in str(failure.value)


def test_every_url_has_an_outcome_and_failures_come_last():
    gone, other = "http://a.example/gone.jpg", "http://a.example/other.jpg"
    settings = write_manifest(CLEAN + f"{gone},img/gone.jpg\n")
    rows = run_fetch([other, gone, DOG, CAT], **settings)
    assert list(outcomes(rows).items()) == [(CAT, "ok"), (DOG, "ok"), (gone, "file_missing"), (other, "not_listed")]
    assert rows[gone]["sha256"] is None
    assert outcomes(run_fetch([gone], **settings)) == {gone: "file_missing"}
    assert source_files(**settings) == [Path("data/images.csv"), Path("data/img/猫 1.jpg"), Path("data/img/dog.png")]


def test_the_job_fails_when_most_files_are_missing():
    with pytest.raises(TsuzuriError, match="Relative paths start at the manifest's folder"):
        run_fetch([CAT, DOG], **write_manifest(CLEAN.replace("img/", "")))
    assert not Path("fetched.parquet").exists()


def test_buckets_divide_the_urls_and_recipes_share_them():
    settings = write_manifest(CLEAN)
    wanted = [f"http://host{number}.example/a.jpg" for number in range(40)]
    found = [url for bucket in range(3) for url in run_fetch(wanted, bucket=bucket, buckets=3, **settings)]
    assert sorted(found) == sorted(wanted)
    assert run_fetch([], **settings) == {}
    job = fetch_job([CAT, DOG], **settings)
    job.inputs["wanted"].append(write_wanted(Path("second.parquet"), [DOG, wanted[0]]))
    fetch.run(job)
    assert job.ledger.tallies["fetch_outcomes"] == {"ok": 2, "not_listed": 1}


def write_tar(path, samples):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w") as tar:
        for key, (image, metadata) in enumerate(samples):
            for suffix, data in (("jpg", image), ("json", json.dumps(metadata).encode()), ("txt", b"caption")):
                member = tarfile.TarInfo(f"{key:09}.{suffix}")
                member.size = len(data)
                tar.addfile(member, io.BytesIO(data))


@pytest.mark.parametrize("path", ["shards [1]", "shards*/*"])
def test_a_webdataset_is_read_in_place(path):
    sizes = {"width": 300, "height": 200, "original_width": 300, "original_height": 200}
    write_tar("shards [1]/0.tar", [(b"cat", {"url": "http://例え.jp/猫.jpg"} | sizes)])
    write_tar("shards [1]/1.tar", [(b"later cat", {"url": CAT}), (b"dog", {"url": DOG, "width": None})])
    Path("shards [1]/0_stats.json").write_text("{}")
    rows = run_fetch([CAT, DOG, "http://c.example/"], source="webdataset", path=path)
    assert (bytes_of(rows[CAT]), bytes_of(rows[DOG])) == (b"cat", b"dog")
    assert rows[DOG]["sha256"] == hashlib.sha256(b"dog").hexdigest()
    assert rows["http://c.example/"]["outcome"] == "not_listed"
    assert source_files("webdataset", path) == [Path("shards [1]/0.tar"), Path("shards [1]/1.tar")]


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ({"url": DOG, "width": 256, "height": 256, "original_width": 16, "original_height": 16}, "--resize_mode no"),
        ({"key": "0"}, "with its `url`"),
    ],
)
def test_unusable_samples_are_refused(metadata, message):
    write_tar("0.tar", [(b"dog", metadata)])
    with pytest.raises(TsuzuriError, match=message):
        source_files("webdataset", "0.tar")


@pytest.mark.parametrize("damage", [gzip.compress, lambda tar: tar[:3072], lambda tar: tar[:3700], lambda tar: b""])
def test_a_damaged_tar_is_refused(damage):
    write_tar("0.tar", [(b"cat", {"url": CAT}), (b"dog" * 100, {"url": DOG})])
    Path("0.tar").write_bytes(damage(Path("0.tar").read_bytes()))
    with pytest.raises(TsuzuriError, match=r"0\.tar"):
        run_fetch([CAT, DOG], source="webdataset", path="0.tar")


def test_a_path_without_tars_is_refused():
    with pytest.raises(TsuzuriError, match=r"images\.path`: nowhere"):
        source_files("webdataset", "nowhere")
