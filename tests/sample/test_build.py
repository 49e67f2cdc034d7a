import csv
from collections import Counter
from itertools import combinations

import pytest
from PIL import Image
from warcio.archiveiterator import ArchiveIterator

from tsuzuri.images.appearance import WHOLE, Cells
from tsuzuri.sample.build import build_sample
from tsuzuri.sample.pages import all_pages


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    build_sample(folder)
    return folder


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_two_builds_give_the_same_bytes(sample, tmp_path):
    build_sample(tmp_path)
    assert contents(tmp_path) == contents(sample)


def test_the_warc_files_are_shaped_like_common_crawls(sample):
    kinds, versions, ids, bodies = Counter(), set(), set(), {}
    for path in (sample / "warcs").iterdir():
        with path.open("rb") as file:
            for record in ArchiveIterator(file, check_digests="raise"):
                kinds[record.rec_type] += 1
                versions.add(record.rec_headers.protocol)
                ids.add(record.rec_headers["WARC-Record-ID"])
                if record.rec_type == "response":
                    bodies[record.rec_headers["WARC-Target-URI"]] = record.content_stream().read()
    pages = len(all_pages())
    assert kinds == {"warcinfo": 3, "request": pages, "response": pages, "metadata": pages}
    assert versions == {"WARC/1.0", "WARC/1.1"}
    assert len(ids) == kinds.total()
    assert "髙橋".encode("cp932") in bodies["http://www.machi.example/kept/shift-jis.html"]
    assert bodies["http://hon.example/kept/entities.html"].isascii()


def test_the_manifest_lists_every_image_but_the_missing_ones(sample):
    with (sample / "images.csv").open(encoding="utf-8") as file:
        paths = {row["url"]: row["path"] for row in csv.DictReader(file)}
    used = {url for page in all_pages() for url in page.image_urls()}
    assert used - paths.keys() == {url for url in used if url.endswith("missing.jpg")} != set()
    assert all((sample / path).is_file() for path in paths.values())


def test_the_landscapes_differ_clearly(sample):
    paths = [path for path in (sample / "images").iterdir() if path.stem not in ("corrupt", "white-paper", "too-long")]
    hashes = [int.from_bytes(Cells(Image.open(path).convert("RGB")).hashes([WHOLE])[0]) for path in paths]
    assert min((first ^ second).bit_count() for first, second in combinations(hashes, 2)) > 64
