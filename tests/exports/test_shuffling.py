"""The order over the whole run, with blocks and buffers so small that a few samples fill many."""

import tempfile
from pathlib import Path

import pytest
from braceexpand import braceexpand
from hypothesis import given, settings
from hypothesis import strategies as st

from tsuzuri.exports import shuffling
from tsuzuri.exports.braces import brace_ranges
from tsuzuri.exports.formats.vila_pickles import file_count
from tsuzuri.exports.shuffling import Cut, Order, key_in_crawl_order, random_key, store


@pytest.fixture(autouse=True, scope="module")
def small_buffers():
    with pytest.MonkeyPatch.context() as patch:
        for name, size in (("SORTED_BYTES", 3000), ("BLOCK_BYTES", 500), ("GATHERED_BYTES", 4000)):
            patch.setattr(shuffling, name, size)
        yield


def files_of(shard_sizes, cut, jobs, seed=0):
    """The samples are the numbers from 0."""
    with tempfile.TemporaryDirectory() as folder:
        paths, numbers = [Path(folder, str(shard)) for shard in range(len(shard_sizes))], iter(range(sum(shard_sizes)))
        for shard, (path, size) in enumerate(zip(paths, shard_sizes, strict=True)):
            rows = zip(range(size), numbers, strict=False)
            keyed = (
                (key_in_crawl_order(shard, len(paths), row) if seed is None else random_key(seed, str(n)), n)
                for row, n in rows
            )
            store(keyed, path)
        order = Order(paths)
        return [(number, list(samples)) for job in range(jobs) for number, samples in order.files(cut, job, jobs)]


@settings(max_examples=25)
@given(st.lists(st.integers(0, 60), min_size=1, max_size=4), st.integers(1, 40), st.integers(1, 5))
def test_the_files_are_the_sorted_samples_whatever_the_shards_and_jobs(shard_sizes, per_file, jobs):
    ordered = sorted(range(sum(shard_sizes)), key=lambda n: random_key(0, str(n)))
    expected = [ordered[start : start + per_file] for start in range(0, len(ordered), per_file)]
    assert files_of(shard_sizes, Cut(per_file), jobs) == list(enumerate(expected))


def test_the_seed_chooses_the_order():
    assert files_of([50], Cut(50), 1, seed=1) != files_of([50], Cut(50), 1, seed=2)


def test_vila_uses_nearly_all_documents_after_a_pilot_of_small_shards():
    shard_sizes = [2] * 20 + [0, 400, 300]
    total = sum(shard_sizes)
    files = files_of(shard_sizes, Cut(total, file_count(total)), jobs=6, seed=None)
    assert [n for _, samples in files for n in samples] == list(range(total))
    for gpus in (1, 2, 5, 8, 24, 64):
        share = len(files) // gpus
        poorest = min(sum(len(samples) for _, samples in files[gpu * share :][:share]) for gpu in range(gpus))
        assert gpus * poorest >= 0.95 * total


@given(st.sets(st.tuples(st.sampled_from(["a", "CC-MAIN-2025-05"]), st.integers(9998, 10_001), st.integers(0, 2))))
def test_brace_ranges_expand_to_the_files_that_they_were_made_of(files):
    names = sorted(f"pairs/{source}_{number:04}-{part:04}.tar" for source, number, part in files)
    assert sorted(name for each in brace_ranges(names) for name in braceexpand(each)) == names
