"""Sites with listings and footers, from a WARC file to the exports under `default`."""

import gzip
import json
from random import Random

import pytest

from tests.archives import prose, write_warc
from tests.defaults.crawl import LATER, crawl, page, text
from tests.workflow.running import read_funnel, read_table, run_workflow

pytestmark = pytest.mark.slow

MIRRORED = ("open", "gone", "noai")
PICTURED = [f"pictured{number}" for number in range(8)]


def blog(host, quoted_paragraphs):
    """Twenty posts, each on five listings."""
    posts = [text(f"{host} {number}") for number in range(20)]
    yield from (page(f"https://{host}.example/post{number}", post) for number, post in enumerate(posts))
    for kind in range(5):
        order = Random(kind).sample(posts, 20)
        for start in range(0, 20, 5):
            quoted = [paragraph for post in order[start : start + 5] for paragraph in post[:quoted_paragraphs]]
            yield page(f"https://{host}.example/on{kind}-{start}", quoted)


def site(host, articles, footer_sentences=4, **options):
    footer = prose(Random(host), footer_sentences)
    for name, paragraphs in articles.items():
        yield page(f"https://{host}.example/{name}", paragraphs + footer, **options.get(name, {}))


def own(host, count=5):
    return {f"own{number}": text(f"{host} {number}") for number in range(count)}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, mirrored = tmp_path_factory.mktemp("sites"), {name: text(name) for name in MIRRORED}
    short = prose(Random("short"), 8)
    pages = [
        *blog("excerpts", 1),
        *blog("whole", 6),
        *site("left", own("left") | mirrored, 12, noai={"header": "X-Robots-Tag: noai"}),
        *site("right", own("right") | mirrored, 12),
        *site("notice", own("notice", 30), 160),
        *site("cut", own("cut") | {"short": short}, 12, short={"date": LATER}),
        page("https://uncut.example/short", short + prose(Random("cut"), 12)),
        *(page(f"https://{name}.example/", text(name), [f"https://i.example/{name}.jpg"]) for name in PICTURED),
        *(page(f"https://bare-{name}.example/", text(name), date=LATER) for name in PICTURED),
    ]
    config = crawl(folder, pages, [f"https://i.example/{name}.jpg" for name in PICTURED], exports=["momiji", "text"])
    run_workflow(folder, config | {"takedown": ["left.example/gone"], "export_options": {"validation_share": 0.5}})
    return folder


def texts(run, splits=("", "validation/")):
    return [row["content"] for split in splits for row in read_table(run, f"{split}text")]


@pytest.mark.parametrize("host", ["excerpts", "whole"])
def test_a_blogs_listings_take_nothing_from_its_posts(run, host):
    posts = ["\n".join(text(f"{host} {number}")) for number in range(20)]
    assert sorted(each for each in texts(run) if any(post[:100] in each for post in posts)) == sorted(posts)


def test_footers_hide_no_copy(run):
    assert [sum(text(name)[2] in each for each in texts(run)) for name in MIRRORED] == [1, 0, 0]
    assert "\n".join(text("open")) in texts(run)


def test_footers_make_no_copies_and_the_funnel_counts_them(run):
    assert {"\n".join(paragraphs) for paragraphs in own("notice", 30).values()} <= set(texts(run))
    assert read_funnel(run)["lines", "recurring_lines"]["rejected"] > 30 * 40


def test_a_copy_that_cleaning_leaves_too_short_does_not_take_the_other_along(run):
    assert sum(prose(Random("short"), 8)[0] in each for each in texts(run)) == 1


def test_a_documents_copies_are_on_one_side_of_the_split(run):
    for split in ("", "validation/"):
        shards = (run / "results/default" / split / "momiji").glob("*.jsonl.gz")
        records = [json.loads(line) for shard in shards for line in gzip.decompress(shard.read_bytes()).splitlines()]
        assert records
        assert all(any(each["text"][:60] in other for other in texts(run, [split])) for each in records)


def test_new_data_measures_again_only_the_pages_that_it_changes(tmp_path):
    def measured():
        run_workflow(tmp_path, config, "--until", "measure")
        lines = (tmp_path / "measured.txt").read_text().split()
        (tmp_path / "measured.txt").unlink()
        return sorted(url.split("/")[2] for url in lines)

    (tmp_path / "mine.py").write_text(
        "def noted(document):\n    with open('measured.txt', 'a') as file:\n        print(document['url'], file=file)\n"
    )
    config = crawl(tmp_path, [*site("grows", own("grows", 3)), *site("stays", own("stays"))])
    config |= {
        "input": {"warcs": ["*.warc.gz"]},
        "signals": {"noted": {"function": "mine.py:noted", "reads": "document"}},
    }
    assert measured() == 3 * ["grows.example"] + 5 * ["stays.example"]
    write_warc(tmp_path / "b.warc.gz", site("grows", {"new": text("new"), "newer": text("newer")}))
    assert measured() == 5 * ["grows.example"]
