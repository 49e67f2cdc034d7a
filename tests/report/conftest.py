import csv
import shutil
from random import Random

import pytest

from tests.archives import article, prose, response, write_warc
from tests.sample.runs import sample_with_both_recipes
from tests.workflow.running import run_workflow
from tsuzuri.sample.pictures import picture_file

QUIET = "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"


@pytest.fixture(scope="session")
def sample_run(tmp_path_factory):
    return sample_with_both_recipes(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="session")
def awkward_run(tmp_path_factory):
    """Markup, formulas and TeX in pages and names. The recipe `wary` takes every picture for unsafe."""
    folder = tmp_path_factory.mktemp("awkward")
    image = '<img src="/a.jpg" alt="&quot;&gt;&lt;img src=http://a.example/x onerror=alert(1)&gt;">'
    first, *rest = prose(Random(1))
    kept = article(
        [first, image, *rest, '<img src="/gone.jpg">', *prose(Random(2))],
        title="&lt;script&gt;alert(1)&lt;/script&gt;&lt;b&gt;太字&lt;/b&gt;",
    )
    pages = [response("http://a.example/kept", kept)]
    for number, title in enumerate(["=SUM(1+1)", "@a;+b", r"\input{x} 100% $_&amp;# ^^M", "[x] | *y* &lt;i&gt;"]):
        pages.append(response(f"http://a.example/{number}?a=1&b_c=%25", article(prose(Random(number), 4), title)))
    pages += [
        response(url, article(prose(Random(url)), "載せない題名"))
        for url in ("http://a.example/gone", "http://blocked.example/")
    ]
    write_warc(folder / "50%_a&b.warc.gz", pages)
    (folder / "a.jpg").write_bytes(picture_file("a.jpg"))
    (folder / "images.csv").write_text("url,path\nhttp://a.example/a.jpg,a.jpg\n")
    (folder / "own.py").write_text("def balance(text):\n    return text.count('、') - text.count('。') - 0.5\n")
    criteria = [
        {"name": "a_b 5% & $c$", "signal": "characters", "reject_if": "<", "threshold": 333},
        {"name": "読点の数", "signal": "balance", "reject_if": "<", "threshold": -50},
    ]
    config = {
        "input": {"warcs": ["50%_a&b.warc.gz"]},
        "images": {"source": "manifest", "path": "images.csv"},
        "exports": ["momiji"],
        "takedown": ["http://a.example/gone", "http://a.example/gone.jpg", "http://a.example/misspelt"],
        "words": {"block_hosts": ["blocked.example"]},
        "signals": {"balance": "own.py:balance"},
        "recipes": [
            {"name": "own", "extends": "default", "documents": criteria},
            {"name": "wary", "extends": "default", "thresholds": {"nsfw_open": -1}},
        ],
    }
    run_workflow(folder, config)
    return folder


@pytest.fixture(scope="session")
def read_rows():
    def read(folder, name, recipe="default"):
        with (folder / "results" / recipe / "tables" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return read


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def open_alone(browser, tmp_path):
    """Opens a copy of a page that lies alone, and afterwards insists that it asked for nothing and logged nothing."""
    page, events = browser.new_page(), []
    copy = tmp_path / "alone.html"
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", events.append)
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(("data:", copy.as_uri())) or events.append(request.url))

    def open_(path):
        shutil.copy(path, copy)
        page.goto(copy.as_uri())
        return page

    yield open_
    page.close()
    assert events == []
