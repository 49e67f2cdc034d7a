"""Copies, withdrawals and `explain`, from WARC files to results under `default`."""

import json
import random
import shutil
from pathlib import Path

import pytest

from tests.archives import article, members, prose, response
from tests.images.pictures import encode, scene
from tests.workflow.running import OFFLINE, jobs_run, read_funnel, read_momiji, read_table, run_workflow
from tsuzuri.commands.main import main
from tsuzuri.planning.plan import Plan

pytestmark = pytest.mark.slow

FOOTER = "このサイトの記事は、すべて店長がひとりで書いています。"
CONFIG = {
    "input": {"warcs": ["crawl.warc.gz"]},
    "recipes": [{"name": "default", "extends": "default", "remove": ["perplexity"]}],
    "images": {"source": "manifest", "path": "images.csv"},
    "takedown": ["https://gone.example/post  # by mail"],
}


def text(seed, sentences=20):
    return prose(random.Random(seed), sentences)


def picture(name):
    return f'<img src="http://i.example/{name}.png">'


PAGES = {
    "http://long.example/": article([*text("long"), picture("long")]),
    "http://plain.example/": article(text("plain")),
    "http://short.example/": article([*text("short", 8), picture("short")]),
    "http://bare.example/": article(text("bare", 8)),
    "http://stub.example/": article([*text("stub", 1), picture("stub")]),
    "https://gone.example/post": article([*text("gone"), picture("long")]),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, later = tmp_path_factory.mktemp("copies"), "2025-01-01T00:00:00Z"
    records = [
        *(response(url, html) for url, html in PAGES.items()),
        response("http://mirror.example/", article(text("gone")), date=later),
        response("http://noai.example/", article(text("noai"))),
        response(
            "http://noai.example/", article(text("new")), ["Content-Type: text/html", "X-Robots-Tag: noai"], date=later
        ),
        response("http://complete.example/", article([*text("copied"), picture("complete")])),
        response("http://dead.example/", article([*text("copied"), picture("dead")]), date=later),
        response("http://whole.example/", article(text("whole", 40))),
        response("http://whole.example/", article(text("whole", 40))[:700], date=later, WARC_Truncated="length"),
        response("http://shop.example/good", article([*text("shop"), FOOTER, picture("shared")])),
        *(response(f"http://shop.example/{n}", article([*text(n, 1), FOOTER, picture("shared")])) for n in range(9)),
    ]
    copies_but_for_spaces = Path(__file__).with_name("dedup-space-a.warc.gz").read_bytes()
    (folder / "crawl.warc.gz").write_bytes(members(records) + copies_but_for_spaces)
    names = ("long", "short", "stub", "complete", "shared")
    for seed, name in enumerate(names):
        (folder / f"{name}.png").write_bytes(encode(scene(seed)))
    (folder / "images.csv").write_text("url,path\n" + "".join(f"http://i.example/{n}.png,{n}.png\n" for n in names))
    first = run_workflow(folder, CONFIG, "results/default/text/warcs/warcs_filtered_0000.parquet")
    assert not {"fetch", "inspect", "gather", "choose", "assemble"} & set(jobs_run(first))
    assert "export_text" not in jobs_run(run_workflow(folder, CONFIG))
    return folder


def explained(capsys, *arguments):
    main(["explain", "--json", *map(str, arguments)])
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_what_each_export_takes(run):
    texts = {row["url"].split("/")[2].removesuffix(".example"): row["content"] for row in read_table(run, "text")}
    assert sorted(texts.keys() - {"a0", "a1"}) == ["dead", "long", "plain", "shop", "whole"]
    assert len(texts.keys() & {"a0", "a1"}) == 1
    assert (texts["whole"], texts["shop"]) == ("\n".join(text("whole", 40)), "\n".join(text("shop")))
    assert [row["url"] for row in read_momiji(run)] == [f"http://{n}.example/" for n in ("long", "short", "complete")]
    funnel = read_funnel(run)
    removed = [funnel["documents", step]["rejected"] for step in ("takedown", "opted_out_copy", "duplicate_text")]
    assert removed == [2, 1, 2]
    assert funnel["images", "url_too_common"]["rejected"] == 1
    report = (run / "results/default/report.html").read_text(encoding="utf-8")
    assert not any(text(seed)[0][:40] in report for seed in ("gone", "noai", "new"))


def test_explain_sends_a_saved_page_where_the_workflow_does(run, tmp_path, capsys):
    verdicts = {row["url"]: row for row in read_table(run, "verdicts")}
    config = ("--configfile", OFFLINE, run / "test-config.yaml", "--directory", run)
    for url, html in PAGES.items():
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        (page,) = explained(capsys, tmp_path / "page.html", "--url", url, *config)
        assert (page["in_text"], page["in_interleaved"]) == (verdicts[url]["in_text"], verdicts[url]["in_interleaved"])
    assert len({(verdicts[url]["in_text"], verdicts[url]["in_interleaved"]) for url in PAGES}) == 4


def test_explain_says_when_results_are_stale(run, tmp_path, capsys, monkeypatch):
    def outdated():
        (verdict,) = explained(capsys, "http://long.example/")
        return verdict["outdated"]

    monkeypatch.chdir(shutil.copytree(run, tmp_path / "run"))
    assert outdated() is None
    plan = Plan.load()
    (recipe,) = plan.config.recipes
    for change, words in (({"mask_contacts": False}, "has changed"), ({"name": "other"}, "no longer configured")):
        plan.config = plan.config.model_copy(update={"recipes": [recipe.model_copy(update=change)]})
        plan.sources = plan.remembered = {}
        plan.save()
        assert words in outdated()
    shutil.rmtree("work")
    assert outdated() is None
