import random
from pathlib import Path

import pytest

from tests.judging.spine import page, random_text, run_spine
from tsuzuri.core.captures import record_id
from tsuzuri.core.documents import plain_text
from tsuzuri.core.splits import split_key
from tsuzuri.storage import scratch

WITHOUT_IMAGES = {"images": {"source": "none"}}


def duplicates(results):
    return {
        name: (each["rejected_by"][0], each["duplicate_of"])
        for name, each in results.verdicts.items()
        if each["duplicate_of"]
    }


def jaccard(one, other):
    first, second = ({text[at : at + 5] for at in range(len(text) - 4)} for text in (one, other))
    return len(first & second) / len(first | second)


def planted_pairs(rng, similarity, count):
    """Each pair lies as close to `similarity` as it can on the side that is harder to get right."""
    for number in range(count):
        text = random_text(rng, rng.randint(400, 1200))
        shared = (len(text) - 4) * 2 * similarity / (1 + similarity) + 4
        kept = int(shared) + 1 if similarity > 0.7 else int(shared) - 1
        copy = text[:kept] + random_text(rng, len(text) - kept)
        assert 0 <= (jaccard(text, copy) - similarity) * (1 if similarity > 0.7 else -1) < 0.015
        for name, body in ((f"{similarity}-{number}-a", text), (f"{similarity}-{number}-b", copy)):
            yield page(f"http://{name}.example/", body, name=name)


@pytest.mark.slow
def test_planted_near_duplicates_for_any_shard_size(tmp_path):
    rng = random.Random(0)
    pages = [*planted_pairs(rng, 0.9, 1000), *planted_pairs(rng, 0.5, 1000)]
    found = duplicates(run_spine(tmp_path / "one", pages, exports=["text"]))
    assert all(each == ("near_duplicate", name[:-1] + "a") for name, each in found.items())
    near, far = (sum(name.startswith(prefix) for name in found) for prefix in ("0.9", "0.5"))
    print(f"found {near} of 1000 at 0.9, merged {far} of 1000 at 0.5")
    assert near >= 990
    assert far < 10
    rng.shuffle(pages)
    assert duplicates(run_spine(tmp_path / "seven", pages, shards=7, exports=["text"])) == found


def test_a_whole_capture_then_the_newest_then_the_longest_survives(tmp_path):
    rng = random.Random(1)
    text, other = random_text(rng, 1000), random_text(rng, 1000)
    pages = [
        page("http://u.example/", text[:990], date="2023", name="old capture"),
        page("https://u.example/?utm_source=x", text, name="new capture"),
        page("http://a.example/", text, name="copy"),
        page("http://b.example/", text + "。おわり", name="longer"),
        page("http://c.example/", other, date="2020", name="whole"),
        page("http://c.example/", other[:400], truncated=True, name="cut"),
    ]
    assert duplicates(run_spine(tmp_path, pages, shards=2, **WITHOUT_IMAGES)) == {
        "old capture": ("near_duplicate", "longer"),
        "new capture": ("near_duplicate", "longer"),
        "copy": ("near_duplicate", "longer"),
        "cut": ("duplicate_url", "whole"),
    }


def test_each_export_takes_the_best_copy_that_it_would_take_alone(tmp_path):
    text = random_text(random.Random(2), 500)
    live, dead = "http://i.example/live.png", [f"http://i.example/dead{n}.png" for n in range(3)]
    pages = [
        page("http://a.example/", text, [live], "2020", "older"),
        page("http://b.example/", text, [live], "2021", "complete"),
        page("http://c.example/", text, [live, *dead], "2022", "mostly dead"),
        page("http://d.example/", text, dead[:1], "2023", "dead"),
        page("http://e.example/", text, [], "2024", "no image"),
        page("http://f.example/", text + "あ", [], "2025", "unnatural", perplexity=99),
    ]
    results = run_spine(tmp_path, pages, shards=2)
    assert (list(results.interleaved), list(results.text)) == (["complete"], ["no image"])
    assert results.verdicts["older"]["duplicate_of"] == "complete"
    assert results.funnel["documents", "has_image"].entered == results.funnel["texts", "short_text"].entered == 1


def test_a_document_stands_for_its_copies_and_shares_their_side_of_the_split(tmp_path):
    text, picture = random_text(random.Random(2), 500), ["http://i.example/1.png"]
    pages = [
        page("http://a.example/", text, picture, "2020", "with picture"),
        page("http://b.example/", text, [], "2021", "newest"),
        page("http://c.example/", text + "あ", [], "2020", "near"),
        page("http://d.example/", random_text(random.Random(3), 500), name="alone"),
    ]
    results = run_spine(tmp_path, pages, shards=2)
    assert {name: final["copies"] for name, final in results.text.items()} == {"newest": 3, "alone": 1}
    assert results.interleaved["with picture"]["copies"] == 3
    assert results.interleaved["with picture"]["split_key"] == split_key("http://b.example/", "")
    assert results.text["newest"]["split_key"] == split_key("http://b.example/", "")


@pytest.mark.parametrize("adult", [0, 1])
def test_a_soft_404_links_no_articles_to_one_another(tmp_path, adult):
    rng = random.Random(4)
    notice, banner = random_text(rng, 400), ["http://i.example/banner.png"]
    articles = [page(f"http://{n}.example/", random_text(rng, 400), banner, "2020", str(n)) for n in range(30)]
    later = [page(each["url"], notice, date="2025", adult=adult) for each in articles]
    results = run_spine(tmp_path, articles + later, shards=2)
    # A notice that passes is the newest capture of one address.
    assert len(results.text.keys() & {each["doc_id"] for each in articles}) == 29 + adult
    assert min(each["url_documents"] for each in results.image_verdicts) == 30


@pytest.mark.parametrize("settings", [{}, {"dedup": {"enabled": False}, "exports": ["text"]}])
def test_an_id_that_two_inputs_give_is_made_unique_for_any_shard_size(tmp_path, settings):
    rng = random.Random(5)
    pages = [
        page(f"http://{n}.example/", random_text(rng, 400), name=name, warc_filename=file)
        for n, (name, file) in enumerate([("same", "b"), ("own", "b"), ("same", "a"), ("same", "c")])
    ]
    one, three = (run_spine(tmp_path / str(shards), pages, shards, **settings) for shards in (1, 3))
    ids = {final["url"]: name for name, final in one.text.items()}
    assert (len(set(ids.values())), ids["http://1.example/"], ids["http://2.example/"]) == (4, "own", "same")
    assert sorted(map(record_id, ids.values())) == ["own", "same", "same", "same"]
    assert one.verdicts == three.verdicts


def world(rng, name):
    """Captures of a few addresses, with versions of a text that drift apart, in every state that matters."""
    source = random_text(rng, 1100)
    versions = [source[start : start + 800] for start in (0, 0, 70, 140, 210, 280)] + [
        random_text(rng, 500),
        source[:200],
    ]
    for number in range(rng.randint(2, 8)):
        yield page(
            f"http://{rng.choice('abc')}{'-gone' * (rng.random() < 0.04)}.{name}.example/{rng.randrange(2)}",
            rng.choice(versions),
            rng.choice([[], [f"http://i.example/{name}.png"], [f"http://i.example/dead-{name}.png"]]),
            str(rng.randint(2020, 2024)),
            f"{name} {number}",
            adult=rng.random() < 0.1,
            perplexity=rng.choice([10, 10, 99]),
            truncated=rng.random() < 0.2,
            opted_out=rng.random() < 0.04,
        )


def are_copies(one, other, similarity):
    return one["url"] == other["url"] or jaccard(*(plain_text(each["segments"]) for each in (one, other))) >= similarity


def test_adding_captures_takes_a_text_away_only_for_a_copy_or_a_withdrawal(tmp_path, monkeypatch):
    """MinHash estimates the similarity, so pages from 0.6 may count as copies, and those from 0.9 must."""
    rng = random.Random(3)
    worlds = [list(world(rng, f"w{number}")) for number in range(220)]
    pages = [each for captures in worlds for each in captures]
    takedown = sorted({each["url"] for each in pages if "-gone" in each["url"]})
    before = run_spine(tmp_path / "before", [each for each in pages if rng.random() < 0.6], takedown=takedown)
    after = run_spine(tmp_path / "after", pages, takedown=takedown)
    displaced = 0
    for captures in worlds:
        addresses = {each["url"] for each in captures if each["opted_out"] or each["url"] in takedown}
        withdrawn = [each for each in captures if each["url"] in addresses]
        for was, now in ((before.text, after.text), (before.interleaved, after.interleaved)):
            staying = [each for each in captures if each["doc_id"] in now]
            for gone in (each for each in captures if each["doc_id"] in was.keys() - now.keys()):
                assert any(are_copies(gone, other, 0.6) for other in staying + withdrawn), gone["doc_id"]
                displaced += 1
            for one in staying:
                assert not any(are_copies(one, other, 0.9) for other in staying + withdrawn if other is not one)
                assert one["url"] not in addresses
    assert displaced > 50

    monkeypatch.setattr(scratch, "PART_SHARE", 1 / 10_000)
    rng.shuffle(pages)
    in_parts = run_spine(tmp_path / "parts", pages, shards=3, takedown=takedown)
    assert (in_parts.verdicts, in_parts.funnel) == (after.verdicts, after.funnel)
    assert sorted(map(str, in_parts.wanted)) == sorted(map(str, after.wanted))
    assert [row["partition"] for row in in_parts.wanted] == sorted(row["partition"] for row in after.wanted)
    assert not list(Path(tmp_path / "parts/work/scratch").rglob("*.*"))
