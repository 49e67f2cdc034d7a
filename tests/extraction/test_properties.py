import re
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.extraction_labels import read_page
from tests.extraction.pages import CLOSING, OPENING, article, urls
from tsuzuri.core.documents import plain_text
from tsuzuri.core.urls import normalise, resolve
from tsuzuri.extraction.image_sources import largest_in_srcset

IMAGE_TAG = re.compile(r"""<img\b(?:[^>"']|"[^"]*"|'[^']*')*>""", re.IGNORECASE)
ALT = re.compile(r"""\balt=("[^"]*"|'[^']*'|\S*)""", re.IGNORECASE)
IMAGE = '<img src="N.jpg">'
WORDS = ["猫がいます。", OPENING, "word", "、", " ", "\n", "\u3000", "\u200b", "<br>", IMAGE, IMAGE, '<img src="">']
WRAPPERS = [
    *(f"<{tag}>%s</{tag}>" for tag in ("p", "div", "b", "span", "h1", "pre", "blockquote", "figure", "figcaption")),
    '<a href="/">%s</a>',
    "<ul><li>%s</li></ul>",
    "<table><tr><td>%s</td><td>欄</td></tr></table>",
    "<ruby>%s<rt>よみ</rt></ruby>",
    '<div class="sidebar">%s</div>',
    '<div class="entry-content">%s</div>',
    "<noscript>%s</noscript>",
    "<font>%s",
]


def markup(wrappers):
    def wrap(inner):
        return st.builds(
            lambda wrapper, parts: wrapper % "".join(parts), st.sampled_from(wrappers), st.lists(inner, max_size=5)
        )

    return st.lists(st.recursive(st.sampled_from(WORDS), wrap, max_leaves=12), max_size=8).map("".join)


def numbered(html):
    """Gives each image a name of its own."""
    first, *rest = html.split("N.jpg")
    return first + "".join(f"{number}.jpg{part}" for number, part in enumerate(rest))


def assert_well_formed(segments):
    for before, segment in zip([None, *segments], segments, strict=False):
        segment["text"].encode()
        if segment["kind"] == "image":
            assert normalise(segment["url"]) == segment["url"]
        else:
            assert segment["text"].strip()
            assert segment["joiner"] is None or (
                segment["joiner"] in ("", " ", "\n", "\t") and before["kind"] == "image"
            )


@given(markup(WRAPPERS), st.booleans(), st.booleans())
def test_images_change_no_text_and_keep_their_order(extract, body, in_article, tables):
    html = numbered(article(body) if in_article else f"<html><body>{body}")
    segments = extract(html, tables=tables)
    assert_well_formed(segments)
    assert plain_text(segments) == plain_text(extract(IMAGE_TAG.sub("", html), tables=tables))
    numbers = [int(match[1]) for url in urls(segments) if (match := re.search(r"(\d+)\.jpg", url))]
    assert numbers == sorted(set(numbers))


@given(markup(["<p>%s</p>", "<div>%s</div>", "<b>%s</b>", "<figure>%s</figure>"]))
def test_no_image_inside_an_article_is_lost(extract, body):
    assert len(urls(extract(numbered(article(body))))) == body.count(IMAGE)


@given(st.lists(st.integers(0, len(OPENING)), max_size=6, unique=True).map(sorted))
def test_an_image_stands_at_its_very_character(extract, cuts):
    parts = [OPENING[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    segments = extract(f"<html><body><article><p>{IMAGE.join(parts)}</p><p>{CLOSING}</p>")
    assert [len(plain_text(segments[:at])) for at, segment in enumerate(segments) if segment["url"]] == cuts


@given(markup(WRAPPERS), st.text(st.characters()), st.integers(0, 1500), st.integers(0, 1500))
def test_a_damaged_page_gives_well_formed_segments(extract, body, noise, at, length):
    html = article(body)
    assert_well_formed(extract((html[:at] + noise + html[at:])[: at + length]))


REFERENCES = st.lists(
    st.sampled_from(["http://", "//", "/", "../", "?", "#", ":", "[", "@", "%", "\\", "例え.jp", "data:"])
    | st.text(max_size=4)
).map("".join)


@given(REFERENCES)
def test_a_resolved_url_is_absolute_ascii_and_final(reference):
    url = resolve("http://a.example/blog/", reference)
    if url is not None:
        assert url.isascii() and not re.search(r"[\s#]", url)
        assert urlsplit(url).scheme in ("http", "https")
        assert resolve("https://b.example/", url) == url


@given(
    st.dictionaries(st.integers(1, 9999), st.from_regex(r"[a-z/][a-z/,_=]{0,9}\.jpg", fullmatch=True), min_size=1),
    st.sampled_from([",", ", ", " ,\n"]),
)
def test_the_widest_candidate_of_a_srcset_wins(candidates, comma):
    srcset = comma.join(f"{name} {width}w" for width, name in candidates.items())
    assert largest_in_srcset(srcset) == candidates[max(candidates)]


@pytest.mark.slow
def test_images_change_no_text_on_real_pages(extract, web_sample, web_manifest):
    pages = [read_page(web_sample, entry) for entry in web_manifest if entry["kind"] == "ja"]
    images = 0
    for source, url in pages:
        html = IMAGE_TAG.sub(lambda image: ALT.sub("", image[0]), source)  # An alt text can make an image a character.
        segments = extract(html, url)
        assert_well_formed(segments)
        assert plain_text(segments) == plain_text(extract(IMAGE_TAG.sub("", html), url)), url
        images += len(urls(segments))
    assert images > len(pages)
