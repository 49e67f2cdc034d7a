"""What holds for any crawl under `default`, with footers, listings and captions in play."""

import random
from itertools import combinations, islice

import pytest

from tests.archives import prose
from tests.judging.spine import page, run_spine
from tsuzuri import Pipeline
from tsuzuri.core.documents import image_segment, plain_text, text_segment
from tsuzuri.core.splits import side

DEFAULT = {"name": "default", "extends": "default", "remove": ["perplexity"]}
SHARE = 0.4


def crawl(rng):
    """Sites that share some of their articles and pictures. Gives the articles, and each page with the one it holds."""
    # Random sentences can strike the content model as spam. The properties are about articles that are fit to keep.
    pipeline, drafts = Pipeline(DEFAULT), (prose(rng, 24) for _ in range(200))
    articles = list(islice((lines for lines in drafts if pipeline.text("\n".join(lines)).in_text), 45))
    pages = []
    for host in (f"site{number}.example" for number in range(8)):
        footer = list(map(text_segment, prose(rng, rng.choice([4, 12, 80]))))
        own = rng.sample(range(len(articles)), 9)
        for number in own:
            body = list(map(text_segment, articles[number]))
            for picture in rng.sample(range(60), rng.randrange(3)):
                url = f"http://{host}/{'dead' * (rng.random() < 0.2)}/{picture}.jpg"
                caption = text_segment(f"{host}で撮った{picture}枚目の写真", role="caption", pictures=[url])
                body[2:2] = [image_segment(url), caption]
            for date in rng.sample(["2022", "2023", "2024"], rng.randint(1, 2)):
                pages.append((page(f"http://{host}/{number}", None, date=date, segments=body + footer), number))
        for listing in range(7):
            lines = rng.choice([1, 6])
            quoted = [text_segment(line) for number in rng.sample(own, 6) for line in articles[number][:lines]]
            pages.append((page(f"http://{host}/list{listing}", None, segments=quoted + footer), None))
    return articles, pages


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow), pytest.param(2, marks=pytest.mark.slow)])
def test_exports_hold_each_article_once_on_one_side_until_it_is_taken_down(tmp_path, seed):
    rng = random.Random(seed)
    articles, pages = crawl(rng)

    def run(name, some, **settings):
        options = {"validation_share": SHARE}
        return run_spine(tmp_path / name, [each for each, _ in some], 2, DEFAULT, export_options=options, **settings)

    def held(finals):
        texts = [plain_text(final["segments"]) for final in finals.values()]
        return {number for number, lines in enumerate(articles) if any(all(map(t.__contains__, lines)) for t in texts)}

    whole = run("whole", pages)
    assert held(whole.text) == {number for _, number in pages} - {None}
    for finals in (whole.text, whole.interleaved):
        texts = [plain_text(final["segments"]) for final in finals.values()]
        assert len(texts) == len(held(finals)) > 15
        assert not any(one == other for one, other in combinations(texts, 2))

    sides = {"train": set(), "validation": set()}
    for name, final in [*whole.text.items(), *whole.interleaved.items()]:
        sides[side(final["split_key"], SHARE)] |= held({name: final}) | {image["sha256"] for image in final["images"]}
    assert all(sides.values()) and not sides["train"] & sides["validation"]

    fewer = run("fewer", [each for each in pages if rng.random() < 0.5])
    assert held(fewer.text) <= held(whole.text)

    listed = rng.sample([(each["url"], number) for each, number in pages if number is not None], 5)
    after = run("takedown", pages, takedown=[url for url, _ in listed])
    exported = "".join(plain_text(final["segments"]) for final in [*after.text.values(), *after.interleaved.values()])
    assert not any(line in exported for _, number in listed for line in articles[number])
    assert held(after.text) == held(whole.text) - {number for _, number in listed}
