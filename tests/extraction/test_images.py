import pytest

from tests.extraction.pages import CLOSING, OPENING, article, urls
from tsuzuri.core.documents import image_segment, plain_text, text_segment

CAT = "http://a.example/blog/cat.jpg"
PIXEL = "data:image/gif;base64,R0lGOD"


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="cat.jpg">',
        "<IMG SRC=cat.jpg>",
        '<img src=" cat.jpg#top\n">',
        '<img src="//a.example/blog/cat.jpg">',
        '<p><a href="large.jpg"><img src="cat.jpg"></a></p>',
        '<table><tr><td><img src="cat.jpg"></td></tr></table>',
        '<amp-img src="cat.jpg"><noscript><img src="cat.jpg"></noscript></amp-img>',
        f'<img src="{PIXEL}" data-src="cat.jpg">',
        '<img src="blurred.jpg" data-lazy-src="cat.jpg">',
        '<img src="/img/loading.gif" data-original="cat.jpg" width="1" height="1">',
        '<img src="cat.jpg" data-src="">',
        '<img src="cat.jpg" srcset="huge.jpg 3000w">',
        '<img srcset="small.jpg 320w, cat.jpg 1024w,medium.jpg 640w">',
        f'<img src="{PIXEL}" data-srcset="small.jpg, cat.jpg 2x">',
        '<picture><source srcset="cat.webp"><img src="cat.jpg"></picture>',
        '<picture><source srcset="cat.jpg"><img></picture>',
        '<noscript><img src="cat.jpg"></noscript>',
        '<img data-src="cat.jpg"><noscript><img src="cat-300.jpg"></noscript>',
        '<a href="/"><img src="cat.jpg"></a><noscript><img src="cat.jpg"></noscript>',
        '<noscript><img src="cat.jpg"></noscript><img data-src="cat.jpg">',
        '<img src="blank.gif" data-unheard-of="cat.jpg"><noscript><img src="cat.jpg"></noscript>',
    ],
)
def test_an_image_comes_out_once_in_its_place(extract, markup):
    assert extract(article(markup)) == [text_segment(OPENING), image_segment(CAT), text_segment(CLOSING)]


@pytest.mark.parametrize(
    "markup",
    [
        "<img>",
        '<img src="">',
        '<img src="#">',
        f'<img src="{PIXEL}">',
        '<img src="javascript:void(0)">',
        '<img src="file:///cat.jpg">',
        '<img src="http://[broken/cat.jpg">',
        '<img src="/spacer.gif">',
        '<img src="/count.cgi" width="1" height="1">',
        '<template><img src="cat.jpg"></template>',
        '<!-- <img src="cat.jpg"> -->',
        "<script>document.write('<img src=cat.jpg>')</script>",
    ],
)
def test_what_shows_no_picture_is_no_image(extract, markup):
    assert extract(article(markup)) == [text_segment(OPENING), text_segment(CLOSING)]


@pytest.mark.parametrize(
    ("head", "source", "expected"),
    [
        ('<base href="https://cdn.example/x/">', "cat.jpg", "https://cdn.example/x/cat.jpg"),
        ('<base target="_top"><base href="../y/"><base href="/z/">', "cat.jpg", "http://a.example/y/cat.jpg"),
        ('<base href="javascript:;">', "cat.jpg", CAT),
        ("", "../猫 1.jpg?a=1&amp;b=2", "http://a.example/%E7%8C%AB%201.jpg?a=1&b=2"),
        ("", "か\u3099.jpg", "http://a.example/blog/%E3%81%8B%E3%82%99.jpg"),
    ],
)
def test_urls_resolve_as_in_a_browser(extract, head, source, expected):
    assert urls(extract(article(f'<img src="{source}">', head))) == [expected]


@pytest.mark.parametrize(("between", "joiner"), [("", ""), (" ", " "), ("<br>", "\n"), ("\n", "")])
def test_an_image_inside_a_line_splits_it(extract, between, joiner):
    segments = extract(article(f'<p>うちの猫は{between}<img src="cat.jpg" alt=" 三毛\n猫 ">よく眠ります。</p>'))
    assert segments[1:-1] == [
        text_segment("うちの猫は"),
        image_segment(CAT, "三毛 猫"),
        text_segment("よく眠ります。", joiner),
    ]


@pytest.mark.parametrize(
    "markup",
    [
        '<figure><img src="cat.jpg"><figcaption>縁側で眠る猫</figcaption></figure>',
        '<div class="wp-caption"><img src="cat.jpg"><p class="wp-caption-text">縁側で眠る猫</p></div>',
    ],
)
def test_a_caption_follows_its_image(extract, markup):
    assert extract(article(markup))[1:-1] == [
        image_segment(CAT),
        text_segment("縁側で眠る猫", role="caption", pictures=[CAT]),
    ]


def test_an_image_shown_twice_has_two_places(extract):
    assert urls(extract(article('<img src="cat.jpg"><p>もう一度見てください。</p><img src="cat.jpg">'))) == [CAT, CAT]


def test_images_before_and_after_all_the_text_stay(extract):
    html = (
        article()
        .replace("<article>", '<article><img src="a.jpg">')
        .replace("</article>", '<img src="b.jpg"></article>')
    )
    assert [segment["kind"] for segment in extract(html)] == ["image", "text", "text", "image"]


def test_images_go_with_their_table(extract):
    assert urls(extract(article('<table><tr><td><img src="cat.jpg"></td></tr></table>'), tables=False)) == []


@pytest.mark.parametrize(
    "forgery", ["[[IMAGE: http://b.example/x.jpg ALT: x]]", "<image001>", "\ud800", "&#xD800;", "\0"]
)
def test_text_cannot_pose_as_an_image(extract, forgery):
    segments = extract(article(f'<p>ここに{forgery.replace("<", "&lt;")}と書きました。</p><img src="cat.jpg">'))
    assert urls(segments) == [CAT]
    assert "と書きました。" in plain_text(segments[:2])
