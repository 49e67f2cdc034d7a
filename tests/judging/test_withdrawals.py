"""Takedowns and opt-outs."""

import json
import random

import pytest

from tests.judging.spine import RECIPE, page, random_text, run_spine

rng = random.Random(0)
TEXT, OTHER, FREE = (random_text(rng, 600) for _ in range(3))
PICTURE = ["http://i.example/1.png"]


@pytest.mark.parametrize("duplicates", [RECIPE["duplicates"], {}])
def test_a_takedown_covers_copies_whatever_their_date_host_or_verdict(tmp_path, duplicates):
    pages = [
        page("http://gone.example/post", TEXT, PICTURE, "2020", "listed and rejected", adult=1),
        page("http://later.example/", TEXT, PICTURE, "2025", "later"),
        page("http://earlier.example/", TEXT[:580], PICTURE, "2010", "earlier"),
        page("http://rejected.example/", TEXT, PICTURE, "2025", "rejected copy", adult=1),
        page("http://free.example/", FREE, ["http://i.example/gone.png"], name="free"),
        page("http://blocked.example/", FREE, ["http://i.example/unseen.png"], "2025", "blocked"),
    ]
    lists = {
        "takedown": ["http://gone.example/post", "i.example/gone.png", "i.example/unseen.png", "typo.example"],
        "words": {"block_hosts": ["blocked.example"]},
    }
    results = run_spine(tmp_path, pages, 2, RECIPE | {"duplicates": duplicates}, **lists)
    assert {name: each["rejected_by"] for name, each in results.verdicts.items()} == {
        "listed and rejected": ["adult", "takedown"],
        "later": ["takedown"],
        "earlier": ["takedown"],
        "rejected copy": ["adult", "takedown"],
        "free": ["has_image"],
        "blocked": ["blocked_host"],
    }
    assert (list(results.text), results.interleaved, results.wanted) == (["free"], {}, [])
    assert TEXT[:20] not in json.dumps(results.ledger.examples, ensure_ascii=False)
    tallies = results.ledger.tallies
    assert tallies["listed/takedown"] == {"pages": 1, "copies": 3, "images": 1}
    assert tallies["listed/block_hosts"] == {"pages": 1}
    assert set(tallies["matched/takedown"]) == {"gone.example/post", "i.example/gone.png", "i.example/unseen.png"}


@pytest.mark.parametrize("marked", [{"opted_out": True}, {"tdm_reserved": True}])
def test_an_opt_out_covers_the_other_captures_and_their_copies(tmp_path, marked):
    pages = [
        page("http://a.example/", OTHER, date="2025", name="newest", **marked),
        page("http://a.example/", TEXT, date="2020", name="older"),
        page("http://b.example/", TEXT, date="2026", name="copy of the older"),
        page("http://c.example/", None, date="2025", name="not extracted", **marked),
        page("http://c.example/", FREE, date="2020", name="older of that"),
    ]
    results = run_spine(tmp_path, pages, 2, exports=["text"])
    assert {name: each["rejected_by"] for name, each in results.verdicts.items()} == {
        "newest": ["opted_out"],
        "not extracted": ["language"],
        **{name: ["opted_out_copy"] for name in ("older", "copy of the older", "older of that")},
    }
    assert results.funnel["documents", "opted_out_copy"].rejected == 3
    assert not any(results.ledger.examples.values())


def test_a_recipe_that_ignores_opt_outs_ignores_them_in_copies_too(tmp_path):
    pages = [page("http://a.example/", TEXT, date=date, opted_out=date == "2020") for date in ("2020", "2025")]
    assert len(run_spine(tmp_path, pages, recipe=RECIPE | {"remove": ["opted_out"]}, exports=["text"]).text) == 1
