import re

import pytest

from tests.workflow.running import read_momiji, read_table
from tsuzuri.commands.main import main
from tsuzuri.show.sampling import Draw, Item, sample

slow = pytest.mark.slow


@pytest.fixture
def show(open_alone, tmp_path):
    def show_(folder, *flags):
        assert main(["show", "--directory", str(folder), "--output", str(tmp_path / "out.html"), *flags]) == 0
        return open_alone(tmp_path / "out.html")

    return show_


def urls_on(page):
    return page.locator("article .url").all_inner_texts()


@slow
def test_kept_documents_are_whole_with_their_pictures_in_place(show, sample_run):
    page = show(sample_run, "--kept")
    kept = [row["url"] for row in read_table(sample_run, "verdicts") if row["in_interleaved"] or row["in_text"]]
    assert sorted(urls_on(page)) == sorted(kept)
    for document in read_momiji(sample_run):
        body = page.locator("article").nth(urls_on(page).index(document["url"])).locator("> div")
        assert body.locator("img").evaluate_all("all => all.filter(i => i.naturalWidth).length") >= len(
            document["image_info"]
        )
        text = re.sub(r"[\s|]", "", "".join(body.locator(".text").all_text_contents()))
        assert text == re.sub(r"<image\d+>|[\s|]", "", "".join(document["text_list"]))
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@slow
def test_the_sample_is_seeded_and_can_be_narrowed(show, sample_run):
    first, again, other = (urls_on(show(sample_run, "--kept", "--count", "5", "--seed", seed)) for seed in "112")
    assert len(first) == 5 and first == again != other
    narrowed = urls_on(show(sample_run, "--kept", "--recipe", "momiji", "--host", "machi.example"))
    verdicts = read_table(sample_run, "verdicts", "momiji")
    assert narrowed == [row["url"] for row in verdicts if row["in_text"] and "machi.example/" in row["url"]] != []


@slow
def test_a_rejection_shows_its_value_and_its_cause(show, sample_run):
    page = show(sample_run, "--recipe", "momiji", "--rejected-by", "words_adult_ja")
    failing = [row for row in read_table(sample_run, "verdicts", "momiji") if "words_adult_ja" in row["rejected_by"]]
    assert sorted(urls_on(page)) == sorted(row["url"] for row in failing)
    first = min(failing, key=lambda row: (len(row["rejected_by"]) > 1, row["adult_ja_hits"]))
    assert f"adult_ja_hits = {first['adult_ja_hits']:g}" == page.locator(".value").first.inner_text()
    assert "イク" in page.locator("mark").all_inner_texts()
    assert page.locator("img").count() == 0
    assert (
        "copy of https://" in show(sample_run, "--rejected-by", "duplicate_text").locator(".value").first.inner_text()
    )
    assert len(show(sample_run, "--rejected-by", "language").locator(".text").first.inner_text()) > 50


@slow
def test_a_rejected_picture_is_shown_only_if_the_classifiers_passed_it(show, sample_run, awkward_run):
    assert show(sample_run, "--rejected-by", "blank").locator("img").count() == 1
    unsafe = [(sample_run, "default", step) for step in ("too_small", "url_inappropriate", "fetch", "decode")]
    for folder, recipe, step in [*unsafe, (awkward_run, "wary", "nsfw_open"), (awkward_run, "wary", "has_image")]:
        page = show(folder, "--recipe", recipe, "--rejected-by", step)
        assert urls_on(page) and "base64" not in page.content()
    assert "picture lost to nsfw_open" in page.content()
    assert "may be unsafe" not in show(sample_run, "--rejected-by", "fetch").content()


@slow
def test_markup_stays_text_and_withdrawn_pages_stay_unseen(show, awkward_run, sample_run):
    page = show(awkward_run, "--kept")
    assert "<script>alert(1)</script><b>太字</b>" in page.locator("article h3").all_inner_texts()
    assert page.locator("script, article b").count() == 0
    assert "a.example/gone" not in page.content() + show(awkward_run, "--rejected-by", "takedown").content()
    page = show(sample_run, "--rejected-by", "opted_out")
    assert len(urls_on(page)) == 1 and page.locator("article h3, .text").count() == 0


@slow
@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--rejected-by", "languge"], "`language`"),
        (["--rejected-by", "zzz"], "Choose from: "),
        (["--kept", "--recipe", "abeja"], "no recipe `abeja`"),
        (["--kept", "--export", "vila"], "no export `vila`, only momiji, text"),
        (["--kept", "--host", "a b"], "no host name"),
        (["--kept", "--directory", "nowhere"], "nowhere"),
    ],
)
def test_a_wrong_request_gets_one_line(sample_run, tmp_path, capsys, flags, message):
    assert main(["show", "--directory", str(sample_run), "--output", str(tmp_path / "out.html"), *flags]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out.html").exists()


def test_the_sample_holds_the_nearest_and_does_not_depend_on_shards():
    def drawn(size):
        items = (Item(str(n // size), n % size, str(n), f"http://a.example/{n}", n % 2, 400 - n) for n in range(400))
        group = sample(items, Draw(20, 0))[1]
        return group.size, [int(item.doc_id) for item in group.nearest + group.drawn]

    size, numbers = drawn(600)
    assert (size, numbers) == drawn(70)
    assert (size, numbers[:3], len(set(numbers[20:]))) == (200, [399, 397, 395], 20)
