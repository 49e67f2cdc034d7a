"""The sample's release, read with the readers that its users have."""

import hashlib
import io
import json
import re
import shutil
import subprocess

import pandas as pd
import pytest
import yaml
from huggingface_hub import DatasetCard
from PIL import Image

from tests.exports.readers import jsonl, orders, tar_samples, vila_loader
from tests.exports.runs import BROUGHT, CONFIG, EXPORTS, TAR_BYTES, release
from tests.workflow.running import read_funnel, read_table
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.exports.formats.public import text_sha256
from tsuzuri.exports.image_access import with_images

pytestmark = pytest.mark.slow


@pytest.fixture(params=CONFIG["recipes"])
def folder(run, request):
    return run / "results" / request.param


def as_datasets_shows(records):
    """Its JSON reader takes a date for a time, and writes that in its own way."""
    return [
        {key: re.sub("T(.*)Z", r" \1", value) if key == "date" else value for key, value in record.items()}
        for record in records
    ]


def test_every_export_loads_through_the_card_unchanged(run, load):
    folder = run / "results/default"
    expected = {export: jsonl(folder / export) for export in ("momiji", "vila", "public")}
    expected |= {export: read_table(run, export) for export in ("text", "obelics")}
    expected["pairs"] = [
        sample["json"]
        | {"scores": [{"name": name, "value": value} for name, value in sample["json"]["scores"].items()]}
        | {"tar": sample["__url__"].rpartition("/")[2]}
        for sample in tar_samples(folder, "pairs")
    ]
    expected["webdataset"] = [
        sample["json"] | {"tar": sample["__url__"].rpartition("/")[2]} for sample in tar_samples(folder)
    ]
    for export in EXPORTS:
        assert len(expected[export]) > 10
        assert load(folder, export, split="train").to_list() == as_datasets_shows(expected[export]), export
    assert list(load(folder, split="train", streaming=True)) == as_datasets_shows(expected["momiji"])


def test_public_loads_when_it_is_published_alone(run, load, tmp_path):
    shutil.copytree(run / "results/default/public", tmp_path / "alone/public")
    shutil.copy(run / "results/default/README.md", tmp_path / "alone")
    assert load(tmp_path / "alone", "public", split="train").to_list() == as_datasets_shows(
        jsonl(tmp_path / "alone/public")
    )


def test_records_have_the_published_keys(folder):
    (momiji, *_), (vila, *_) = jsonl(folder / "momiji"), jsonl(folder / "vila")
    assert list(momiji) == ["docId", "url", "text", "text_list", "image_info", "title", "date", "topic", "copies"]
    assert list(momiji["image_info"][0]) == [
        "placeholder",
        "url",
        "original_width",
        "original_height",
        "alt",
        "caption",
    ]
    assert list(vila) == [
        "url",
        "text_list",
        "image_info",
        "similarity_matrix",
        "id",
        "title",
        "date",
        "topic",
        "copies",
    ]
    assert list(vila["image_info"][0]) == ["image_name", "raw_url", "matched_text_index", "caption"]
    assert list(pd.read_parquet(folder / "text/sample/sample_filtered_0000.parquet")) == [
        "url",
        "content",
        "perplexity",
        "id",
        "title",
        "date",
        "topic",
        "copies",
    ]
    row = pd.read_parquet(folder / "obelics").iloc[0]
    general, described = json.loads(row["general_metadata"]), json.loads(row["metadata"])
    assert list(general) == [
        "url",
        "warc_filename",
        "warc_record_offset",
        "warc_record_length",
        "id",
        "title",
        "date",
        "topic",
        "copies",
    ]
    assert [image and image["src"] for image in described] == [u if isinstance(u, str) else None for u in row["images"]]


def test_the_formats_agree_with_one_another_and_with_the_funnel(run, folder):
    funnel, by_format = read_funnel(run, folder.name), orders(folder)
    assert len(by_format["obelics"]) == [row for (unit, _), row in funnel.items() if unit == "documents"][-1]["kept"]
    assert all(order == by_format["obelics"] for order in by_format.values())
    assert len(pd.read_parquet(folder / "text")) == sum(
        row["in_text"] for row in read_table(run, "verdicts", folder.name)
    )


def test_tars_and_pickles_hold_the_images_that_momiji_lists(folder):
    length, pickled = vila_loader(folder / "vila_pickles")
    assert length == len(pickled)
    for record, vila, sample, loaded in zip(
        jsonl(folder / "momiji"), jsonl(folder / "vila"), tar_samples(folder), pickled, strict=True
    ):
        sizes = {image["url"]: (image["original_width"], image["original_height"]) for image in record["image_info"]}
        assert sample["__key__"] == sample["json"]["sample_id"] == record["docId"]
        assert [image["image_name"] for image in vila["image_info"]] == list(filter(None, sample["json"]["images"]))
        for image, picture in zip(vila["image_info"], loaded["pictures"], strict=True):
            assert sample[image["image_name"].partition(".")[2]].size == picture.size == sizes[image["raw_url"]]
    tars = list((folder / "webdataset").iterdir())
    assert len(tars) > 3 and max(tar.stat().st_size for tar in tars) <= TAR_BYTES


def test_pairs_load_as_openclip_reads_them_and_are_accounted_for(run, folder):
    samples, funnel = tar_samples(folder, "pairs"), read_funnel(run, folder.name)
    assert (
        len({sample["__key__"] for sample in samples}) == len(samples) == funnel["pairs", "duplicate_pair"]["kept"] > 5
    )
    for sample in samples:
        facts = sample["json"]
        assert (sample["txt"], sample["jpg"].size) == (facts["text"], (facts["width"], facts["height"]))
        assert facts["text_source"] in ("caption", "alt") and 0 <= facts["scores"]["open_nsfw"] < 0.8


def test_public_holds_no_page_text(folder):
    for public, full in zip(jsonl(folder / "public"), jsonl(folder / "momiji"), strict=True):
        assert public["text_sha256"] == hashlib.sha256(full["text"].encode()).hexdigest()
        assert json.dumps(public | {"url": ""}, ensure_ascii=False).isascii()
    for export, name in (("text", "content"), ("pairs", "text")):
        public, full = jsonl(folder / "public" / export), jsonl(folder / "jsonl" / export)
        assert [each["text_sha256"] for each in public] == [text_sha256(each[name]) for each in full] != []
        assert json.dumps([each | {"url": "", "image_info": []} for each in public], ensure_ascii=False).isascii()
    assert any(image["alt"] for record in jsonl(folder / "momiji") for image in record["image_info"])


@pytest.mark.parametrize("export", ["momiji", "vila"])
def test_image_bytes_are_reached_from_the_release_and_from_the_run(run, export, tmp_path):
    name = f"results/default/{export}/sample_0000.jsonl.gz"
    moved = shutil.copytree(run / "results/default", tmp_path / "moved/results/default").parents[1]
    pairs = list(with_images(moved / name))
    assert [record for record, _ in pairs] == jsonl(run / "results/default" / export)[: len(pairs)] != []
    assert all(Image.open(io.BytesIO(data)).format == "JPEG" for _, images in pairs for data in images)

    checksums = {row["url"]: row["sha256"] for row in read_table(run, "image_verdicts")}
    for record, images in with_images(run / name, originals=True):
        listed = [checksums[image.get("url") or image["raw_url"]] for image in record["image_info"]]
        assert [hashlib.sha256(data).hexdigest() for data in images] == listed

    (moved / "results/default/webdataset/sample_0000-0001.tar").unlink()
    with pytest.raises(TsuzuriError, match="is missing"):
        list(with_images(moved / name))
    shutil.rmtree(moved / "results/default/webdataset")
    with pytest.raises(TsuzuriError, match="add `webdataset`"):
        list(with_images(moved / name))
    for part in ("work", "sample"):
        (moved / part).symlink_to(run / part)
    assert list(with_images(moved / name)) == pairs


def test_the_card_says_what_the_release_is(run):
    folder = run / "results/default"
    card, records = DatasetCard.load(folder / "README.md"), jsonl(folder / "momiji")
    assert {config["config_name"] for config in card.data["configs"]} == {*EXPORTS, *BROUGHT}
    images = sum(len(record["image_info"]) for record in records)
    (row,) = [line for line in card.text.splitlines() if line.startswith("| momiji | train |")]
    assert f"| {len(records)} |" in row and row.endswith(f"| {images} |")
    language_model = "8f3472cfe8738a7b6099e8e999c3cbfae0dcd15696aac7d7738a8039db603e83"
    for fact in ("`characters < 80`", language_model, "3 input files", "Article 30-4", "terms-of-use", "is a toy"):
        assert fact in card.text
    assert str(run) not in card.content and "site-packages" not in card.content


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="sha256sum is not installed")
def test_checksums_cover_every_file_but_the_config(folder):
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=folder, check=True)
    listed = {line.split("  ")[1] for line in (folder / "SHA256SUMS").read_text(encoding="utf-8").splitlines()}
    files = {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}
    assert files - listed == {"SHA256SUMS", "config.yaml"}
    assert yaml.safe_load((folder / "config.yaml").read_bytes())["exports"] == sorted(EXPORTS)


def test_the_records_do_not_depend_on_the_shard_size(run, tmp_path):
    release(tmp_path, CONFIG | {"recipes": ["default"], "input": {"shard_size": 3}})
    one, three = tmp_path / "results/default", run / "results/default"
    assert len(list((one / "momiji").iterdir())) == 1
    for export in ("momiji", "vila", "public", "jsonl/text", "jsonl/obelics"):
        assert jsonl(one / export) == jsonl(three / export), export
    assert [sample["json"] for sample in tar_samples(one)] == [sample["json"] for sample in tar_samples(three)]
