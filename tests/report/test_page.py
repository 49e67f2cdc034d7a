import base64
import subprocess

import pytest

from tests.workflow.running import read_funnel, read_momiji

pytestmark = pytest.mark.slow


@pytest.fixture
def open_report(open_alone):
    return lambda folder, recipe: open_alone(folder / "results" / recipe / "report.html")


@pytest.mark.parametrize("recipe", ["default", "momiji"])
def test_the_numbers_are_those_of_funnel_csv(open_report, sample_run, recipe):
    page = open_report(sample_run, recipe)
    rows = page.locator("tr[data-step]").evaluate_all(
        "rows => rows.map(r => [r.dataset.unit, r.dataset.step, [...r.querySelectorAll('.n')].map(c => c.innerText)])"
    )
    shown = [((unit, step), [int(cell.replace(",", "")) for cell in cells[:4]]) for unit, step, cells in rows]
    assert shown == [(key, list(counts.values())) for key, counts in read_funnel(sample_run, recipe).items()]
    headline = dict(zip(page.locator("dt").all_inner_texts(), page.locator("dd").all_inner_texts(), strict=True))
    documents = read_momiji(sample_run, recipe)
    assert headline["Interleaved documents"] == str(len(documents))
    assert headline["Images"] == str(sum(len(document["image_info"]) for document in documents))


def test_markup_from_a_page_is_shown_as_text(open_report, awkward_run):
    page = open_report(awkward_run, "own")
    assert page.locator("article h4").inner_text() == "<script>alert(1)</script><b>太字</b>"
    assert page.locator("figcaption").inner_text() == '"><img src=http://a.example/x onerror=alert(1)>'
    assert page.locator("script, article b").count() == 0
    assert page.locator("img").evaluate_all("images => images.map(image => image.naturalWidth)") == [200]


def test_a_signal_of_ones_own_is_drawn_with_its_threshold(open_report, awkward_run):
    card = open_report(awkward_run, "own").locator('[data-signal="documents/balance"]')
    assert card.locator(".threshold").count() == 1
    assert card.locator(".used td").all_inner_texts() == ["< -50", "7", "1"]


def test_an_unsafe_picture_is_named_but_never_shown(open_report, awkward_run):
    page = open_report(awkward_run, "wary")
    assert "http://a.example/a.jpg" in page.locator("#images-nsfw_open").text_content()
    assert "image/jpeg" not in page.content()
    assert "No document was kept" in page.locator(".notices").inner_text()


def test_a_step_links_to_its_examples_and_their_values(open_report, sample_run):
    page = open_report(sample_run, "momiji")
    page.get_by_role("link", name="longest_run").click()
    assert "longest_run = 200" in page.locator("#documents-longest_run").inner_text()


def test_the_page_fits_a_phone(open_report, sample_run):
    page = open_report(sample_run, "default")
    page.set_viewport_size({"width": 360, "height": 800})
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator(".funnel td.n").evaluate_all("all => all.forEach(cell => cell.innerText = '1,234,567,890')")
    fits = "cell => cell.getBoundingClientRect().right <= 360 && cell.scrollWidth <= cell.clientWidth"
    assert page.locator("td, th").evaluate_all(f"all => all.every({fits})")


def test_the_page_follows_dark_mode_but_prints_light(open_report, sample_run):
    page, paper = open_report(sample_run, "default"), "getComputedStyle(document.body).backgroundColor"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(paper) == "rgb(20, 24, 31)"
    page.emulate_media(media="print")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"


def test_printing_leaves_nothing_out(open_report, sample_run, tmp_path):
    page = open_report(sample_run, "momiji")
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    assert (
        page.locator(".bar i").first.evaluate("bar => bar.offsetWidth && getComputedStyle(bar).printColorAdjust")
        == "exact"
    )
    assert page.locator("article, .text").evaluate_all("all => all.every(e => e.scrollHeight <= e.clientHeight + 1)")
    page.pdf(path=tmp_path / "printed.pdf")
    printed = subprocess.run(["pdftotext", tmp_path / "printed.pdf", "-"], capture_output=True, text=True).stdout
    assert "longest_run = 200" in printed
    assert "error_share" in printed


def test_examples_for_language_show_text(open_report, sample_run):
    assert len(open_report(sample_run, "default").locator("#documents-language .text").first.text_content()) > 50


def test_a_page_that_is_taken_down_is_never_an_example(awkward_run):
    assert "a.example/gone" not in (awkward_run / "results/own/report.html").read_text(encoding="utf-8")


def test_the_page_holds_every_table_and_figure_and_links_nowhere_else(open_report, sample_run):
    page, results = open_report(sample_run, "default"), sample_run / "results/default"
    files = {path.name: path.read_bytes() for kind in ("tables", "figures") for path in (results / kind).glob("[!.]*")}
    held = page.locator("a[download]").evaluate_all("links => links.map(link => [link.download, link.href])")
    assert {name: base64.b64decode(url.partition(";base64,")[2]) for name, url in held} == files
    others = page.locator("a:not([download])").evaluate_all("links => links.map(link => link.getAttribute('href'))")
    assert set(others) <= set(page.locator("[id]").evaluate_all("all => all.map(each => '#' + each.id)"))
    with page.expect_download() as download:
        page.locator('a[download="funnel_documents.pdf"]').click()
    assert download.value.path().read_bytes() == files["funnel_documents.pdf"]
    assert "toy" in page.locator(".notices").inner_text()
