import json
import subprocess
import sys

import pytest

from tests.extraction.pages import CLOSING, OPENING, article, urls
from tsuzuri.core.documents import paragraphs, plain_text
from tsuzuri.extraction.page import parse_page


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>一行目です。<br>\n二行目です。<br><br></p>", ["一行目です。\n二行目です。"]),
        ("<h2>見出し</h2><ul><li>りんご<li>みかん</ul>", ["見出し", "りんご", "みかん"]),
        (
            "<p>これは<b>とても</b><a href=/>大切</a>な話ですから、どうか最後まで聞いてください。</p>",
            ["これはとても大切な話ですから、どうか最後まで聞いてください。"],
        ),
        ("<p><ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp>字<rt>じ</rt></ruby>を書く。</p>", ["漢字を書く。"]),
        ("<p><ruby>漢字<rp>(<rt>かんじ<rp>)</ruby>を書く。</p>", ["漢字を書く。"]),
        ("<p><ruby><rb>漢<rt>かん<rb>字<rt>じ</ruby>を書く。</p>", ["漢字を書く。"]),
        ("<p>折り返した\n  行と wrapped\nline です。</p>", ["折り返した行と wrapped line です。"]),
        ("<p>ﾊﾝｶｸｶﾅと①と髙と\ufa19は変えない。</p>", ["ﾊﾝｶｸｶﾅと①と髙と\ufa19は変えない。"]),
        ("<p>か\u3099っこうへ行く。</p>", ["がっこうへ行く。"]),
        ("<p>見え\0な\x01い&#2;文\u200b字\ufeffは消\uffffえる。</p>", ["見えない文字は消える。"]),
        ("<p>&#12354;&amp;&lt;b&gt;&nbsp;です。</p>", ["あ&<b> です。"]),
        ("<p>長い<wbr>言葉と<embed src=a>続きです。</p>", ["長い言葉と続きです。"]),
        ("<pre>if x:\n    y()\n</pre>", ["if x:\n    y()"]),
        ("<table><tr><th>名前<td>たま<tr><th>年齢<td><p>三歳</table>", ["名前\tたま", "年齢\t三歳"]),
        ("<style>p{}</style><script>var a</script><select><option>選択</select>", []),
        ('<p style="display:none">隠れた文です。</p>', []),
        ('<p>式は<math alttext="x^2"><msup><mi>x</mi><mn>2</mn></msup></math>です。</p>', ["式は\\(x^2\\)です。"]),
    ],
)
def test_paragraphs(extract, markup, expected):
    assert paragraphs(extract(article(markup))) == [OPENING, *expected, CLOSING]


def test_tables_can_be_left_out(extract):
    assert paragraphs(extract(article("<table><tr><td>名前<td>たま</table>"), tables=False)) == [OPENING, CLOSING]


@pytest.mark.parametrize("wrapper", ["article", "main", "div", "blockquote", "li"])
def test_a_short_body_comes_out_once(extract, wrapper):
    html = f"<html><body><{wrapper}><p>短い本文です。</p><p>これで終わります。</p></{wrapper}></body></html>"
    assert paragraphs(extract(html)) == ["短い本文です。", "これで終わります。"]


def test_no_state_passes_between_pages_or_calls(engine):
    pages = [
        parse_page(article('<img src="a.jpg">'), "http://a.example/", engine=engine, tables=True) for _ in range(5)
    ]
    results = [page.segments() for page in pages * 2]
    assert len(results[0]) == 3
    assert all(result == results[0] for result in results)


def test_trafilatura_reads_a_body_that_only_json_holds():
    script = f'<script type="application/ld+json">{json.dumps({"articleBody": OPENING})}</script>'
    page = parse_page(
        f'{script}<body><img src="a.jpg"><div id="app"></div>', "http://a.example/", engine="trafilatura", tables=True
    )
    assert (plain_text(page.segments()), urls(page.segments())) == (OPENING, [])


def look_at(html):
    return parse_page(html, "http://a.example/", engine="fast", tables=True)


def test_title_and_visible_text():
    page = look_at(
        "<title>\n 猫の\n日記 </title><style>p{}</style><p>本文<script>x</script>です<p>次<br>の行<svg><title>図"
    )
    assert (page.title, page.visible_text) == ("猫の 日記", "本文です 次 の行")
    assert look_at("<body><svg><title>図</title></svg>").title == ""


def test_visible_text_samples_the_whole_of_a_long_page():
    text = look_at(f"<p>{'a' * 30_000}<p>{'あ' * 70_000}").visible_text
    assert len(text) < 2100
    assert text.count("あ") / len(text) == pytest.approx(0.7, abs=0.05)


@pytest.mark.parametrize(
    ("meta", "expected"),
    [
        ('name="robots" content="noai"', True),
        ('NAME="ROBOTS" CONTENT="index,NoImageAI"', True),
        ('name="CCBot" content="noai"', True),
        ('name="tsuzuri" content="noindex noai"', True),
        ('name="otherbot" content="noai"', False),
        ('name="robots" content="noindex, noairplanes"', False),
        ('name="robots"', False),
    ],
)
def test_opting_out(meta, expected):
    assert look_at(article(head=f"<meta {meta}>")).opted_out is expected


@pytest.mark.parametrize(("content", "expected"), [("1", True), (" 1 ", True), ("0", False)])
def test_reserving_text_and_data_mining(content, expected):
    assert look_at(article(head=f'<meta name="TDM-Reservation" content="{content}">')).opted_out is expected


def test_code_is_no_part_of_the_language_sample():
    assert "print" not in look_at(article(f"<pre>{'print(1) ' * 500}</pre>")).visible_text


def test_the_fast_engine_does_not_import_trafilatura():
    code = (
        "import sys; from tsuzuri.extraction.page import parse_page;"
        "assert parse_page('<p>text', '', engine='fast', tables=True).segments();"
        "assert 'trafilatura' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
