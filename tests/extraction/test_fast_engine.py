import pytest

from tests.extraction.pages import CLOSING, OPENING, article, fast, urls
from tsuzuri.core.documents import paragraphs
from tsuzuri.extraction.page import parse_page

BODY = f"<p>{OPENING}</p><p>{CLOSING}</p>"
ASIDE = '<img src="other.jpg"><p>こちらもぜひお読みください。</p>'


@pytest.mark.parametrize(
    "furniture",
    [
        f"<aside>{ASIDE}</aside>",
        f'<div class="snsShare">{ASIDE}</div>',
        f'<div id="related_posts">{ASIDE}</div>',
        f'<div role="navigation">{ASIDE}</div>',
        f"<div hidden>{ASIDE}</div>",
        '<div><h2>新着</h2><p><a href="/1"><img src="other.jpg">春の山を歩く</a><p><a href="/2">夏の海で泳ぐ</a></div>',
    ],
)
def test_furniture_inside_an_article_goes_with_its_images(furniture):
    found = fast(article(furniture))
    assert (paragraphs(found), urls(found)) == ([OPENING, CLOSING], [])


@pytest.mark.parametrize("name", ["shadow", "canvas", "has-sidebar", "tag-cookie"])
def test_names_are_read_as_whole_words(name):
    assert "本文の続きです。" in paragraphs(fast(article(f'<div class="{name}">本文の続きです。</div>')))


@pytest.mark.parametrize("wrapper", ['<div class="left-side">', "<nav>", '<div style="display:none">'])
def test_a_wrapper_of_all_the_prose_is_not_furniture(wrapper):
    assert paragraphs(fast(f"<body>{wrapper}{BODY}")) == [OPENING, CLOSING]


def test_long_comments_do_not_displace_the_article():
    comments = "<p>とても面白い記事でした。また読みに来ますね。</p>" * 100
    assert paragraphs(fast(f'<body><div>{BODY}</div><div id="comments">{comments}</div>')) == [OPENING, CLOSING]


def test_the_headline_joins_a_body_that_stands_apart():
    html = f'<body><h1>川沿いの散歩</h1><p>4月1日</p><div class="entry-content">{BODY}</div>'
    assert paragraphs(fast(html)) == ["川沿いの散歩", OPENING, CLOSING]


def test_every_post_of_a_front_page_stays():
    html = f'<body><div class="entry-content">{OPENING}</div><div class="entry-content">{CLOSING}</div>'
    assert paragraphs(fast(html)) == [OPENING, CLOSING]


def test_a_page_builders_widgets_are_not_furniture():
    texts = [f"{number}番目の段落です。{OPENING}" for number in range(4)]
    boxes = "".join(f'<div class="elementor-widget elementor-widget-text-editor"><p>{text}</p></div>' for text in texts)
    page = parse_page(f"<body><div>{boxes}</div></body>", "http://a.example/", engine="fast", tables=True)
    assert paragraphs(page.segments()) == texts


@pytest.mark.parametrize("box", ["<aside>{}</aside>", '<div id="sidebar">{}</div>', "<footer>{}</footer>"])
def test_a_box_named_as_furniture_is_folded_unless_it_holds_the_prose(box):
    links = '<meta name="robots" content="noai">' + "".join(f'<p><a href="/{n}">{n}月の日記</a></p>' for n in range(3))
    page = parse_page(f"<body><div>{BODY}</div>{box.format(links)}", "http://a.example/", engine="fast", tables=True)
    assert (len(page.layout.blocks), paragraphs(page.segments()), page.opted_out) == (3, [OPENING, CLOSING], True)
    assert paragraphs(fast(f"<body>{box.format(BODY + links)}"))[:2] == [OPENING, CLOSING]


def test_the_sites_name_is_no_headline():
    header = '<div class="header"><h1 class="site-title"><a href="/">川の日記</a></h1></div>'
    html = f"<title>春の散歩 - 川の日記</title><body>{header}<div><h1>春の散歩</h1>{BODY}</div>"
    assert paragraphs(fast(html)) == ["春の散歩", OPENING, CLOSING]
