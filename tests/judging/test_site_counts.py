"""Recurring lines and common images."""

import random

import pytest

from tests.judging.spine import RECIPE, page, random_text, run_spine
from tsuzuri.core.documents import plain_text, text_segment

FOOTER = "この記事をシェアする" * 12


def texts(results):
    return {name: plain_text(final["segments"]) for name, final in results.text.items()}


def test_a_line_recurs_on_enough_distinct_pages_and_a_large_enough_share_of_one_host(tmp_path):
    rng = random.Random(2)

    def site(host, with_footer, without=0, address="{}", **others):
        yield page(f"http://{host}.example/good", f"{random_text(rng, 500)}\n{FOOTER}", name=host)
        for number in range(1, with_footer + without):
            text = random_text(rng, 500) + f"\n{FOOTER}" * (number < with_footer)
            yield page(f"http://{host}.example/{address.format(number)}", text, date=str(number), **others)

    copied = f"{random_text(rng, 500)}\n{FOOTER}"
    pages = [
        *site("four", 4),
        *site("five", 5),
        *site("share", 5, 95),
        *site("rare", 5, 96),
        *site("rejected", 5, adult=1),
        *site("captures", 9, address="same"),
        *(page(f"http://copied.example/?n={n}", str(n) + copied, date=str(n), name=f"copied {n}") for n in range(9)),
    ]
    kept = texts(run_spine(tmp_path, pages, shards=3, exports=["text"]))
    hosts = ("four", "five", "share", "rare", "rejected", "captures", "copied 8")
    assert [host for host in hosts if FOOTER not in kept[host]] == ["five", "share", "rejected"]


def test_code_and_the_subheadings_over_a_pages_own_text_stay(tmp_path):
    def article(rng):
        """Each block, and whether it stays."""
        yield text_segment("店長の日記", role="heading", level=1), False
        yield text_segment(random_text(rng, 400)), True
        yield text_segment(f"use strict;\n{random_text(rng, 20)}\n}}", role="code"), True
        yield text_segment("まとめ", role="heading", level=2), True
        yield text_segment(random_text(rng, 100)), True
        yield text_segment("関連記事", role="heading", level=2), False
        yield text_segment(random_text(rng, 20), linked=20), True
        yield text_segment("書いた人", role="heading", level=2), False
        yield text_segment(FOOTER), False

    articles = {str(n): list(article(random.Random(n))) for n in range(5)}
    pages = [page(f"http://h.example/{n}", None, name=n, segments=[b for b, _ in each]) for n, each in articles.items()]
    expected = {name: plain_text(block for block, stays in each if stays) for name, each in articles.items()}
    assert texts(run_spine(tmp_path, pages, exports=["text"])) == expected


def test_a_text_is_judged_without_its_recurring_lines(tmp_path):
    rng, picture = random.Random(3), ["http://i.example/1.png"]
    footer = random_text(rng, 400)
    own = {
        name: f"{random_text(rng, length)}\n{footer}" for name, length in (("stub", 99), ("short", 299), ("long", 300))
    }
    pages = [
        *(page(f"http://h.example/{name}", text, picture, name=name) for name, text in own.items()),
        *(page(f"http://h.example/{n}", f"{random_text(rng, 900)}\n{footer}", adult=1) for n in range(4)),
    ]
    recipe = RECIPE | {"duplicates": {"texts": True, "recurring_line_pages": 5}}
    results = run_spine(tmp_path / "alone", pages, recipe=recipe)
    assert (sorted(results.interleaved), list(results.text)) == (["long", "short"], ["long"])
    assert [results.verdicts[name]["rejected_by"] for name in ("stub", "short")] == [["too_short"], ["short_text"]]

    older = [page(f"http://{name}.example/", text, picture, "2020", f"older {name}") for name, text in own.items()]
    results = run_spine(tmp_path / "copied", pages + older, recipe=recipe)
    assert sorted(results.interleaved) == ["long", "older stub", "short"]
    assert sorted(results.text) == ["long", "older short", "older stub"]


@pytest.mark.parametrize("quoted_lines", [2, 6])
def test_a_listing_takes_no_line_from_its_posts_and_keeps_only_those_found_nowhere_else(tmp_path, quoted_lines):
    rng = random.Random(6)
    posts = [[random_text(rng, length) for length in (20, 90, 90, 90, 90, 90)] for _ in range(21)]
    pages = [page(f"http://h.example/{n}", "\n".join([*posts[n], FOOTER]), name=str(n)) for n in range(20)]
    for number in range(25):
        quoted = [line for n in rng.sample(range(20), 8) for line in posts[n][:quoted_lines]]
        pages.append(page(f"http://h.example/list{number}", "\n".join([random_text(rng, 60), *quoted, FOOTER])))
    pages.append(page("http://h.example/", "\n".join([*posts[20], *posts[0], *posts[1], FOOTER]), name="20"))
    kept = texts(run_spine(tmp_path, pages, shards=3, exports=["text"]))
    assert kept == {str(n): "\n".join(post) for n, post in enumerate(posts)}


def test_a_post_keeps_the_headline_and_lead_that_other_posts_quote(tmp_path):
    rng = random.Random(7)
    posts = [[random_text(rng, length) for length in (20, 60, 400)] for _ in range(8)]
    pages = [
        page(f"http://h.example/{n}", "\n".join([*post, *(posts[0][:2] if n else []), FOOTER]), name=str(n))
        for n, post in enumerate(posts)
    ]
    assert texts(run_spine(tmp_path, pages, exports=["text"])) == {str(n): "\n".join(p) for n, p in enumerate(posts)}


def test_images_are_counted_over_distinct_pages_and_occurrences_over_kept_ones(tmp_path):
    rng = random.Random(4)
    banner, own = "http://h.example/banner.png", "http://h.example/own.png"
    text = random_text(rng, 500)
    pages = [
        *(page("http://h.example/good", text, [banner, own, own], str(2000 + n), f"good {n}") for n in range(12)),
        *(page(f"http://h.example/{n}", random_text(rng, 20), [banner]) for n in range(9)),
        *(page(f"http://{n}.example/", random_text(rng, 500), [f"http://{n}.example/ad.png"]) for n in range(10)),
    ]
    results = run_spine(tmp_path, pages, shards=2)
    images = {each["url"]: each for each in results.image_verdicts}
    counts = ("url_documents", "url_occurrences", "picture_documents", "rejected_by")
    assert [images[banner][name] for name in counts] == [10, 1, None, ["url_too_common"]]
    assert [images[own][name] for name in counts] == [1, 2, 1, []]
    assert [images["http://0.example/ad.png"][name] for name in counts] == [1, 1, 10, ["picture_too_common"]]
    assert banner not in {row["url"] for row in results.wanted}


def test_all_of_a_documents_images_wait_alike_for_a_hosts_budget(tmp_path):
    rng = random.Random(5)
    pages = [
        page(f"http://{n}.example/", random_text(rng, 500), [f"http://i{host}.example/{n}.png" for host in range(3)])
        for n in range(8)
    ]
    wanted = run_spine(tmp_path, pages).wanted
    assert len(wanted) == 24
    assert len({row["priority"] for row in wanted}) == len({(row["priority"], row["url"][-5]) for row in wanted}) == 8
