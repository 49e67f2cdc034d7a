"""The threshold table against what runs with those thresholds do, and the notice for an empty export."""

from itertools import groupby
from random import Random

import pytest

from tests.archives import article, prose, response, write_warc
from tests.workflow.running import read_funnel, run_workflow
from tsuzuri.config.settings import Config
from tsuzuri.core.ledger import Ledger
from tsuzuri.judging.funnel import funnel
from tsuzuri.planning.recipes import flat_recipes, for_run
from tsuzuri.report.summary import why_empty

ENGLISH = "The harbour is quiet in the morning, and the boats come back before noon. "


def recipe(name, language, length):
    documents = [
        {"name": "language", "signal": "body_japanese", "reject_if": "<", "threshold": language},
        {"name": "short", "signal": "characters", "reject_if": "<", "threshold": length},
    ]
    return {"name": name, "documents": documents, "images": [UNSAFE], "texts": [ODD]}


UNSAFE = {"name": "unsafe", "signal": "open_nsfw", "reject_if": ">", "threshold": 0.8}
ODD = {"name": "odd", "signal": "perplexity_geometric", "reject_if": ">", "threshold": 40}


@pytest.mark.slow
def test_counts_move_one_way_and_equal_a_reruns(tmp_path, read_rows):
    stray = [article([ENGLISH * 200, "の"], "Boats")] * 30
    foreign = [article([ENGLISH * 8, "こんにちは"], "Boats")] * 3
    mixed = [article([*prose(Random(size), 4), ENGLISH * size]) for size in range(1, 24, 2)]
    japanese = [article(prose(Random(size), size)) for size in range(4, 28, 4)]
    pages = [response(f"http://a.example/{n}", page) for n, page in enumerate(stray + foreign + mixed + japanese)]
    write_warc(tmp_path / "a.warc", pages)
    recipes = [
        recipe("used", 0.455, 333),
        recipe("lower", 0.3, 300),
        recipe("higher", 0.7, 500),
        recipe("any", 0.01, 1),
    ]
    config = {"input": {"warcs": ["a.warc"]}, "images": {"source": "none"}, "exports": ["momiji"], "recipes": recipes}
    run_workflow(tmp_path, config)

    tables = {each["name"]: read_rows(tmp_path, "thresholds", each["name"]) for each in recipes}
    said = {}
    for name, rows in tables.items():
        for _, group in groupby(rows, lambda row: row["Step"]):
            counts = [int(row["Pass"]) for row in group]
            assert counts == sorted(counts, reverse=True) and counts[-1] >= 0
        for row in rows:
            assert said.setdefault((row["Step"], float(row["Threshold"])), row["Pass"]) == row["Pass"]
        in_use = {row["Step"]: int(row["Pass"]) for row in rows if row["In use"]}
        assert in_use["language"] == read_funnel(tmp_path, name)["documents", "language"]["kept"]
    assert {0.3, 0.7} <= {float(row["Threshold"]) for row in tables["used"]}
    assert int(said["language", 0.3]) > int(said["language", 0.7]) >= len(japanese)


def notices(exports, losses):
    """For 100 pages, each with an image, of which the steps named lose so many."""
    written = {"input": {"warcs": ["a.warc"]}, "images": {"classifiers": ["open_nsfw"]}, "exports": exports}
    config = Config.model_validate(written | {"recipes": [recipe("r", 0.5, 400)]})
    run_recipe, ledger = for_run(flat_recipes(config)[0], config), Ledger()
    ledger.step("documents", "html")
    left, shared = {"documents": 100}, 0
    for step, unit, counts in funnel(run_recipe, ledger):
        shared = left["documents"] if step == "has_image" or (not shared and unit != "documents") else shared
        entered = left.get(unit, shared)
        if step == "fetch":
            counts.error_reasons["timeout"] = losses.get(step, 0)
        else:
            counts.rejected = losses.get(step, 0)
        left[unit] = counts.kept = entered - counts.lost
    return why_empty(run_recipe, ledger)


@pytest.mark.parametrize(
    ("exports", "losses", "notice"),
    [
        (
            ["text"],
            {"short": 70, "odd": 30},
            " for the text export: the step odd rejected all 30 documents that reached it.",
        ),
        (["text"], {"language": 95, "short": 5}, ": the step short rejected all 5 documents that reached it."),
        (
            ["text"],
            {"short": 99, "odd": 1},
            " for the text export: the step odd rejected the one document that reached it, "
            "after short had lost 99 of 100.",
        ),
        (
            ["momiji", "text"],
            {"short": 70, "has_image": 30, "fetch": 30},
            " for the interleaved exports: the step has_image rejected all 30 documents that reached it, "
            "as the step fetch could not judge all 30 images that reached it (30 errors, most often timeout).",
        ),
    ],
)
def test_an_empty_export_blames_the_step_at_which_it_ran_out(exports, losses, notice):
    assert notices(exports, losses) == [f"No document was kept{notice}"]


def test_no_notice_while_each_export_gets_something():
    assert notices(["momiji", "text"], {"short": 99}) == []
