from collections import Counter
from pathlib import Path

import pytest
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from tests.exports.documents import split_of
from tsuzuri.config.export_options import ExportOptions
from tsuzuri.core.job import Job
from tsuzuri.core.splits import split_key
from tsuzuri.exports import subsets
from tsuzuri.exports.draw import draw_of
from tsuzuri.exports.tokenizer import encoded, load_tokenizer
from tsuzuri.stages import subset
from tsuzuri.storage import scratch
from tsuzuri.storage.schemas.exports import DRAWN, TOKENS
from tsuzuri.storage.schemas.verdicts import FINAL

IDS = [f"id-{number}" for number in range(3000)]
TOPICS = ["life", "life", "food", "law"]
RECIPE = {"documents": [{"signal": "noise", "reject_if": ">="}], "texts": []}


@pytest.fixture(autouse=True)
def in_run_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def draw(ids, shard_rows=1000, **options):
    """The nth document has n % 7 + 1 tokens and lies on host n % 10. Every 11th has no signals."""
    shards = {f"s_{start // shard_rows:04}": start for start in range(0, len(ids), shard_rows)}
    for shard, start in shards.items():
        with FINAL.write(Path(f"{shard}.parquet")) as final, TOKENS.write(Path(f"tokens/{shard}.parquet")) as tokens:
            for n, id_ in enumerate(ids[start : start + shard_rows], start):
                signals = dict.fromkeys(("quality", "noise"), n) if n % 11 else {}
                url = f"http://{'www.' * (n % 3 == 0)}h{n % 10}.example/{n}"
                final.add(
                    {
                        "doc_id": id_,
                        "url": url,
                        "split_key": split_key(url, ""),
                        "in_text": True,
                        "signals": signals,
                        "perplexity": n,
                        "topic": TOPICS[n % 4],
                    }
                )
                tokens.add({"tokens": n % 7 + 1})
    inputs = {
        "sources": [Path(f"{s}.parquet") for s in shards],
        "paired": [],
        "tokens": [Path(f"tokens/{s}.parquet") for s in shards],
    }
    settings = draw_of(ExportOptions(tokenizer="any", **options), RECIPE, "text")
    job = Job(settings, inputs, {"drawn": Path("drawn")}, {"population": "text"}, {"memory_mb": 1000})
    subset.run(job)
    taken = (each for each in DRAWN.read(Path("drawn")) if not each["rejected_by"])
    return [shards[each["shard"]] + each["row"] for each in taken], job.ledger.steps["text_subset"]


def drawn(ids, size, seed=0, shard_rows=1000):
    numbers, steps = draw(ids, shard_rows, subset_size=size, subset_seed=seed)
    assert (steps["subset"].entered, steps["subset"].kept) == (len(ids), len(numbers))
    return [ids[number] for number in numbers]


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("quality", [97, 98, 100]),
        ("-quality", [1, 2, 3]),
        ("noise", [1, 2, 3]),
        ("+noise", [97, 98, 100]),
        ("perplexity", [0, 1, 2]),
    ],
)
def test_the_best_by_a_signal_come_first_and_the_unmeasured_last(by, expected):
    assert draw(IDS[:101], 30, subset_size=3, subset_by=by)[0] == expected


def test_each_host_gives_its_best_before_the_subset_is_cut_and_every_document_is_accounted_for():
    options = {"max_per_host": 2, "subset_size": 5, "subset_by": "quality", "validation_share": 0.3}
    numbers, steps = draw(IDS[:99], 7, **options)
    training = [n for n in range(99) if split_of(f"http://h{n % 10}.example/", 0.3) == "train"]
    hosts = {n % 10 for n in training}
    best = [n for host in hosts for n in [n for n in training if n % 10 == host and n % 11][-2:]]
    assert 5 < len(best) < 20 and numbers == sorted(best)[-5:] == draw(IDS[:99], **options)[0]
    counts = [(name, step.entered, step.kept) for name, step in steps.items()]
    assert counts == [
        ("validation", 99, len(training)),
        ("max_per_host", len(training), len(best)),
        ("subset", len(best), 5),
    ]


def test_a_budget_of_tokens_is_filled_as_far_as_the_order_allows():
    numbers, _ = draw(IDS[:200], 30, subset_tokens=100)
    one_more, _ = draw(IDS[:200], subset_size=len(numbers) + 1)
    assert set(numbers) < set(one_more)
    assert sum(n % 7 + 1 for n in numbers) <= 100 < sum(n % 7 + 1 for n in one_more)


def test_a_share_takes_the_best_tenth():
    assert draw(IDS[:100], 30, subset_share=0.1, subset_by="perplexity")[0] == list(range(10))


@pytest.mark.parametrize(
    ("mix", "expected"),
    [
        ({"food": 0.75, "law": 0.25}, {"food": 30, "law": 10}),
        ({"food": 1, "law": 3}, {"food": 10, "law": 30}),
        ({"food": 0.5, "life": 0}, {"food": 20, "law": 20}),
    ],
)
def test_a_mix_shares_the_budget_among_topics_and_each_gives_its_best(mix, expected):
    numbers, steps = draw(IDS[:200], 70, subset_size=40, subset_by="perplexity", mix=mix)
    assert Counter(TOPICS[n % 4] for n in numbers) == expected
    assert [n for n in numbers if n % 4 == 2] == list(range(2, 4 * expected["food"], 4))
    assert (steps["mix"].rejected, steps["subset"].kept) == (100, 40)


def test_a_mix_of_tokens_is_right_to_a_document():
    numbers, _ = draw(IDS[:400], subset_tokens=500, mix={"food": 0.2, "law": 0.3})
    tokens = Counter(TOPICS[n % 4] for n in numbers for _ in range(n % 7 + 1))
    assert tokens.total() <= 500
    assert tokens == pytest.approx({"food": 100, "law": 150, "life": 250}, abs=7)


def test_a_topic_that_falls_short_is_named_and_the_others_fill_in(capsys):
    numbers, _ = draw(IDS[:100], subset_size=50, mix={"food": 0.8, "life": 0.2})
    assert Counter(TOPICS[n % 4] for n in numbers) == {"food": 25, "life": 25}
    assert "80.0% of food, but all that there is makes 50.0%" in capsys.readouterr().err


def test_a_subset_is_the_same_when_it_is_drawn_in_parts(monkeypatch):
    options = {"subset_tokens": 900, "subset_share": 0.6, "max_per_host": 40, "subset_by": "quality"}
    options |= {"mix": {"food": 0.4}, "validation_share": 0.2}
    whole, _ = draw(IDS[:600], **options)
    monkeypatch.setattr(scratch, "PART_SHARE", 1.5e-5)  # Four parts.
    monkeypatch.setattr(subsets, "_SAMPLE_ONE_IN", 5)
    assert draw(IDS[:600], 250, **options)[0] == whole and 100 < len(whole) < 300


def test_a_tokenizer_counts_whole_texts_whatever_its_file_says_of_their_length():
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex("."), "isolated")
    tokenizer.add_special_tokens(["</s>"])
    tokenizer.enable_truncation(8), tokenizer.enable_padding(length=8), tokenizer.save("tokenizer.json")
    assert list(map(len, encoded(load_tokenizer(Path("tokenizer.json")), ["あ" * 99, "", "猫</s>"]))) == [99, 0, 5]


def test_subsets_have_their_exact_size_and_nest():
    smaller = set()
    for size in (1, 2, 100, 1777, 2999, 3000):
        subset = set(drawn(IDS, size))
        assert len(subset) == size and smaller < subset
        smaller = subset
    assert drawn(IDS, 3001) == IDS and drawn([], 1) == []


def test_a_subset_depends_on_the_seed_but_not_on_the_shards():
    assert drawn(IDS, 50) == drawn(IDS, 50, shard_rows=700) != drawn(IDS, 50, seed=1)


@pytest.mark.parametrize("size", range(1, 7))
def test_documents_that_share_an_id_do_not_spoil_the_size(size):
    assert len(drawn(["a", "b", "a", "a", "b", "c"], size, shard_rows=2)) == size


def test_the_split_takes_its_share_of_hosts_and_keeps_them_as_it_grows():
    def validation(share):
        return {number for number in range(5000) if split_of(f"https://h{number}.example/", share) == "validation"}

    assert not validation(0) and validation(0.02) < validation(0.1)
    assert 430 < len(validation(0.1)) < 570


def test_a_host_is_on_one_side_however_it_is_spelt():
    for number in range(50):
        spellings = [
            f"http://h{number}.example/a",
            f"https://WWW.H{number}.example:8080/b?c",
            f"http://h{number}.example.",
        ]
        assert len({split_of(url, 0.5) for url in spellings}) == 1
