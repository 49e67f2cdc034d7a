import random
from pathlib import Path

import pytest

from tsuzuri.core.job import Job
from tsuzuri.signals.minhash import signature
from tsuzuri.stages import index
from tsuzuri.storage.schemas.verdicts import CANDIDATES, FINDINGS
from tsuzuri.text.editing import line_hash

RULES = {"urls": True, "texts": True, "near": 0.75, "recurring_line_pages": 5, "recurring_line_share": 0.05}
LETTERS = [chr(code) for code in (*range(0x3042, 0x3093), *range(0x4E00, 0x5000))]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def candidate(name, text, url=None, host=None, date="2024"):
    return {
        "doc_id": name,
        "url": url or name,
        "url_key": url or name,
        "host": host or name,
        "date": date,
        "characters": len(text),
        "text_hash": line_hash(text),
        "minhash": signature(text),
        "line_hashes": [line_hash(line) for line in set(text.split("\n"))],
        "images": [],
    }


def findings(candidates, shards=1):
    """For each document that has findings, a sorted list of them."""
    names, paths = {}, [Path(f"{number}.parquet") for number in range(shards)]
    for number, path in enumerate(paths):
        with CANDIDATES.write(path) as table:
            for row, each in enumerate(candidates[number::shards]):
                table.add(each | {"shard": path.stem, "row": row})
                names[path.stem, row] = each["doc_id"]
    outputs = {name: Path(f"{name}.parquet") for name in ("findings", "image_uses", "wanted")}
    index.run(
        Job(
            {"duplicates": RULES, "url_criteria": []},
            {"candidates": paths},
            outputs,
            {"recipe": "r"},
            {"memory_mb": 1000},
        )
    )
    found = {}
    for row in FINDINGS.read(outputs["findings"]):
        finding = (row["duplicate"], row["duplicate_of"]) if row["duplicate"] else row["recurring_line"]
        found.setdefault(names[row["shard"], row["row"]], []).append(finding)
    return found


def random_text(rng, length):
    return "".join(rng.choices(LETTERS, k=length))


def jaccard(one, other):
    first, second = ({text[at : at + 5] for at in range(len(text) - 4)} for text in (one, other))
    return len(first & second) / len(first | second)


def planted_pairs(rng, similarity, count):
    """Each pair lies as close to `similarity` as it can on the side that is harder to get right."""
    for number in range(count):
        text = random_text(rng, rng.randint(400, 3000))
        shared = (len(text) - 4) * 2 * similarity / (1 + similarity) + 4
        kept = int(shared) + 1 if similarity > 0.7 else int(shared) - 1
        copy = text[:kept] + random_text(rng, len(text) - kept)
        assert 0 <= (jaccard(text, copy) - similarity) * (1 if similarity > 0.7 else -1) < 0.015
        yield from (candidate(f"{similarity}-{number}-a", text), candidate(f"{similarity}-{number}-b", copy))


def test_planted_near_duplicates_for_any_shard_size():
    rng = random.Random(0)
    candidates = [*planted_pairs(rng, 0.9, 1000), *planted_pairs(rng, 0.5, 1000)]
    found = findings(candidates)
    assert all(each == [("near_duplicate", name[:-1] + "a")] for name, each in found.items())
    near, far = (sum(name.startswith(prefix) for name in found) for prefix in ("0.9", "0.5"))
    print(f"found {near} of 1000 at 0.9, merged {far} of 1000 at 0.5")
    assert near >= 990
    assert far < 10
    rng.shuffle(candidates)
    assert findings(candidates, shards=7) == found


def test_the_newest_then_the_longest_survives_and_every_verdict_names_a_survivor():
    rng = random.Random(1)
    text = random_text(rng, 1000)
    found = findings(
        [
            candidate("old capture", random_text(rng, 2000), url="u", date="2023"),
            candidate("new capture", text, url="u"),
            candidate("copy", text),
            candidate("longer", text + "。おわり"),
            candidate("other", random_text(rng, 1000)),
        ],
        shards=2,
    )
    assert found == {
        "old capture": [("duplicate_url", "longer")],
        "new capture": [("duplicate_text", "longer")],
        "copy": [("near_duplicate", "longer")],
    }


@pytest.mark.parametrize(("pages", "others", "removed"), [(4, 0, False), (5, 0, True), (5, 95, True), (5, 96, False)])
def test_a_line_recurs_on_enough_pages_and_a_large_enough_share_of_one_host(pages, others, removed):
    rng = random.Random(2)
    candidates = [
        *(candidate(f"page {n}", random_text(rng, 500) + "\nシェアする", host="h") for n in range(pages)),
        *(candidate(f"plain {n}", random_text(rng, 500), host="h") for n in range(others)),
        *(candidate(f"elsewhere {n}", random_text(rng, 500) + "\nシェアする") for n in range(5)),
    ]
    expected = {f"page {n}": [line_hash("シェアする")] for n in range(pages)} if removed else {}
    assert findings(candidates, shards=3) == expected


def test_a_page_copied_many_times_keeps_its_lines():
    text = random_text(random.Random(3), 500)
    assert findings([candidate(str(n), text, host="h") for n in range(9)]) == {
        str(n): [("duplicate_text", "0")] for n in range(1, 9)
    }
