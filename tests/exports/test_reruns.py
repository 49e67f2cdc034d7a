"""What a second run does to a release."""

import shutil

import pandas as pd
import pytest

from tests.exports.documents import split_of
from tests.exports.readers import files_naming, jsonl, orders, tar_samples
from tests.exports.runs import CONFIG, EXPORTS, copy_of_sample_run, release
from tests.workflow.running import jobs_run, read_checksums, read_funnel, read_table, run_workflow
from tsuzuri.core.urls import host_of
from tsuzuri.exports.image_access import with_images

pytestmark = pytest.mark.slow

ONE_RECIPE = CONFIG | {"recipes": ["default"]}


@pytest.fixture
def copy(tmp_path_factory):
    return copy_of_sample_run(tmp_path_factory)


def test_deleted_exports_come_back_with_the_same_bytes(copy):
    before = read_checksums(copy)
    for export in EXPORTS:
        min((copy / "results/default" / export).glob("*/*" if export == "text" else "sample_*")).unlink()
    (copy / "results/default/vila_pickles/00001.pkl").unlink()
    jobs = jobs_run(run_workflow(copy, CONFIG, "--omit-from", "report"))
    assert jobs == {f"export_{name}": 1 for name in EXPORTS} | {"export_numbered": 1} | {"release": 1}
    assert read_checksums(copy) == before


def test_a_takedown_leaves_no_trace_in_the_release(copy, load):
    folder = copy / "results/default"
    records = jsonl(folder / "momiji")
    hosts = [host_of(record["url"]) for record in records]
    host = min(hosts, key=hosts.count)
    others = [record for record in records if host_of(record["url"]) != host]
    illustrated = next(record for record in others if len(record["image_info"]) > 1)
    page = next(record for record in others if record is not illustrated)
    listed = [page["url"], host, illustrated["image_info"][0]["url"]]
    assert all(
        files_naming(folder, entry) >= {*EXPORTS, "vila_pickles", "jsonl"} - {"text", "pairs"} for entry in listed
    )
    assert len(load(folder, "momiji", split="train")) == len(records)

    shutil.rmtree(copy / "results/momiji")
    run_workflow(copy, ONE_RECIPE | {"takedown": listed})
    assert (folder / "report.html").exists()
    assert [files_naming(folder, entry) for entry in listed] == [set(), set(), set()]
    left = load(folder, "momiji", split="train").to_list()  # Not what `datasets` had cached.
    assert [record["url"] for record in left] == [record["url"] for record in others if record is not page]
    assert (
        len(next(r for r in left if r["url"] == illustrated["url"])["image_info"]) == len(illustrated["image_info"]) - 1
    )


def test_a_split_and_a_subset_come_and_go(copy, load):
    folder, share = copy / "results/default", 0.05
    everything = [record["url"] for record in jsonl(folder / "momiji")]
    while len(held_out := [url for url in everything if split_of(url, share) == "validation"]) == 0:
        share += 0.01
    size = len(everything) - len(held_out) - 1
    assert size > 0
    options = CONFIG["export_options"] | {"validation_share": share, "subset_size": size}
    release(copy, ONE_RECIPE | {"export_options": options})
    loaded = load(folder, "momiji")
    assert list(loaded["validation"]["url"]) == held_out and len(loaded["train"]) == size
    assert not set(map(host_of, loaded["train"]["url"])) & set(map(host_of, held_out))
    for split, count in ((folder, size), (folder / "validation", len(held_out))):
        by_format = orders(split)
        assert all(order == by_format["vila"] and len(order) == count for order in by_format.values())
        assert [record["docId"] for record in jsonl(split / "public")] == [s["__key__"] for s in tar_samples(split)]
    texts = [
        row["url"] for row in read_table(copy, "verdicts") if row["in_text"] and split_of(row["url"], share) == "train"
    ]
    assert len(pd.read_parquet(folder / "text")) == min(size, len(texts))
    pairs = [pair for file in (folder / "validation/momiji").iterdir() for pair in with_images(file, originals=True)]
    assert len(pairs) == len(held_out)

    own = [folder / "momiji/checked_2024.jsonl.gz", folder / "mine/sample_0000.jsonl.gz"]
    for path in own:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"")
    release(copy, {"exports": ["text", "obelics"]})
    folders = {path.name for path in folder.iterdir() if path.is_dir()}
    assert folders == {"text", "obelics", "verdicts", "image_verdicts", "fingerprints", "momiji", "mine"}
    assert [*(folder / "momiji").iterdir(), *(folder / "mine").iterdir()] == own
    assert len(load(folder, "obelics", split="train")) == len(everything)
    assert load(folder, "text", split="train").to_pandas().equals(pd.read_parquet(folder / "text"))


def test_a_training_set_is_cut_to_a_budget_of_tokens_by_a_signal(copy):
    from tokenizers import Tokenizer

    folder, name = copy / "results/default", "openai-community/gpt2"
    options = {"tokenizer": name, "subset_tokens": 6000, "subset_by": "characters", "text_format": "markdown"}
    config = {"export_options": options | {"max_per_host": 1}, "exports": ["text"], "network": {"allow": True}}
    run_workflow(copy, config)
    texts, verdicts = read_table(copy, "text"), read_table(copy, "verdicts")
    tokens = sum(len(Tokenizer.from_pretrained(name).encode(row["content"])) for row in texts)
    assert 3000 < tokens <= 6000 and all("\n\n" in row["content"] for row in texts)
    assert f"| {tokens:,} |" in (folder / "README.md").read_text(encoding="utf-8")
    assert f">{tokens:,}<" in (folder / "report.html").read_text(encoding="utf-8")
    longest = {
        host_of(row["url"]): row for row in sorted(verdicts, key=lambda row: row["in_text"] and row["characters"])
    }
    best = sorted((row for row in longest.values() if row["in_text"]), key=lambda row: -row["characters"])
    assert {row["id"] for row in texts} == {row["doc_id"] for row in best[: len(texts)]}
    assert read_funnel(copy)["text_subset", "subset"]["kept"] == len(texts)
