import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.extraction.pages import CLOSING, OPENING, article, fast, urls
from tsuzuri.core.documents import paragraphs, plain_text
from tsuzuri.extraction.image_sources import MAX_URL_LENGTH


@pytest.mark.parametrize(
    ("end", "expected"),
    [
        ("<p>雨が降りました。傘を持っていな", ["雨が降りました。"]),
        ("<p>「雨が降りました。」傘を", ["「雨が降りました。」"]),
        ("<p>雨が降りました｡傘を", ["雨が降りました｡"]),
        ("<p>雨が降りました。</p>", ["雨が降りました。"]),
        ("<p>雨が降りました。</p><p>傘を持って、</p><p>駅まで<img src=a.jpg>歩い", ["雨が降りました。"]),
        ("<p>雨が降りました。</p><h2>帰り", ["雨が降りました。"]),
        ("<ul><li>りんご<li>みかん<li>ぶど", ["りんご", "みかん"]),
        ("<pre>a = 1\nb = ", ["a = 1"]),
    ],
)
def test_a_cut_page_ends_with_a_whole_sentence(end, expected):
    assert paragraphs(fast(f"<body><article><p>{OPENING}</p>{end}", truncated=True)) == [OPENING, *expected]


def test_a_cut_after_the_article_takes_nothing():
    html = article().replace(f"{CLOSING}</p>", f"{CLOSING}</p><p>おしまい</p>").partition("転載を")[0]
    assert paragraphs(fast(html, truncated=True)) == [OPENING, CLOSING, "おしまい"]


@given(st.integers(0, len(article("<p>昼は<b>蕎麦</b>を<br>食べました。</p>"))))
def test_no_cut_leaves_half_a_sentence(at):
    text = plain_text(fast(article("<p>昼は<b>蕎麦</b>を<br>食べました。</p>")[:at], truncated=True))
    assert text.endswith("。") or OPENING[:4] not in text


def test_a_url_is_never_long(extract):
    images = f'<img src="a.jpg"><img src="http://b.example/b.jpg"><img src="http://b.example/{"c" * MAX_URL_LENGTH}">'
    head = f'<base href="http://a.example/{"x" * 100_000}/">'
    assert urls(extract(article(images, head))) == ["http://b.example/b.jpg"]
