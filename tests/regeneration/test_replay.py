"""The steps from a page to its record's text."""

import json
from pathlib import Path

import pytest

from tests.extraction.pages import CLOSING, OPENING, article
from tsuzuri import __version__
from tsuzuri.config.settings import Limits
from tsuzuri.exports.formats import public
from tsuzuri.regeneration.public_records import parse
from tsuzuri.regeneration.replay import from_page

URL = "http://a.example/"


def replayed(html, text, truncated=False, **replay):
    record = {"docId": "a", "url": URL, "image_info": [], "text_sha256": public.text_sha256(text)}
    entry = parse(Path("records"), 1, json.dumps(record | {"replay": {"engine": "fast", "tables": True, **replay}}))
    return from_page(entry, {"url": URL, "html": html, "text": None, "truncated": truncated}, Limits())


def test_a_record_of_the_first_release_names_the_version_that_gives_it():
    html = article("<p>10<sup>6</sup>個います。</p>")
    outcome = replayed(html, f"{OPENING}\n106個います。\n{CLOSING}", format="public/1")
    assert (outcome.status, "Tsuzuri 0.1.0" in outcome.detail) == ("changed", True)
    assert replayed(article(), f"{OPENING}\n{CLOSING}", format="public/1").status == "exact"


def test_this_version_is_not_advised():
    assert replayed(article(), "別の文", format=public.FORMAT, version=__version__).detail == "the text differs"


@pytest.mark.parametrize(
    ("html", "text", "options"),
    [
        (f"<article><p>{OPENING}途中で切れ", OPENING, {"truncated": True}),
        (
            article('<figure><img src="a.jpg"><figcaption>眠る猫</figcaption></figure>'),
            f"{OPENING}\n{CLOSING}",
            {"drop_captions": True},
        ),
        (article("<h2>昼</h2>"), f"{OPENING}\n\n## 昼\n\n{CLOSING}", {"text_format": "markdown"}),
    ],
    ids=["cut", "caption", "markdown"],
)
def test_each_edit_is_replayed(html, text, options):
    assert replayed(html, text, format=public.FORMAT, **options).status == "exact"
    assert replayed(html, text, format=public.FORMAT).status == "changed"


def test_a_page_of_a_wet_file_is_rebuilt_from_its_text():
    text = f"{OPENING}\n{CLOSING}"
    written = {"docId": "1", "url": URL, "image_info": [], "text_sha256": public.text_sha256(text)}
    written["replay"] = {"format": public.FORMAT, "population": "text"}
    outcome = from_page(parse(Path(), 1, json.dumps(written)), {"url": URL, "html": None, "text": text}, Limits())
    assert (outcome.status, outcome.record["content"]) == ("exact", text)
