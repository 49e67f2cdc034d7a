import pytest

from tsuzuri.core.urls import resolve
from tsuzuri.signals.image_urls import FAMILY, UrlMeasurer

MEASURER = UrlMeasurer()


def measure(reference, measurer=MEASURER):
    return measurer.measure(resolve("https://a.example/", reference))


def test_every_signal_is_named():
    assert measure("a.jpg").keys() == FAMILY.signals.keys()


@pytest.mark.parametrize("reference", ["a.jpg", "a.JPEG", "a.png?w=1", "a.webp?u=http://b/c"])
def test_image_suffix(reference):
    assert measure(reference)["url_has_image_suffix"] == 1


@pytest.mark.parametrize("reference", ["a.gif", "a", "ajpg", "a.jpg/", "show?file=a.jpg", "//host.png"])
def test_no_image_suffix(reference):
    assert measure(reference)["url_has_image_suffix"] == 0


def test_commas():
    assert measure("w_1,h_2,q/a.jpg")["url_commas"] == 2


@pytest.mark.parametrize(
    ("reference", "kind", "substrings", "words"),
    [
        ("silicon.jpg", "blocked", 1, 0),
        ("iconic-catalogo.jpg", "blocked", 2, 0),
        ("logo2.png", "blocked", 1, 1),
        ("siteLogo.png", "blocked", 1, 1),
        ("NHKLogo.png", "blocked", 1, 1),
        ("/icons/a.png", "blocked", 1, 1),
        ("TOP_BUTTON.png", "blocked", 1, 1),
        ("favicon.png", "blocked", 1, 1),
        ("会社logo.png", "blocked", 1, 1),
        ("a%20logo.png", "blocked", 1, 1),
        ("ｌｏｇｏ.png", "blocked", 0, 1),
        ("essex/unisex.jpg", "inappropriate", 2, 0),
        ("//xxx.example/sex-1.jpg", "inappropriate", 2, 2),
        ("%FF%FEporn.jpg", "inappropriate", 1, 1),
    ],
)
def test_substrings_and_whole_words(reference, kind, substrings, words):
    signals = measure(reference)
    assert (signals[f"url_{kind}_substrings"], signals[f"url_{kind}_words"]) == (substrings, words)


def test_terms_can_be_added_and_exempted():
    measurer = UrlMeasurer({"adult_ja": ["エロ"], "adult_en": ["nude"]}, ["icon", "sex education"])
    assert measure("エロ画像/Nude.jpg", measurer)["url_inappropriate_words"] == 2
    assert measure("ピエロ/denude/sex-education.jpg", measurer)["url_inappropriate_words"] == 0
    assert measure("icons/logo.png", measurer)["url_blocked_words"] == 1
