"""One run with a training set for each recipe, read by the trainers' own code."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from tokenizers import Tokenizer

from tests.conftest import folder_from_environment
from tests.exports.readers import files_naming, jsonl, tar_samples, vila_loader
from tests.exports.runs import release
from tests.workflow.running import PROJECT, read_checksums, read_funnel, read_table
from tsuzuri.commands.main import main
from tsuzuri.core.job import Job
from tsuzuri.core.urls import host_of
from tsuzuri.exports import layout
from tsuzuri.exports.image_access import with_images
from tsuzuri.exports.output import lacks_files
from tsuzuri.planning.plan import Plan
from tsuzuri.planning.stage import all_stages
from tsuzuri.running.wiring import Wiring
from tsuzuri.stages import release as release_stage

pytestmark = pytest.mark.slow

TOKENIZER = "openai-community/gpt2"
SHUFFLED = {
    "exports": ["momiji", "text", "tokens", "webdataset", "pairs", "vila"],
    "export_options": {"shuffle": True, "samples_per_file": 4, "tokenizer": TOKENIZER, "vila_pickles": True},
    "network": {"allow": True},
}
ABLATION = {
    "name": "ablation",
    "extends": "default",
    "exports": ["tokens", "pairs"],
    "export_options": {"shuffle": False, "subset_tokens": 5000, "pairs_max_per_host": 2, "pairs_subset_size": 9},
}
TINY_CLIP = {
    "embed_dim": 16,
    "vision_cfg": {"image_size": 32, "layers": 1, "width": 64, "patch_size": 16},
    "text_cfg": {"context_length": 16, "vocab_size": 49408, "width": 16, "heads": 1, "layers": 1},
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trainers")
    release(folder, SHUFFLED | {"recipes": ["default", ABLATION]}, ["default", "ablation"])
    return folder


def card_command(folder, beginning):
    card = (folder / "README.md").read_text(encoding="utf-8").replace("\\\n", "")
    (command,) = re.findall(rf"^{beginning}.*", card, re.MULTILINE)
    return command


def test_shuffled_files_are_numbered_full_and_counted(run):
    folder, pairs = run / "results/default", read_funnel(run)["pairs", "duplicate_pair"]["kept"]
    sizes = json.loads((folder / "pairs/sizes.json").read_text())
    assert sizes == {f"{number:05}.tar": min(4, pairs - start) for number, start in enumerate(range(0, pairs, 4))}
    assert sizes == Counter(Path(sample["__url__"]).name for sample in tar_samples(folder, "pairs"))
    in_crawl_order = [row["doc_id"] for row in read_table(run, "verdicts") if row["in_interleaved"]]
    shuffled = [record["docId"] for record in jsonl(folder / "momiji")]
    assert shuffled != in_crawl_order and sorted(shuffled) == sorted(in_crawl_order)
    assert [record["url"] for record in jsonl(folder / "vila")] == [s["json"]["url"] for s in tar_samples(folder)]
    assert vila_loader(folder / "vila_pickles", world_size=4)[0] == len(shuffled) // 4 * 4
    for originals in (False, True):
        with_jpegs = with_images(folder / "momiji/00001.jsonl.gz", originals=originals)
        assert [len(record["image_info"]) == len(jpegs) for record, jpegs in with_jpegs] == [True] * 4


def test_shuffled_files_have_the_same_bytes_for_any_shard_size(run, tmp_path):
    release(tmp_path, SHUFFLED | {"input": {"shard_size": 3}})
    one, three = (
        [line for line in read_checksums(folder).splitlines() if re.search(r"/\d{5}\.|sizes", line)]
        for folder in (tmp_path, run)
    )
    assert one == three and len(one) > 50


def test_a_recipe_has_exports_and_options_of_its_own(run):
    folder = run / "results/ablation"
    assert {path.name for path in folder.glob("*/")} >= {"tokens", "pairs"} and not (folder / "momiji").exists()
    assert all(path.name.startswith("sample_") for path in (folder / "tokens").iterdir())
    hosts = Counter(host_of(sample["json"]["page_url"]) for sample in tar_samples(folder, "pairs"))
    assert hosts.total() == read_funnel(run, "ablation")["pairs_subset", "subset"]["kept"] == 9
    assert max(hosts.values()) == 2


def read_tokens(folder):
    """By the card's arguments, with Megatron's own reader."""
    indexed_dataset = pytest.importorskip("megatron.core.datasets.indexed_dataset")
    arguments = card_command(folder, "--tokenizer-type").partition("--data-path")[2]
    prefixes = subprocess.check_output(["bash", "-c", f"echo {arguments}"], text=True).split()
    datasets = [indexed_dataset.IndexedDataset(str(folder / prefix)) for prefix in prefixes]
    assert all(list(each.document_indices) == list(range(len(each) + 1)) for each in datasets)
    return [each[number].tolist() for each in datasets for number in range(len(each))]


def tokens_of(rows):
    tokenizer = Tokenizer.from_pretrained(TOKENIZER)
    return [[*tokenizer.encode(row["content"]).ids, tokenizer.token_to_id("<|endoftext|>")] for row in rows]


def test_megatron_reads_the_tokens_of_the_text(run):
    expected, subset = tokens_of(read_table(run, "text")), read_tokens(run / "results/ablation")
    assert read_tokens(run / "results/default") == expected
    assert all(each in expected for each in subset) and 3000 < sum(len(each) - 1 for each in subset) <= 5000


def test_openclip_trains_by_the_cards_command(run, tmp_path):
    pytest.importorskip("open_clip_train")
    (tmp_path / "open_clip_config.json").write_text(json.dumps({"model_cfg": TINY_CLIP}))
    folder = run / "results/default"
    command = shlex.split(card_command(folder, "python -m open_clip_train"))
    tiny = ["--model", f"local-dir:{tmp_path}", "--epochs", "1", "--device", "cpu", "--precision", "fp32"]
    logs = ["--logs", str(tmp_path), "--name", "tiny", "--log-every-n-steps", "1"]
    env = os.environ | {"PYTHONPATH": str(folder_from_environment("TSUZURI_OPEN_CLIP_WEBDATASET"))}
    command = [sys.executable, *command[1:], *tiny, *logs]
    result = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    assert len(re.findall(r"Train Epoch: 0 .*[Ll]oss: \d", result.stderr)) >= 5
    assert (tmp_path / "tiny/checkpoints/epoch_1.pt").exists()


def test_openclip_counts_the_pairs_of_files_that_are_named_after_shards(run, monkeypatch):
    data = pytest.importorskip("open_clip_train.data")
    monkeypatch.chdir(run / "results/ablation")
    command = shlex.split(card_command(Path(), "python -m open_clip_train"))
    assert data.get_dataset_size(command[command.index("--train-data") + 1])[0] == 9


def test_the_manuals_data_loader_gives_each_document_once(run, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.chdir(run)
    folder, names = run / "results/default", {}
    exec(re.search(r"(?s)import glob, torch.*?(?=```)", (PROJECT / "docs/training.md").read_text("utf-8"))[0], names)
    assert names["loader"].num_workers > 1
    ids = [sample["json"]["sample_id"] for sample in names["loader"]]
    assert sorted(ids) == sorted(record["docId"] for record in jsonl(folder / "momiji"))


def release_again(most_files, monkeypatch):
    """The stage alone, in this process, so that the Hub's limit can be a small one."""
    monkeypatch.setattr(layout, "MOST_FILES", most_files)
    wiring, folder = Wiring(Plan.load()), Path("results/default")
    inputs = {
        "ledgers": wiring.ledgers("default", all_stages()),
        "files": wiring.result_files("default"),
        "carried": [],
    }
    outputs = {"card": "README.md", "funnel": "funnel.csv", "config": "config.yaml", "checksums": "SHA256SUMS"}
    release_stage.run(
        Job(
            wiring.settings("release", {"recipe": "default"}),
            {name: list(map(Path, paths)) for name, paths in inputs.items()},
            {name: folder / file for name, file in outputs.items()},
            {"recipe": "default"},
        )
    )


def test_a_folder_with_too_many_files_for_the_hub_gets_subfolders(run, tmp_path, monkeypatch, load):
    monkeypatch.chdir(shutil.copytree(run, tmp_path / "run"))
    folder, before = Path("results/default").absolute(), read_checksums(run)
    release_again(5, monkeypatch)
    assert os.listdir(folder / "pairs") == ["000"]  # noqa: PTH208
    assert "--train-data 'pairs/000/{00000.." in card_command(folder, "python -m open_clip_train")
    assert (folder / "pairs/000/sizes.json").read_text() == (run / "results/default/pairs/sizes.json").read_text()
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=folder, check=True)
    for export in ("momiji", "text"):
        assert len(load(folder, export, split="train")) == len(load(run / "results/default", export, split="train"))
    assert len(list(with_images(folder / "momiji/000/00000.jsonl.gz"))) == 4
    assert not any(map(lacks_files, Path("work/ledgers/export_numbered").rglob("*.json")))
    release_again(10_000, monkeypatch)
    assert read_checksums(Path()) == before and not (folder / "pairs/000").exists()


def test_a_takedown_reaches_every_file_of_a_release_without_its_run(run, tmp_path, load, capsys):
    folder = shutil.copytree(run / "results/default", tmp_path / "published")
    texts, documents = read_table(run, "text"), jsonl(folder / "momiji")
    kept = {row["id"] for row in texts}
    copy = next(row for row in read_table(run, "verdicts") if row["duplicate_of"] in kept)
    last_pair = tar_samples(folder, "pairs")[-1]["json"]
    emptied = [s["json"]["url"] for s in tar_samples(folder, "pairs") if s["__url__"].endswith("00001.tar")]
    listed = [copy["url"], last_pair["page_url"], *emptied]
    assert len(load(folder, "momiji", split="train")) == len(documents)
    assert main(["takedown", str(run / "results/default"), *listed]) == 1
    assert main(["takedown", str(folder), *listed, "nowhere.example"]) == 0
    assert "matches 1 entries: nowhere.example" in capsys.readouterr().out

    gone = [*listed, copy["duplicate_of_url"]]
    assert [files_naming(folder, url) for url in gone] == [set()] * len(gone)
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=folder, check=True)
    left = [each for each in documents if not {each["url"], *(i["url"] for i in each["image_info"])} & set(gone)]
    assert jsonl(folder / "momiji") == left and len(load(folder, "momiji", split="train")) == len(left)
    assert len(tar_samples(folder)) == vila_loader(folder / "vila_pickles")[0] == len(left)
    assert f"| momiji | train | `momiji/*.jsonl.gz` | {len(left)} |" in (folder / "README.md").read_text("utf-8")
    sizes = json.loads((folder / "pairs/sizes.json").read_text())
    assert sizes == Counter(Path(sample["__url__"]).name for sample in tar_samples(folder, "pairs"))
    assert "'pairs/00000.tar::pairs/{00002.." in card_command(folder, "python -m open_clip_train")
    assert read_tokens(folder) == tokens_of(row for row in texts if row["url"] not in gone)
