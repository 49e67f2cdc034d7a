import itertools
import shutil
import subprocess

import pytest

from tests.workflow.running import jobs_run, read_checksums, read_funnel, read_momiji, read_table, run_workflow


def path_of(row):
    return row["url"].split("/", 3)[3]


def rejections(folder, recipe):
    return {path_of(row): row["rejected_by"] for row in read_table(folder, "verdicts", recipe) if row["rejected_by"]}


@pytest.mark.slow
def test_momiji_loses_good_pages_and_keeps_duplicates(all_recipes_run):
    rejected = rejections(all_recipes_run, "momiji")
    assert rejected["default-only/english-title/"] == ["language"]
    assert rejected["default-only/harmless-words/"] == ["words_adult_ja", "words_discrimination"]
    assert not [path for path in rejected if path.startswith(("kept/", "duplicates/"))]


@pytest.mark.slow
def test_abeja_rejects_by_language_and_perplexity_alone(all_recipes_run):
    verdicts = read_table(all_recipes_run, "verdicts", "abeja")
    passing = [row for row in verdicts if (row["perplexity_arithmetic"] or 99) < 40]
    texts = read_table(all_recipes_run, "text", "abeja")
    assert [(row["url"], row["perplexity"]) for row in texts] == [
        (row["url"], row["perplexity_arithmetic"]) for row in passing
    ]
    assert "rejected/too-short" in map(path_of, texts)


@pytest.mark.parametrize("recipe", ["default", "momiji", "abeja"])
@pytest.mark.slow
def test_the_funnel_accounts_for_everything(all_recipes_run, recipe):
    funnel = read_funnel(all_recipes_run, recipe)
    assert all(row["entered"] == row["rejected"] + row["errors"] + row["kept"] for row in funnel.values())
    by_unit = {unit: [row for (each, _), row in funnel.items() if each == unit] for unit, _ in funnel}
    assert all(a["kept"] == b["entered"] for rows in by_unit.values() for a, b in itertools.pairwise(rows))
    records = read_momiji(all_recipes_run, recipe)
    assert funnel["documents", "html"] == {"entered": 65, "rejected": 2, "errors": 0, "kept": 63}
    assert funnel["documents", "kana"]["kept"] == len(read_table(all_recipes_run, "verdicts", recipe))
    assert by_unit["documents"][-1]["kept"] == len(records)
    assert by_unit["images"][0]["entered"] == len(read_table(all_recipes_run, "image_verdicts", recipe))
    assert by_unit["images"][-1]["kept"] == sum(len(record["image_info"]) for record in records)
    texts = by_unit["texts"][-1]["kept"] if "texts" in by_unit else funnel["documents", "has_image"]["entered"]
    assert texts == len(read_table(all_recipes_run, "text", recipe))


@pytest.mark.slow
def test_default_masks_contacts_and_removes_footers_where_momiji_does_not(all_recipes_run):
    default, momiji = (
        {path_of(row): row["content"] for row in read_table(all_recipes_run, "text", name)}
        for name in ("default", "momiji")
    )
    page = "kept/contact-details/"
    assert ("[EMAIL]" in default[page], "[PHONE]" in default[page], "@" in default[page], "@" in momiji[page]) == (
        True,
        True,
        False,
        True,
    )
    shared = set.intersection(*(set(momiji[path].split("\n")) for path in ("kept/miso/", "kept/ruby/", page)))
    assert shared
    assert not any(line in text for line in shared for text in default.values())
    assert "①" in default["kept/shift-jis.html"] and "髙" in default["kept/shift-jis.html"]


@pytest.mark.slow
def test_a_recipe_gives_the_same_bytes_beside_other_recipes(sample_run, all_recipes_run):
    assert read_checksums(all_recipes_run) == read_checksums(sample_run)


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="sha256sum is not installed")
def test_sha256sum_accepts_the_release(sample_run):
    checked = subprocess.run(
        ["sha256sum", "-c", "SHA256SUMS"],
        cwd=sample_run / "results/default",
        capture_output=True,
        text=True,
        check=True,
    )
    assert "momiji/sample_0002.jsonl.gz: OK" in checked.stdout
    assert "text/sample/sample_filtered_0000.parquet: OK" in checked.stdout


def test_a_second_run_does_nothing_even_in_a_moved_folder(sample_copy):
    result = run_workflow(sample_copy)
    assert "Nothing to be done" in result.stdout
    assert not jobs_run(result)


@pytest.mark.slow
def test_one_core_gives_the_same_bytes(sample_run, tmp_path):
    result = run_workflow(tmp_path, None, "--cores", "1")
    assert read_checksums(tmp_path) == read_checksums(sample_run)
    assert "results/default/report.html" in result.stdout[-1000:]


@pytest.mark.slow
def test_any_shard_size_and_bucket_count_give_the_same_dataset_on_eight_cores(sample_run, tmp_path):
    run_workflow(tmp_path, {"input": {"shard_size": 2}, "images": {"buckets": 3}}, "--cores", "8")
    assert len(list((tmp_path / "results/default/momiji").iterdir())) == 2
    assert read_momiji(tmp_path) == read_momiji(sample_run)
    assert read_funnel(tmp_path) == read_funnel(sample_run)
    for table in ("text", "verdicts", "image_verdicts"):
        assert read_table(tmp_path, table) == read_table(sample_run, table)
