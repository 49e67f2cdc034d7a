"""From `show --label` through a browser to `evaluate`."""

import json

import pytest

from tests.workflow.running import read_table
from tsuzuri.commands.main import main

pytestmark = pytest.mark.slow


@pytest.fixture
def label(open_alone, tmp_path):
    def label_(folder, *flags):
        assert main(["show", "--label", "--directory", str(folder), "--output", str(tmp_path / "l.html"), *flags]) == 0
        return open_alone(tmp_path / "l.html")

    return label_


@pytest.fixture
def evaluate(capsys):
    def evaluate_(*arguments):
        capsys.readouterr()
        assert main(["evaluate", *map(str, arguments)]) == 0
        return capsys.readouterr().out

    return evaluate_


def saved(page):
    with page.expect_download() as download:
        page.keyboard.press("s")
    return download.value.path()


def is_good(url):
    return "/rejected/" not in url


def is_kept(verdict):
    return verdict["in_text"] or verdict["in_interleaved"]


def test_labelling_every_page_gives_the_runs_true_shares(label, evaluate, sample_run, tmp_path):
    page = label(sample_run)
    for _ in range(page.locator("article").count()):
        page.keyboard.press("g" if is_good(page.locator("article:visible .url").inner_text()) else "p")
    assert page.locator("#finished").is_visible()
    file = saved(page)
    ids = {json.loads(line)["id"] for line in file.read_text().splitlines()}
    scores = json.loads(evaluate(file, "--directory", sample_run, "--json"))
    for recipe in ("default", "momiji"):
        verdicts = read_table(sample_run, "verdicts", recipe)
        good = [each for each in verdicts if each["doc_id"] in ids and is_good(each["url"])]
        kept = [each for each in verdicts if each["doc_id"] in ids and is_kept(each)]
        both = sum(map(is_kept, good))
        assert (scores[recipe]["good_kept"], scores[recipe]["kept_good"]) == (both / len(good), both / len(kept))
        lost = {step: each["documents"] for step, each in scores[recipe]["lost_by"].items()}
        assert sum(lost.values()) == len(good) - both
        assert lost.keys() <= {step for each in good for step in each["rejected_by"]}
    printed = evaluate(file, "--directory", sample_run, "--tables", tmp_path / "tables")
    figure = f"{100 * scores['momiji']['good_kept']:.1f} ("
    assert figure in printed and figure in (tmp_path / "tables/evaluation.tex").read_text()


def test_a_reload_loses_nothing_and_the_file_says_how_it_was_drawn(label, sample_run):
    page = label(sample_run, "--count", "12")
    for key in ["g", "g", "ArrowLeft", "2", "Control+p", "u"]:
        page.keyboard.press(key)
    page.reload()
    assert page.locator("#position").inner_text() == "Document 4 of 12"
    page.get_by_role("button", name="Good").click()
    page.keyboard.press("Space")
    rows = [json.loads(line) for line in saved(page).read_text().splitlines()]
    assert [row["label"] for row in rows] == ["good", "poor", "unsure", "good"]
    assert all(row["stratum_size"] >= 4 and row["sample"].startswith("12 of the ") for row in rows)
    assert label(sample_run, "--count", "30").locator("#tally").inner_text() == "4 labelled"
    assert label(sample_run, "--seed", "1").locator("#tally").inner_text() == "0 labelled"
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_page_tells_no_verdict_and_its_text_stays_text(label, awkward_run, sample_run):
    page = label(awkward_run)
    assert "<script>alert(1)</script><b>太字</b>" in page.locator("article h3").all_text_contents()
    assert page.locator("script").count() == 1 and page.locator("article :is(b, i, img)").count() == 0
    assert "a.example/gone" not in page.content()
    page = label(sample_run)
    assert page.locator("article :is(img, .value, .absent, del)").count() == 0
    assert "too_short" not in page.content() and "opted-out" not in page.content()
