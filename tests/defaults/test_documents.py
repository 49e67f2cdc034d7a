"""Which copy of a page is exported, and with what text."""

import pytest

from tests.archives import article, response
from tests.defaults.crawl import LATER, explained, page, run_crawl, text
from tests.workflow.running import read_momiji, read_table

CONTACTS = (
    "ご用の方は tel=09012345678 か LINE08087654321 までどうぞ。中身は git@git.example.jp:tabi/minato.git にあります。"
)


def photo(name):
    return f"https://{name}.example/photo.jpg"


def whole(name):
    return page(f"https://{name}.example/1", text(name), [photo(name)])


def cut(name):
    paragraphs = text(name)
    html = article([paragraphs[0], f'<img src="{photo(name)}" alt="写真">', *paragraphs[1:]])
    return response(f"https://{name}.example/1", html[: html.rindex("。") - 6], date=LATER, WARC_Truncated="length")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    pages = [
        *map(whole, ("bare", "dead", "cut")),
        page("https://bare.example/1", text("bare"), date=LATER),
        page("https://dead.example/1", text("dead"), ["https://dead.example/gone.jpg"], date=LATER),
        cut("cut"),
        cut("alone"),
        page("https://contacts.example/1", [*text("contacts"), CONTACTS], [photo("contacts")]),
    ]
    pictures = [*map(photo, ("bare", "dead", "cut", "alone", "contacts"))]
    return run_crawl(tmp_path_factory.mktemp("documents"), pages, pictures)


def exported(run, name):
    return [record["text"] for record in read_momiji(run) if record["url"] == f"https://{name}.example/1"]


@pytest.mark.parametrize("name", ["bare", "dead", "cut"])
def test_a_newer_but_poorer_capture_does_not_displace_the_whole_page(run, name):
    assert [each.endswith(text(name)[-1]) for each in exported(run, name)] == [True]


def test_a_cut_page_ends_with_a_whole_sentence_and_its_verdict_says_that_it_was_cut(run):
    assert [each[-1] for each in exported(run, "alone")] == ["。"]
    assert [row["truncated"] for row in read_table(run, "verdicts") if "alone" in row["url"]] == [1]


@pytest.mark.parametrize("written", ["tel=[PHONE]", "LINE[PHONE]", "git@git.example.jp:tabi/minato.git"])
def test_numbers_after_letters_are_masked_and_a_login_is_not(run, written):
    assert written in exported(run, "contacts")[0]


def test_a_huge_base_gives_no_huge_urls(tmp_path):
    images = ['<img src="a.jpg" alt="写真">', f'<img src="{photo("a")}" alt="写真">']
    html = article([text(0)[0], *images, *text(0)[1:]])
    html = html.replace("<head>", f'<head><base href="http://a.example/{"x" * 100_000}/">')
    assert 0 < max(len(str(image)) for image in explained(tmp_path, html)["images"]) < 5000
