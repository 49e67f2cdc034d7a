"""The kinds of fault that users of extractors report, each in several forms."""

import pytest

from tests.extraction.pages import CLOSING, FOOTER, MENU, OPENING, article, fast, urls
from tsuzuri.core.documents import paragraphs, plain_text
from tsuzuri.text.editing import masked

SENTENCE = "焼き魚の定食には、炊きたての御飯と味噌汁が付いてきます。"
SECOND = "土産物の店では、塩を使った焼き菓子がよく売れていました。"


def between(markup, head=""):
    """The paragraphs that the markup adds to an article."""
    first, *middle, last = paragraphs(fast(article(markup, head)))
    assert (first, last) == (OPENING, CLOSING)
    return middle


def names(segments):
    return [url.rpartition("/")[2] for url in urls(segments)]


@pytest.mark.parametrize(
    "body",
    [
        '<div class="entry"><div class="entry_body">{}</div><div class="entry_more" id="more">{}</div></div>',
        '<article><p class="lead">{}</p><div class="article-body"><p>{}</p></div></article>',
        '<div class="article-body"><p>{}</p></div><div class="ad"><a href="/ad">広告</a></div><div><p>{}</p></div>',
        "<main><section><div><div><p>{}</p></div></div></section><section><div><p>{}</p></div></section></main>",
        '<div class="entry-content"><p>{}</p></div><div id="extended"><div class="text">{}</div></div>',
        '<div class="post"><noscript><p>{}</p><p>{}</p></noscript></div>',
        "<noscript>JavaScriptを有効にしてください。表示するには設定の変更が必要です。</noscript><p>{}</p><p>{}</p>",
        "<div><p>{0}</p><p>{1}</p></div><noscript><p>{0}</p></noscript>",
        '<main><p>{}</p><!--$?--><template id="B:1"></template><div>読み込み中。</div><p>お待ちください。</p><!--/$-->'
        '</main><div hidden id="S:1"><p>{}</p></div>',
        '<main><template id="B:0"></template></main><div hidden id="S:0"><p>{}</p><template id="P:a"></template></div>'
        '<div hidden id="S:a"><p>{}</p></div>',
        '<main><p>{}</p></main><div hidden id="S:3"><p>{}</p></div>',
        '<my-post><template shadowrootmode="open"><p>{}</p><p>{}</p></template></my-post>',
    ],
)
def test_a_body_comes_out_whole_and_once(body):
    assert paragraphs(fast(f"<body>{MENU}{body.format(OPENING, CLOSING)}{FOOTER}")) == [OPENING, CLOSING]


@pytest.mark.parametrize(
    "markup",
    [
        '<dl><dt>{}</dt><dd style="display:none">{}</dd></dl>',
        "<details><summary>{}</summary><p>{}</p></details>",
        '<div class="faq-item"><h3>{}</h3><div class="faq-answer" hidden><p>{}</p></div></div>',
        '<button aria-expanded="false" aria-controls="a1">{}</button><div id="a1" hidden><p>{}</p></div>',
        '<h3><button aria-expanded="false">{}</button></h3><div role="region" hidden><p>{}</p></div>',
        '<div class="accordion"><div class="head">{}</div><div class="body" style="display: none;">{}</div></div>',
        '<p>{}</p><div class="hidden">{}</div>',
        '<p>{}</p><div hidden="until-found">{}</div>',
    ],
)
def test_a_collapsed_answer_stays_with_its_question(markup):
    assert between(markup.format("昼食は食べられますか？", SENTENCE)) == ["昼食は食べられますか？", SENTENCE]


@pytest.mark.parametrize(
    "name",
    "cookie cookie-recipe menu lunch-menu side-dish social-studies share-house comment staff-comment recommend ranking "  # noqa: SIM905
    "banner-making search-tips ad-history navi author tags footer-note news related-laws sponsor form contact".split(),
)
def test_a_section_is_not_dropped_for_a_word_in_its_name(name):
    section = f'<section class="{name}"><h2>昼の楽しみ</h2><p>{SENTENCE}</p><img src="fish.jpg"></section>'
    found = fast(article(section))
    assert (paragraphs(found)[1:-1], names(found)) == (["昼の楽しみ", SENTENCE], ["fish.jpg"])


@pytest.mark.parametrize(
    "menu",
    [
        '<ul class="menu"><li>焼き魚定食 900円<li>刺身定食 1,200円</ul>',
        '<div id="menu"><p>焼き魚定食 900円</p><p>刺身定食 1,200円</p></div>',
        '<ul><li class="menu-item">焼き魚定食 900円<li class="menu-item">刺身定食 1,200円</ul>',
        '<ul><li><a href="/1">焼き魚定食</a> 900円<li><a href="/2">刺身定食</a> 1,200円</ul>',
        '<p><a href="/1">焼き魚定食 900円</a></p><p><a href="/2">刺身定食 1,200円</a></p>',
        '<div class="items"><ol><li><a href="/1">焼き魚定食</a> 900円<li><a href="/2">刺身定食</a> 1,200円</ol></div>',
    ],
)
@pytest.mark.parametrize("is_last", [False, True])
def test_short_and_linked_items_of_an_article_stay(menu, is_last):
    html = article().replace("</article>", f"<h2>お品書き</h2>{menu}</article>") if is_last else article(menu)
    if is_last and menu.startswith("<p>"):
        html = html.replace("</article>", f"<p>{SENTENCE}</p></article>")  # Bare links at the end lead elsewhere.
    assert "焼き魚定食 900円\n刺身定食 1,200円" in plain_text(fast(html))


def test_a_box_between_two_paragraphs_stays_on_a_page_that_names_nothing():
    middle = '<div><ul><li><a href="/1">焼き魚定食</a> 900円</ul></div>'
    found = fast(f"<body>{MENU}<div><p>{OPENING}</p>{middle}<p>{CLOSING}</p></div>{FOOTER}")
    assert paragraphs(found) == [OPENING, "焼き魚定食 900円", CLOSING]


@pytest.mark.parametrize(
    "furniture",
    [
        '<div id="toc_container"><p>目次</p><ul><li><a href="#a">朝の散歩</a><li><a href="#b">昼の食事</a></ul></div>',
        '<ul><li><a href="#a">朝の散歩</a><li><a href="#b">昼の食事</a><li><a href="#c">帰り道</a></ul>',
        '<h3>関連記事</h3><ul><li><a href="/1">春の山を歩く</a><li><a href="/2">夏の海で泳ぐ</a></ul>',
        f'<a class="blogcard-wrap" href="/1"><div class="blogcard"><img src="card.jpg"><div>{SENTENCE}</div></div></a>',
        f'<div class="author-box"><img src="me.jpg"><p>{SENTENCE}</p></div>',
        '<div class="sns-share"><a href="/t">ツイート</a><a href="/f">シェア</a></div>',
        '<div class="ad"><a href="https://ads.example/"><img src="campaign.jpg"></a></div>',
        f'<div style="display:none">{SENTENCE}</div>',
        f'<p class="sr-only">{SENTENCE}</p>',
        "<p>ここから本文です。</p>",
        "<div>上記の広告は１ヶ月以上更新のないブログに表示されています。<br>新しい記事を書く事で広告が消せます。</div>",
        "<p>※当サイトはアフィリエイト広告を利用しています。</p>",
        "<p>本ページはプロモーションが含まれています</p>",
        "<p>この記事が気に入ったらサポートをしてみませんか？</p>",
        "<p>PDF形式のファイルをご覧いただく場合には、Adobe Readerが必要です。</p>",
        '<p><a href="//s.example/">唐鍬 三尺柄</a><br>価格：3980円（税込、送料無料) (2019/4/10時点)</p>',
        '<blockquote><p><a href="//p.example/1">たろう(@taro)がシェアした投稿</a></p></blockquote>',
        '<blockquote class="wp-embedded-content"><a href="/1">春の山を歩く</a></blockquote>',
        f'<div class="ogpCard_root"><a href="/1"><span>{SENTENCE}</span><img src="card.jpg"></a></div>',
        '<div class="jumpmenu"><a href="#navigator">&uarr;</a></div>',
    ],
)
def test_furniture_amid_an_article_goes(furniture):
    found = fast(article(furniture))
    assert (paragraphs(found), urls(found)) == ([OPENING, CLOSING], [])


@pytest.mark.parametrize(
    "text",
    [
        "この広告は、更新のたびに絵柄が変わることで知られています。",
        "当サイトは広告を利用していますが、記事の内容には関わっていません。",
        f"{SENTENCE}価格：3980円（税込、送料無料) (2019/4/10時点)",
    ],
)
def test_prose_that_resembles_a_stock_notice_stays(text):
    assert between(f"<p>{text}</p>") == [text]


@pytest.mark.parametrize("opener", ["<button>{}</button>", '<div class="q">{}</div>'])
def test_a_collapsed_answer_needs_no_question_mark(opener):
    markup = f'<div>{opener.format("昼食について")}<div style="display:none"><p>{SENTENCE}</p></div></div>'
    assert between(markup) == ["昼食について", SENTENCE]


def test_a_style_sheet_hides_a_box_or_a_picture_but_not_a_row_of_slides():
    slides = "".join(f'<img class="y" src="{n}.jpg">' for n in range(2))
    markup = f'<div class="x"><p>{SENTENCE}</p></div><img class="z" src="og.jpg"><p>{slides}</p>'
    found = fast(article(markup, "<style>.x, .y, .z {display: none}</style>"))
    assert (paragraphs(found), names(found)) == ([OPENING, CLOSING], ["0.jpg", "1.jpg"])


@pytest.mark.parametrize(
    ("heading", "entry"),
    [
        ("<h3>コメント</h3>", '<div class="com_body">{}</div><div>2020/01/01 | URL | 山田 [ 編集 ]</div>'),
        ("<h3>この記事へのコメント</h3>", "<div><p>{}</p><p>Posted by 山田 at 2010年01月01日</p></div>"),
        ("<div>9件のコメント</div>", "<div><p>山田 より:</p><p>{}</p></div>"),
    ],
)
def test_readers_comments_need_no_name_in_the_markup(heading, entry):
    thread = heading + "".join(entry.format(f"{SENTENCE}{SECOND}{n}度目です。") for n in range(9))
    assert paragraphs(fast(f"<body><main><p>{OPENING}</p><p>{CLOSING}</p>{thread}</main>")) == [OPENING, CLOSING]


def test_an_actors_comment_in_a_story_stays():
    assert between(f"<h3>コメント</h3><p>{SENTENCE}</p><p>{SECOND}</p>") == ["コメント", SENTENCE, SECOND]


def test_hidden_facts_for_search_engines_go():
    facts = "".join(f'<div itemprop="{name}">{SENTENCE}</div>' for name in ("name", "headline", "description", "text"))
    assert between(f'<div itemscope style="display:none">{facts}</div>') == []


def test_a_body_in_noscript_loses_its_request_for_scripts():
    body = f"<p>{OPENING}</p>{f'<p>{SENTENCE}{SECOND}</p>' * 6}<p>{CLOSING}</p>"
    found = paragraphs(fast(f"<body><noscript><p>JavaScriptを有効にしてください。</p><div>{body}</div></noscript>"))
    assert (found[0], found[-1]) == (OPENING, CLOSING)


@pytest.mark.parametrize(
    "balloon",
    [
        '<div class="speech-wrap"><div class="speech-person"><figure>{}</figure></div><div class="speech-balloon">{}',
        '<div class="c-balloon"><div class="c-balloon__icon">{}</div><div class="c-balloon__body">{}',
        '<div class="say"><p class="faceicon">{}</p><div class="chatting">{}',
        '<div class="st-kaiwa-box"><div class="st-kaiwa-face">{}</div><div class="st-kaiwa-hukidashi">{}',
        '<div class="voice"><figure class="icon">{}<figcaption>たろう</figcaption></figure><div>{}',
        '<div class="fukidashi">{}<div>{}',
    ],
)
def test_a_speech_balloon_keeps_its_words_and_pictures_but_not_the_speakers_face(balloon):
    words = f'<p>{SENTENCE}</p><p><img src="shown.jpg"></p></div></div>'
    found = fast(article(balloon.format('<img src="taro.jpg">', words)))
    assert SENTENCE in paragraphs(found)
    assert names(found) == ["shown.jpg"]


def test_a_customers_photograph_beside_their_words_stays():
    voice = f'<div class="voice"><div class="voice-photo"><img src="u.jpg"></div><p>{SENTENCE}</p></div>'
    assert names(fast(article(voice))) == ["u.jpg"]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<span style="display:none">複製禁止</span>', ""),
        ("<span hidden>複製<b>禁止</b></span>", ""),
        ('<font style="font-size:0px">複製禁止</font>', ""),
        ('<i style="position:absolute;left:-9999px">複製禁止</i>', ""),
        ('<span class="visually-hidden">（新しいタブで開く）</span>', ""),
        ('<span style="opacity:0">複製禁止</span>', ""),
        ('<span style="color:transparent">複製禁止</span>', ""),
        ('<span style="background-clip:text;color:transparent">とても</span>', "とても"),
        ('<span style="opacity:0.8">とても</span>', "とても"),
        ('<span class="x7">複製禁止</span>', ""),
        ('<i class="material-icons">open_in_new</i>', ""),
        ('<sup class="reference"><a href="#n">[1]</a></sup>', ""),
        ('<span class="d-none d-md-inline">とても</span>', "とても"),
        ('<span style="font-size:0.9em">とても</span>', "とても"),
        ("<del>3,000円</del>2,000円", "2,000円"),
        (
            '<a href="/cdn-cgi/l/email-protection" data-cfemail="0061406578616d706c652e6a70">[email protected]</a>',
            "a@example.jp",
        ),
        ('<span class="__cf_email__" data-cfemail="10715072">[email protected]</span>', "a@b"),
        ('<span data-cfemail="zz">[email protected]</span>', ""),
        ('<a href="/cdn-cgi/l/email-protection#10715072">[email&#160;protected]</a>', "a@b"),
        ('<a href="/cdn-cgi/l/email-protection#10715072">窓口</a>', "窓口"),
        ("10<sup>6</sup>", "10⁶"),
        ('10<span style="font-size:0.6em;vertical-align: super">6</span>', "10⁶"),
        ('<img src="char/002.png" alt="ニコニコ" width="24" height="24">', ""),
        ("10<sup>-3</sup>m<sup>2</sup>", "10⁻³m²"),
        ("2<sup><i>k</i>+1</sup>", "2^(k+1)"),
        ("10<sup>1.5</sup>", "10^(1.5)"),
        ("log<sub>2</sub>8とx<sub>i</sub>", "log₂8とx_i"),
        ("1<sup>st</sup>と印<sup>※</sup>", "1stと印※"),
        ('<img class="emoji" src="1f600.svg" alt="😀">', "😀"),
        ('<img src="e/2600.png" alt="☀️">', "☀️"),
        ('<img src="k.png" alt="髙" width="16" height="16">', "髙"),
        ('<img src="k.png" alt="𠮷">', "𠮷"),
        ('<img class="gaiji" src="g.png" alt="※(「魚＋花」、第4水準2-93-44)">', "𩸽"),
        ('<img class="gaiji" src="g.png" alt="※(「土＋口」、U+20BB7)">', "𠮷"),
        ('<img class="gaiji" src="g.png">', "〓"),
        ('<img src="/gaiji/t.gif" alt="辻（一点しんにょう）">', "辻"),
        ('<img class="emoji" src="unicode/1f389.png" alt=":tada:">', "🎉"),
        ('<span class="katex"><span class="katex-html" aria-hidden="true">S=ab</span></span>', "S=ab"),
        ("<math><msup><mn>10</mn><mn>6</mn></msup></math>", r"\(10^{6}\)"),
        (
            '<span class="mwe-math-element"><span style="display: none;"><math alttext="x^2"><mi>x</mi></math></span>'
            '<img class="mwe-math-fallback-image-inline" src="f.svg" alt="x^2"></span>',
            r"\(x^2\)",
        ),
        (
            '<span class="MathJax_Preview">x2</span><span class="MathJax"><nobr>x2</nobr><math><mi>x</mi></math></span>'
            '<script type="math/tex">x^2</script>',
            r"\(x^2\)",
        ),
        (
            "<mjx-container><mjx-math>x2</mjx-math><mjx-assistive-mml><math><msup><mi>x</mi><mn>2</mn></msup></math>"
            "</mjx-assistive-mml></mjx-container>",
            r"\(x^{2}\)",
        ),
        ('<img class="latex" src="latex.php?latex=x" alt="x^2">', r"\(x^2\)"),
    ],
)
def test_a_sentence_reads_as_it_is_shown(markup, expected):
    found = fast(article(f"<p>浜辺では{markup}を見ました。</p>", "<style>.x7 {display: none}</style>"))
    assert (paragraphs(found)[1:-1], urls(found)) == ([f"浜辺では{expected}を見ました。"], [])


def test_a_photograph_with_one_kanji_for_its_alt_text_stays_a_picture():
    assert names(fast(article('<p>うちの<img src="cat.jpg" alt="猫">はよく眠ります。</p>'))) == ["cat.jpg"]


@pytest.mark.parametrize(
    "heading",
    [
        '<h2>町の歴史<span class="editsection">[<a href="?action=edit">編集</a>]</span></h2>',
        '<div class="mw-heading"><h2>町の歴史</h2><span class="mw-editsection">[<a href="?e">編集</a>]</span></div>',
        '<h2>町の歴史 [<a href="?cmd=edit">編集</a>]</h2>',
        '<h2>町の歴史<a class="anchor_super" href="#a">&dagger;</a></h2>',
        '<h2><a href="#a">#</a> 町の歴史</h2>',
        '<h2>町の歴史</h2><div><a href="?cmd=secedit">[編集]</a></div>',
        '<h2 id="sns">町の歴史<a class="headerlink" href="#a">¶</a></h2>',
    ],
)
def test_a_heading_loses_its_controls(heading):
    assert between(heading) == ["町の歴史"]


@pytest.mark.parametrize(
    "code",
    [
        '<pre><span class="lineno">8 </span>if tide:\n<span class="lineno">9 </span>    sail()</pre>',
        '<pre><span class="line"><span class="ln">8</span><span class="cl">if tide:\n</span></span>'
        '<span class="line"><span class="ln">9</span><span class="cl">    sail()\n</span></span></pre>',
        '<pre><span style="user-select:none">8</span>if tide:\n<span style="user-select:none">9</span>    sail()</pre>',
        '<pre class="line-numbers"><button>コピー</button><code>if tide:\n    sail()</code></pre>',
        "<table><tr><td><pre>8\n9</pre></td><td><pre>if tide:\n    sail()</pre></td></tr></table>",
        '<table><tr><td class="gutter"><pre><span>8</span><br><span>9</span></pre></td>'
        '<td class="code"><pre><span>if tide:</span><br><span>    sail()</span></pre></td></tr></table>',
        '<table><tr><td class="gutter"><div>8</div><div>9</div></td><td class="code"><div class="line">if tide:</div>'
        '<div class="line"><code>&nbsp;&nbsp;&nbsp;&nbsp;</code><code>sail()</code></div></td></tr></table>',
        '<table>\n<tr><td class="blob-num">8</td><td class="blob-code">if tide:</td></tr>\n'
        '<tr><td class="blob-num">9</td><td class="blob-code">    <span>sail</span>()</td></tr></table>',
        "<table><tr><td>8<td><pre>if tide:</pre><tr><td>9<td><pre>    sail()</pre></table>",
        '<div class="code"><div class="line-numbers">8<br>9</div><pre>if tide:\n    sail()</pre></div>',
        '<div><pre>if tide:\n    sail()</pre><div class="line-numbers-wrapper">8<br>9</div></div>',
        '<pre><span class="LineNr">8 </span>if tide:\n<span class="LineNr">9 </span>    sail()</pre>',
        "<pre><div>if tide:</div><div>    sail()</div></pre>",
    ],
)
def test_code_keeps_its_lines_and_loses_their_numbers(code):
    assert [(each["role"], each["text"]) for each in fast(article(code))[1:-1]] == [("code", "if tide:\n    sail()")]


def test_numbered_rows_of_a_table_are_not_line_numbers():
    table = "<table><tr><td>1</td><td><code>ls</code></td></tr><tr><td>2</td><td><code>cd</code></td></tr></table>"
    assert between(table) == ["1\tls", "2\tcd"]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<img src="u_60x.jpg" data-src="u_{width}x.jpg" data-widths="[300,900,3000]">', "u_900x.jpg"),
        ('<img data-src="u.jpg?width=%7Bwidth%7D">', "u.jpg?width=1200"),
        ('<img src="u.jpg" data-src="{{ image.url }}">', "u.jpg"),
        ('<img src="v1/fill/w_147,h_110,blur_2,enc_auto/u.jpg">', "v1/fit/w_1200,h_1200/u.jpg"),
        ('<img src="v1/crop/x_0,y_9,w_900,h_600/fill/w_90,h_60,blur_3/u.jpg">', "v1/fit/w_1200,h_1200/u.jpg"),
        ('<img src="u_lq.jpg" data-hi-res-src="u.jpg">', "u.jpg"),
        ('<a href="u.jpg"><img src="tiny/u.jpg"></a>', "u.jpg"),
        ('<img src="u.jpg" data-hover="v.jpg">', "u.jpg"),
        ('<img src="og.jpg" style="position:absolute;width:0;height:0"><img src="u.jpg">', "u.jpg"),
        ('<img src="u.jpg?w=20&blur=50">', "u.jpg?w=1200"),
        ('<img src="e_blur:900,w_40/u.jpg">', "w_1200/u.jpg"),
        ('<img src="u.jpg?w=24" srcset="u.jpg?w=400 400w, u.jpg?w=800 800w">', "u.jpg?w=800"),
        ('<img src="u-lqip.jpg"><noscript><img src="u.jpg"></noscript>', "u.jpg"),
        ('<div><img class="placeholder" src="small.jpg"><img class="full" data-src="u.jpg"></div>', "u.jpg"),
        ('<div><img src="thumbs/u.jpg" style="filter:blur(20px)" aria-hidden="true"><img src="u.jpg"></div>', "u.jpg"),
        ('<figure><img src="small/u.jpg"><noscript><img src="large/u.jpg"></noscript></figure>', "large/u.jpg"),
        ('<img src="og.jpg" style="display:none"><img src="u.jpg">', "u.jpg"),
        ('<div class="d-none"><img src="og.jpg"></div><img src="u.jpg">', "u.jpg"),
        ('<div hidden><img data-src="og.jpg"></div><img src="u.jpg">', "u.jpg"),
        ('<img src="/wp-content/themes/a/screenshot.jpg"><img src="no-image-320.png"><img src="u.jpg">', "u.jpg"),
        ('<img data-src="u.jpg" style="display:none">', "u.jpg"),
        (
            '<p><a href="https://b.example/">港町の案内</a><br><a href="https://b.example/"><img src="u.jpg"></a></p>',
            "u.jpg",
        ),
        ('<img class="pc-only" src="u.jpg"><img class="sp-only" src="u_s.jpg">', "u.jpg"),
        ('<p><a href="//a.jp"><img src="b"></a><img src="c" width="1" height="1"></p><img src="u.jpg">', "u.jpg"),
        ('<p><a href="//a.jp" rel="sponsored"><img src="b.jpg"></a></p><img src="u.jpg">', "u.jpg"),
        ('<a href="//a.jp" rel="nofollow"><img src="b.jpg" width="300" height="250"></a><img src="u.jpg">', "u.jpg"),
        ('<a href="/photos/1"><img src="u.jpg"></a>', "u.jpg"),
        (
            '<a href="//b.jp" target="_blank"><figure><img src="u.jpg"><figcaption>港</figcaption></figure></a>',
            "u.jpg",
        ),
    ],
)
def test_a_picture_has_the_url_of_the_real_file(markup, expected):
    assert urls(fast(article(markup))) == [f"http://a.example/blog/{expected}"]


@pytest.mark.parametrize("frame", ["{}", "<p>{}</p>", "<figure>{}</figure>", '<div class="a"><div>{}</div></div>'])
@pytest.mark.parametrize(
    "wrapper", ["{}", "<article>{}</article>", f"{MENU}<main>{{}}</main>{FOOTER}", "<div>{}</div>"]
)
def test_a_plain_page_comes_out_whole(wrapper, frame):
    first, middle, last = (frame.format(f'<img src="{number}.png" alt="">') for number in range(3))
    body = f"<h1>川沿いの散歩</h1>{first}<p>{OPENING}</p>{middle}<h2>帰り道</h2><p>{SECOND}</p><p>おしまい</p>{last}"
    found = fast(f"<title>日記</title><body>{wrapper.format(body)}")
    assert paragraphs(found) == ["川沿いの散歩", OPENING, "帰り道", SECOND, "おしまい"]
    assert names(found) == ["0.png", "1.png", "2.png"]


def test_the_copy_inside_an_amp_image_is_no_second_picture():
    assert names(fast(article('<amp-img src="u.jpg"><img src="u.jpg"></amp-img>'))) == ["u.jpg"]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<a>03-1111-0020</a><span>9:00から</span>", "[PHONE] 9:00から"),
        ("<b>03-<i>1111</i>-0020</b>24時間", "[PHONE] 24時間"),
        ("<span>18:00</span><a>090-1111-0020</a>", "18:00 [PHONE]"),
        ("<a>0311110020</a><a>03(1111)0021</a>", "[PHONE] [PHONE]"),
        ("<b>1</b>2,000円", "12,000円"),
    ],
)
def test_a_phone_number_does_not_run_into_the_digits_beside_it(markup, expected):
    assert paragraphs(masked(fast(article(f"<p>ご用の方は{markup}です。</p>"))))[1] == f"ご用の方は{expected}です。"


@pytest.mark.parametrize(
    "graphic",
    [
        '<img src="img/button19.jpg">',
        '<img src="img/shopQRCode.jpg">',
        '<img src="img/top_ttl02.png">',
        '<div class="sec-title"><img src="img/a.png"></div>',
        '<div class="deco-left"><img src="img/b.png"></div>',
        '<img src="img/ttl_about.webp">',
        '<img src="img/tit02.jpg" width="420" height="24">',
        '<h2><img src="img/about.png" alt="私たちについて"></h2>',
        '<img src="img/top_txt01.png">',
        '<img src="img/bgAbout.png">',
        '<img src="img/c.png" alt="右向きの矢印">',
        '<img src="img/d.jpg" alt="03-1111-0020">',
        '<a href="/shop/"><img src="img/e.jpg" alt="店舗の一覧はこちら"></a>',
        '<a href="/shop/"><img src="img/shop_off.jpg"></a>',
        '<a href="/shop/"><img src="/wp-content/uploads/2024/01/shop-ttl.png"></a>',
        '<img src="/_next/image?url=%2Fimg%2Fdeco.png&w=640&q=75">',
    ],
)
def test_a_companys_buttons_headings_and_ornaments_are_no_pictures(graphic):
    sections = f'<section>{graphic}<p>{OPENING}</p><img src="img/shop.jpg"><p>{CLOSING}</p>{graphic}</section>'
    assert names(fast(f"<body>{MENU}<main>{sections}</main>{FOOTER}")) == ["shop.jpg"]


@pytest.mark.parametrize(
    "picture",
    [
        '<img class="h-64 border shadow-lg" src="img/u.png" alt="管理画面">',
        '<div class="sec-title"><img src="img/u.jpg"></div>',
        '<h2><img src="img/photo01.webp"></h2>',
        '<img src="img/u.jpg" alt="ロゴを描く職人">',
        '<img src="img/x7H2kq.png" alt="管理画面">',
        '<img src="img/line_chart.png" alt="売上の推移">',
        '<img src="/uploads/2024/01/button.png">',
    ],
)
def test_one_sign_of_a_design_does_not_cost_a_picture(picture):
    section = f"<section><p>{OPENING}</p>{picture}<p>{CLOSING}</p></section>"
    assert len(urls(fast(f"<body>{MENU}<main>{section}</main>{FOOTER}"))) == 1


def test_slides_that_wait_for_their_turn_are_pictures():
    slides = '<li><img src="0.jpg"></li><li style="display:none"><img src="1.jpg"></li>'
    assert names(fast(article(f'<ul class="slider">{slides}</ul>'))) == ["0.jpg", "1.jpg"]
