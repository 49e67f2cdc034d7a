import pytest

from tests.extraction.pages import CLOSING, OPENING, article, urls
from tsuzuri.core.documents import paragraphs, plain_text
from tsuzuri.core.errors import ItemError
from tsuzuri.extraction.page import parse_page
from tsuzuri.extraction.tree import MAX_ATTRIBUTES_IN_TAG, MAX_TAGS

BODY = f"<p>{OPENING}</p><p>{CLOSING}</p>"


@pytest.mark.parametrize(
    "html",
    [
        pytest.param(BODY, id="fragment"),
        pytest.param("\ufeff" + article(), id="byte order mark"),
        pytest.param('<?xml version="1.0" encoding="Shift_JIS"?>\n' + article(), id="XML declaration"),
        pytest.param(article(head='<meta charset="euc-jp">'), id="stale charset"),
        pytest.param(f'<html><head><title/><script src="a.js"/></head><body><iframe/><a id="x"/>{BODY}', id="XHTML"),
        pytest.param(f"<html><body><p>{OPENING}</p></body></html><p>{CLOSING}</p>", id="text after the end"),
        pytest.param(f"<html><head><title>題</title><main>{BODY}</main>", id="no body tag"),
        pytest.param(f'<html><body><form action="/">{BODY}</form>', id="all in a form"),
        pytest.param(f'<html><body>{BODY}<a href="/unfinis', id="cut in a tag"),
        pytest.param(f"<body><!-- <style>{'x' * 3000} -->{BODY}<style>p{{}}</style>", id="a style in a comment"),
        pytest.param(f"<body><script>a('<style>{'x' * 3000}')</script>{BODY}<style></style>", id="a style in a script"),
        pytest.param(f"<html><body>{BODY}<!-- unfinis", id="cut in a comment"),
        pytest.param(f"<html><body>{BODY}<script>var unfinis", id="cut in a script"),
    ],
)
def test_the_text_survives(extract, html):
    assert paragraphs(extract(html)) == [OPENING, CLOSING]


@pytest.mark.parametrize("html", ["", " \n", "\0", "<p", "<!-- -->", "<html>", "<title>題</title>", "<img src=a.jpg>"])
def test_a_page_without_text_has_no_segments(extract, html):
    assert extract(html) == []


def test_a_frameset_has_no_text_of_its_own(extract):
    html = (
        '<frameset><frame src="a.html"><noframes><body><p>フレームに対応していません。</p></body></noframes></frameset>'
    )
    assert extract(html) == []


def test_a_page_laid_out_with_a_table(extract):
    html = (
        '<BODY BGCOLOR=white><CENTER><TABLE><TR><TD><A HREF="/">トップ</A><BR><A HREF="/bbs">掲示板</A></TD>'
        f'<TD><FONT SIZE=2>{OPENING}<BR><IMG SRC="cat.jpg"><BR>{CLOSING}</FONT></TD></TR></TABLE></CENTER>'
    )
    segments = extract(html)
    assert paragraphs(segments)[-1] == f"{OPENING}\n{CLOSING}"
    assert urls(segments) == ["http://a.example/blog/cat.jpg"]


def test_hundreds_of_unclosed_font_tags(extract):
    lines = [f"{number}日目も、朝から雨が降っていました。" for number in range(800)]
    html = "<html><body><div>" + "".join(f"<font color=red>{line}<br>" for line in lines)
    assert plain_text(extract(html)).split("\n") == lines


def test_a_body_of_five_megabytes(extract):
    lines = [f"{number}日目。{OPENING}" for number in range(10_500)]
    html = "<html><body><article>" + "".join(f"<p>{line}</p>" for line in lines)
    assert len(html.encode()) > 5_000_000
    assert paragraphs(extract(html)) == lines


def test_the_depth_limit_is_inclusive(engine):
    def parse(divs):
        return parse_page("<div>" * divs + OPENING, "", engine=engine, tables=True, max_depth=50)

    assert plain_text(parse(48).segments()) == OPENING
    with pytest.raises(ItemError, match="too_deep"):
        parse(49)


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        pytest.param("<div>" * 10_000 + BODY, "too_deep", id="divs"),
        pytest.param("<svg>" + "<g>" * 10_000 + "</svg>" + BODY, "too_deep", id="inside an unread element"),
        pytest.param("<p>" + "</i>" * 500 + "<b>" * 10_000 + BODY, "too_deep", id="after many other errors"),
        pytest.param("<br>" * (MAX_TAGS + 1), "too_many_tags", id="tags"),
        pytest.param(f"<p {' '.join(f'a{n}' for n in range(500_000))}>", "too_many_attributes", id="attributes"),
    ],
)
def test_a_page_past_a_limit_is_refused(extract, html, reason):
    with pytest.raises(ItemError, match=reason):
        extract(html)


def test_attributes_up_to_the_limit(extract):
    attributes = " ".join(f'a{number}="{"x" * 100}"' for number in range(MAX_ATTRIBUTES_IN_TAG))
    assert paragraphs(extract(f"<div {attributes}>{BODY}")) == [OPENING, CLOSING]
    with pytest.raises(ItemError, match="too_many_attributes"):
        extract(f"<div one-more {attributes}>{BODY}")


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        pytest.param("<p>" + "<font>あ</font>" * 20_000, "too_many_tags", id="one endless line"),
        pytest.param("<div>" * 900 + BODY * 500, "too_deep", id="much text deep down"),
    ],
)
def test_what_would_stall_trafilatura_is_refused(html, reason):
    with pytest.raises(ItemError, match=reason):
        parse_page(html, "", engine="trafilatura", tables=True).segments()


@pytest.mark.parametrize(
    "markup",
    [
        '<amp-img src="/img/noimage.png"><img src="/img/noimage.png"></amp-img>',
        '<amp-img class="emoji"><img src="a_lq.jpg" hidden></amp-img>',
        '<span class="katex"><math><mi>x</mi></math><math><mi>y</mi></math></span>',
        '<table><tr><td class="gutter"><table><tr><td>1<td><pre>2</pre></table><td class="code">a</table>',
        *(
            f'<h2>町{odd}の歴史 [<a href="?edit">編集</a>]</h2>'
            for odd in ("&#8;", "&#x1B", "&#65535;", "\ufffe", "&#\b8;")
        ),
    ],
)
def test_markup_that_is_hard_to_edit(extract, markup):
    found = paragraphs(extract(article(markup)))
    assert (found[0], found[-1]) == (OPENING, CLOSING)


def test_a_body_inside_an_element_that_stood_in_the_head(extract):
    html = f"<title>題</title><details><p>{OPENING}</p><p>序</p><div><body><body>"
    html += f"<p>序</p><div><p>序</p><p>{CLOSING}</p>"
    assert {OPENING, CLOSING} <= set(paragraphs(extract(html)))
