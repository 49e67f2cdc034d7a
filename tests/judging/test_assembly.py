import random
import re
from importlib import import_module

import pyarrow.parquet as pq
import pytest

from tests.judging import spine
from tests.judging.spine import RECIPE, page, random_text, rule, run_spine
from tsuzuri.core.documents import image_segment, plain_text, text_segment
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.ledger import bin_of
from tsuzuri.images.sources.outage import check_for_outage
from tsuzuri.storage.schemas.images import FETCHED

rng = random.Random(0)


def figure(url, caption, alt=""):
    return [image_segment(url, alt), text_segment(caption, role="caption", pictures=[url])]


def test_short_text_needs_a_picture_and_a_caption_leaves_with_its_own(tmp_path):
    body, live, dead = random_text(rng, 400), "http://i.example/live.png", "http://i.example/dead.png"
    segments = [text_segment(body), *figure(live, "港 a@b.example"), *figure(dead, "山")]
    diary = [text_segment(random_text(rng, 150)), *figure("http://i.example/2.png", random_text(rng, 300))]
    pages = [
        page("http://a.example/", None, name="figures", segments=segments, title="電話 090-1234-5678"),
        page("http://b.example/", random_text(rng, 200), [live], name="short"),
        page("http://c.example/", random_text(rng, 200), [dead], name="short and dead"),
        page("http://d.example/", None, name="diary", segments=diary),
    ]
    results = run_spine(tmp_path / "images", pages)
    assert (list(results.interleaved), list(results.text)) == (["figures", "short", "diary"], ["figures"])
    assert results.verdicts["short and dead"]["rejected_by"] == ["short_text", "has_image"]
    assert results.verdicts["diary"]["rejected_by"] == ["short_text"]
    final = results.interleaved["figures"]
    assert plain_text(final["segments"]) == f"{body}\n港 [EMAIL]"
    assert [(image["url"], image["caption"]) for image in final["images"]] == [(live, "港 [EMAIL]")]
    assert (final["title"], final["signals"]["pictures"]) == ("電話 [PHONE]", 1)
    assert plain_text(results.text["figures"]["segments"]) == body

    results = run_spine(tmp_path / "none", pages, images={"source": "none"})
    assert list(results.interleaved) == list(results.text) == ["figures"]
    assert results.funnel["documents", "short_text"].rejected == 3


def test_short_pages_give_pairs_unless_they_are_unsafe_or_withdrawn(tmp_path):
    def short(name, text="短い", **others):
        segments = [text_segment(text), image_segment(f"http://i.example/{name}.png", "港に並ぶ漁船 a@b.example")]
        return page(
            f"http://{name}.example/", None, segments=[*segments, image_segment("http://i.example/mute.png")], **others
        )

    pages = [
        short("short"),
        short("document", random_text(rng, 400)),
        short("adult", "一", adult=1),
        short("foreign", "二", body_japanese=0.1),
        short("noai", "三", opted_out=True),
        short("gone", "四"),
        short("copy", "四"),
    ]
    results = run_spine(tmp_path, pages, exports=["pairs"], takedown=["gone.example"])
    assert [(use["host"], use["alt"]) for use in results.picture_uses] == [
        ("short.example", "港に並ぶ漁船 [EMAIL]"),
        ("document.example", "港に並ぶ漁船 [EMAIL]"),
        ("document.example", ""),
    ]
    assert len(results.wanted) == 3
    assert not results.text and not results.interleaved


def test_histograms_hold_just_the_pages_that_a_threshold_was_applied_to(tmp_path):
    scores = [0.2, 0.5, 0.505, 1.0]
    pages = [
        *(page(f"http://{n}.example/", random_text(rng, 400), body_japanese=n) for n in scores),
        page("http://stray.example/", None, body_japanese=None),
        page("http://foreign.example/", None, body_japanese=0.01),
    ]
    results = run_spine(tmp_path, pages, exports=["text"], dedup={"enabled": False})
    assert results.ledger.histograms["documents/body_japanese"] == {bin_of(score): 1 for score in scores}
    step = results.funnel["documents", "language"]
    assert (step.kept, step.failed, step.failed_outright) == (3, 3, 2)


@pytest.mark.parametrize("pages", [[], [page("http://a.example/", None)], [page("", "")]])
def test_a_run_with_nothing_to_keep(tmp_path, pages):
    results = run_spine(tmp_path, pages, shards=2, exports=["momiji", "text", "pairs"])
    assert (len(results.verdicts), results.text, results.interleaved, results.picture_uses) == (len(pages), {}, {}, [])


def test_a_signal_that_was_never_computed_is_an_error(tmp_path):
    recipe = RECIPE | {"texts": [rule("runs", "longest_run", ">", 5)]}
    with pytest.raises(TsuzuriError, match=r"`longest_run`.*--forcerun measure"):
        run_spine(tmp_path, [page("http://a.example/", random_text(rng, 400))], recipe=recipe, exports=["text"])


@pytest.mark.parametrize("step", ["signals.cleaned_texts.as_judged", "judging.exported_forms.sentences_of"])
def test_a_bug_that_one_page_brings_out_is_that_pages_error(tmp_path, monkeypatch, capsys, step):
    module, _, name = f"tsuzuri.{step}".rpartition(".")
    real = getattr(import_module(module), name)

    def failing(segments, *others):
        assert "罠" not in plain_text(segments), "a bug"
        return real(segments, *others)

    monkeypatch.setattr(f"tsuzuri.{step}", failing)
    pages = [page(f"http://{n}.example/", random_text(rng, 400) + "罠" * (n > 0), name=str(n)) for n in range(13)]
    results = run_spine(tmp_path / "one", pages[:2], images={"source": "none"})
    assert (list(results.text), results.verdicts["1"]["rejected_by"]) == (["0"], ["error:unexpected"])
    assert (results.funnel["documents", "measure"].errors, results.funnel["documents", "language"].entered) == (1, 1)
    assert re.search("http://1.example/.*Traceback.*a bug", capsys.readouterr().err, re.DOTALL)
    with pytest.raises(TsuzuriError, match=r"12 of 13 documents .*limits\.error_share"):
        run_spine(tmp_path / "many", pages, images={"source": "none"})


def test_damage_in_a_table_stops_the_joins_over_the_run(tmp_path, monkeypatch):
    def damaged(urls):
        files = fetch(urls)
        stored = bytearray(files["inspected"][0].read_bytes())
        column = pq.read_metadata(files["inspected"][0]).row_group(0).column(0)
        stored[column.data_page_offset + column.total_compressed_size - 1] ^= 1
        files["inspected"][0].write_bytes(stored)
        return files

    fetch = spine._fetch
    monkeypatch.setattr(spine, "_fetch", damaged)
    with pytest.raises(TsuzuriError, match=r"inspected.parquet cannot be read.*checksum"):
        run_spine(tmp_path, [page("http://a.example/", random_text(rng, 400), ["http://i.example/1.png"])])


def test_an_outage_that_only_the_whole_run_shows(tmp_path):
    def check(outcomes):
        """One bucket for each URL, so that no fetch job could have seen an outage."""
        paths = [tmp_path / f"{number}.parquet" for number in range(len(outcomes))]
        for path, outcome in zip(paths, outcomes, strict=True):
            with FETCHED.write(path) as table:
                table.add({"url": f"http://{path.stem}.example/", "outcome": outcome})
        check_for_outage(paths)

    with pytest.raises(TsuzuriError, match=r"no image could be fetched.*images\.retry"):
        check(["server_error"] * 11)
    check(["server_error"] * 10 + ["not_found"] * 5)
    check(["server_error"] * 11 + ["ok"])
