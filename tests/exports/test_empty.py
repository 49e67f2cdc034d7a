"""Shards and runs in which nothing survives, and documents without images."""

import shutil

import pandas as pd
import pytest
from warcio.warcwriter import WARCWriter

from tests.exports.readers import jsonl, tar_samples, vila_loader
from tests.exports.runs import CONFIG, release
from tests.workflow.running import read_checksums

pytestmark = pytest.mark.slow

EXPORTS = [name for name in CONFIG["exports"] if name != "pairs"]
NOTHING = {"name": "nothing", "extends": "momiji", "thresholds": {"too_short": 10**9}}
NO_IMAGES = CONFIG | {
    "exports": EXPORTS,
    "input": {"warcs": ["*.warc.gz"]},
    "recipes": ["momiji", NOTHING],
    "images": {"source": "none"},
}


@pytest.fixture(scope="module")
def results(run, tmp_path_factory):
    """The first shard is empty, and no document has an image."""
    folder = tmp_path_factory.mktemp("empty")
    with (folder / "a.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        writer.write_record(writer.create_warcinfo_record("a.warc.gz", {}))
    (folder / "b.warc.gz").write_bytes((run / "sample/warcs/sample-0.warc.gz").read_bytes())
    release(folder, NO_IMAGES, ["momiji", "nothing"])
    return folder / "results"


def test_an_empty_first_shard_breaks_no_reader(results, load):
    folder = results / "momiji"
    records = jsonl(folder / "momiji")
    assert records and not any(record["image_info"] for record in records)
    assert pd.read_json(folder / "momiji/warcs_0000.jsonl.gz", lines=True).empty
    assert list(pd.read_parquet(folder / "text/warcs/warcs_filtered_0000.parquet")) == [
        "url",
        "content",
        "perplexity",
        "id",
        "title",
        "date",
        "topic",
        "copies",
    ]
    assert len(pd.read_parquet(folder / "obelics")) == len(tar_samples(folder)) == len(records)
    assert vila_loader(folder / "vila_pickles")[0] == len(records)
    assert {path.name[:10] for path in (folder / "webdataset").iterdir()} == {"warcs_0001"}
    for export in EXPORTS:
        count = len(pd.read_parquet(folder / "text") if export == "text" else records)
        assert len(load(folder, export, split="train")) == count
        assert len(list(load(folder, export, split="train", streaming=True))) == count
    assert "original_width" in load(folder, "momiji", split="train").features["image_info"].feature


def test_an_empty_run_breaks_no_reader(results, load):
    folder = results / "nothing"
    assert pd.read_parquet(folder / "text").empty and pd.read_parquet(folder / "obelics").empty
    assert not any((folder / "webdataset").iterdir()) and vila_loader(folder / "vila_pickles") == (0, [])
    for export in EXPORTS:
        assert list(load(folder, export, split="train", streaming=True)) == []
    # Without streaming, `datasets` refuses any dataset of no rows. The card says so.
    assert "`streaming=True`" in (folder / "README.md").read_text(encoding="utf-8")
    with pytest.raises(ValueError, match="no data"):
        load(folder, "momiji")


def test_a_removed_warc_takes_its_files_with_it(results, tmp_path):
    folder = shutil.copytree(results.parent, tmp_path / "run")
    (folder / "b.warc.gz").unlink()
    assert len(list((folder / "results/momiji").rglob("*_0001*"))) > len(EXPORTS)
    release(folder, NO_IMAGES, ["momiji"])
    assert not list((folder / "results/momiji").rglob("*_0001*"))
    assert "_0001" not in read_checksums(folder, "momiji")
    assert vila_loader(folder / "results/momiji/vila_pickles") == (0, [])
