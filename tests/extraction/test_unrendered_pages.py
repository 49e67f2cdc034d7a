"""Pages whose text is not simply what their body says: JSON-LD, paywalls, dialogs, embedded posts and raw source."""

import json
from html import escape

import pytest

from tests.extraction.pages import CLOSING, FOOTER, MENU, OPENING, article, fast, urls
from tests.extraction.test_field_faults import SECOND, SENTENCE, between
from tsuzuri.core.documents import paragraphs
from tsuzuri.extraction.page import parse_page

BODY = f"{OPENING}\n{CLOSING}"
HTML_BODY = f"<p>{OPENING}</p><p>{CLOSING}</p>"


def json_ld(data):
    source = data if isinstance(data, str) else json.dumps(data).replace("</", "<\\/")
    return f'<script type="application/ld+json">{source}</script>'


@pytest.mark.parametrize(
    "data",
    [
        {"@type": "NewsArticle", "articleBody": BODY},
        {"@graph": [{"@type": "WebSite", "name": "港"}, {"@type": ["Article"], "articleBody": HTML_BODY}]},
        [{"@type": "WebPage", "mainEntity": {"@type": "BlogPosting", "articleBody": escape(HTML_BODY)}}],
        {"articleBody": [OPENING, CLOSING]},
        {"@type": "Article", "text": BODY},
        f'{{"articleBody": "{BODY}", "author": {{"name": "港",}},}}',
        f'//<![CDATA[\n{{"articleBody": "{BODY}"}};\n//]]>',
        {"@type": "QAPage", "mainEntity": {"@type": "Question", "text": OPENING, "acceptedAnswer": {"text": CLOSING}}},
        {"@type": "DiscussionForumPosting", "text": OPENING, "comment": [{"text": CLOSING}]},
    ],
)
@pytest.mark.parametrize(
    "shown", ["<div>Loading...</div>", f"<p>{OPENING[:40]}…</p>", f"<aside>{SENTENCE * 20}</aside>"]
)
def test_a_body_that_stands_only_in_json_ld(data, shown):
    assert paragraphs(fast(f"{json_ld(data)}<body>{MENU}{shown}{FOOTER}")) == [OPENING, CLOSING]


FAQ = {
    "@type": "FAQPage",
    "mainEntity": [
        {"@type": "Question", "name": "道順は？", "acceptedAnswer": {"@type": "Answer", "text": OPENING}},
        {"@type": "Question", "name": "休憩は？", "acceptedAnswer": {"@type": "Answer", "text": f"<p>{CLOSING}</p>"}},
    ],
}
STEPS = ["米を研いで三十分ほど水に浸します。", "土鍋に移し、弱火で四十分炊きます。"]
RECIPE = {"name": "お粥", "description": OPENING}
SECTION = {"@type": "HowToSection", "itemListElement": [{"@type": "HowToStep", "text": step} for step in STEPS]}


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (FAQ, ["道順は？", OPENING, "休憩は？", CLOSING]),
        ({"@type": "QAPage", "mainEntity": FAQ["mainEntity"][0]}, ["道順は？", OPENING]),
        ([FAQ, {"@type": "Article", "articleBody": BODY}], [OPENING, CLOSING]),
        (
            {"@type": "Recipe", **RECIPE, "recipeIngredient": ["米 1合", "水 1L"], "recipeInstructions": [SECTION]},
            ["お粥", OPENING, "米 1合", "水 1L", *STEPS],
        ),
        (
            {"@type": "HowTo", **RECIPE, "supply": {"name": "土鍋"}, "step": [STEPS[0], {"text": STEPS[1]}, 5]},
            ["お粥", OPENING, "土鍋", *STEPS],
        ),
    ],
    ids=["FAQ", "a question without a text", "an article with an FAQ", "recipe", "instructions"],
)
def test_questions_and_steps_that_stand_only_in_json_ld(data, expected):
    assert paragraphs(fast(f"{json_ld(data)}<body>{MENU}<div>Loading...</div>{FOOTER}")) == expected


def test_an_faq_for_search_engines_does_not_replace_a_short_page():
    assert paragraphs(fast(f"{json_ld(FAQ)}<body>{MENU}<p>{SENTENCE * 5}</p>{FOOTER}")) == [SENTENCE * 5]


def test_json_ld_gives_its_headline_and_its_pictures():
    data = {"headline": "川 &amp; 道", "articleBody": f'<p>{OPENING}</p><img src="a.jpg"><p>{CLOSING}</p>'}
    found = fast(f"{json_ld(data)}<body><div id=app></div>")
    assert (paragraphs(found), urls(found)) == (["川 & 道", OPENING, CLOSING], ["http://a.example/blog/a.jpg"])


@pytest.mark.parametrize(
    "data",
    [
        {"articleBody": BODY},
        {"articleBody": SENTENCE * 5},
        [{"articleBody": SENTENCE * 50}, {"articleBody": SECOND * 50}],
        {"articleBody": BODY + SENTENCE * 50, "isAccessibleForFree": "False"},
        {"articleBody": 5},
        '{"articleBody": "',
    ],
    ids=["the same", "a summary", "a listing", "paid for", "no text", "broken"],
)
def test_the_page_comes_before_its_json_ld(data):
    found = fast(article('<img src="a.jpg">', json_ld(data)))
    assert (paragraphs(found), len(urls(found))) == ([OPENING, CLOSING], 1)


def content(end, head=""):
    html = article(head=head).replace("</article>", f"{end}</article>")
    found = parse_page(html, "http://a.example/", engine="fast", tables=True).main_content()
    return paragraphs(found.segments)[2:], found.truncated


@pytest.mark.parametrize(
    "wall",
    [
        '</p><div class="lock"><p>この記事は有料記事です。残り1234文字有料会員になると続きをお読みいただけます。</p>'
        "</div>",
        "</p><p>この記事は会員限定です。登録すると続きをお読みいただけます。</p>"
        "<p>すべての記事が読み放題になります。</p>",
        '</p><div class="register"><p>残り：1,234文字／全文：2,000文字</p><a href="/r">読者会員に登録</a></div>',
        "</p><h3>ここから先は</h3><p>1,234字 / 2画像</p><p>¥ 300</p><button>購入手続きへ</button>",
        "</p><p>この続きをみるには記事を購入してください</p>",
        "</p><p>この続きは1ヶ月無料のお試し購読で読むことができます。</p>",
        "</p><p>こちらは有料会員記事です。</p>",
        '</p></article><article><div class="login"><p>続きを読むにはログインが必要です。</p></div>',
        "</p><p>※ここからは有料会員の方のみご覧いただけます。</p>",
        "</p><p>会員登録（無料）で続きを読む</p>",
        "</p><p>全文は定期購読者限定で公開しています。</p><ul>"
        "<li>月額980円で、過去の記事もすべて読めるようになります。</ul>",
        "</p><p>続きは会員登録のうえお楽しみください。</p>",
        "</p><div>有料会員限定記事</div>",
        "</p><p>この続きをみるには</p><p>記事を購入する</p>",
        "</p><p>続きはID登録（無料）でお読みいただけます</p>",
        "（残り1820文字）</p>",
        "（以下、本誌6月号に続く）</p>",
        "</p><div>You need to be logged in to view the rest of the content.</div>",
        "<br>この記事は有料会員限定です。</p>",
    ],
)
@pytest.mark.parametrize("stump", ["来訪者は前の年の二倍に…", "来訪者は前の年の...", ""])
def test_a_paywall_takes_its_notice_and_the_broken_sentence(wall, stump):
    assert content(f"<p>{SENTENCE}{stump}{wall}") == ([SENTENCE], True)


@pytest.mark.parametrize(
    "offer",
    [
        "鍵付きの記事はデジタル会員の方がお読みいただけます。",
        "無料会員登録で、月5本まで記事を読むことができます。",
        "いますぐ購読して、地域のニュースを毎日受け取りましょう。",
        "※有料会員の方はログインしてお読みください。",
        "記事の続きは本紙または電子版でご覧ください。",
        "閲覧には会員登録（無料）が必要です。",
        "残り78%は有料です",
        "続きはアプリで",
        "記事全文は電子版で",
        "続きはデジタル版に載っています</p><p>すべての記事が読み放題",
        "鍵付き記事です。電子版の契約者は追加料金なしでご覧になれます。",
        "この記事は「電子版」会員限定です。",
        "続きを読むには</p><p>会員登録（月額550円）",
        "（全文：1,532文字）",
    ],
)
@pytest.mark.parametrize("stump", ["来訪者は…", "来訪者は[…]", "来訪者の数を"])
def test_an_offer_is_a_paywall_only_after_a_broken_sentence(offer, stump):
    assert content(f"<p>{SENTENCE}{stump}</p><p>{offer}</p>") == ([SENTENCE], True)
    assert content(f"<p>{SENTENCE}</p><p>{offer}</p>")[1] is False


@pytest.mark.parametrize(
    "lines",
    [
        ["少し迷いましたが…", "結局、有料会員になって本を読みました。"],
        ["近ごろは朝の電車の中で、", "購読している新聞の記事を読んでいます。"],
    ],
)
def test_a_diarist_may_trail_off_and_then_subscribe(lines):
    assert content("".join(f"<p>{line}</p>" for line in lines)) == (lines, False)


@pytest.mark.parametrize(
    "button",
    [
        "ログイン",
        "読者登録をお願いします",
        "コメントするにはログインしてください。",
        "返信を投稿するにはログインしてください。",
    ],
)
def test_a_blogs_buttons_after_a_sigh_are_no_paywall(button):
    lines, truncated = content(f'<p>{SENTENCE}楽しかったなあ…</p><p><a href="/a">{button}</a></p>')
    assert (lines[0], truncated) == (f"{SENTENCE}楽しかったなあ…", False)


@pytest.mark.parametrize(("stump", "is_cut"), [("来訪者は約3", True), ("", False)])
def test_a_notice_that_is_set_aside_counts_where_the_text_stops_dead(stump, is_cut):
    assert content(f"<p>{SENTENCE}{stump}</p><aside>この記事は有料会員限定です。</aside>") == ([SENTENCE], is_cut)


def test_a_paywall_that_only_json_ld_declares():
    paid = json_ld({"isAccessibleForFree": False})
    assert content(f"<p>{SENTENCE}来訪者は…</p>", paid) == ([SENTENCE], True)
    assert content(f"<p>{SENTENCE}</p>", paid) == ([SENTENCE], False)


@pytest.mark.parametrize(
    "text",
    [
        "画面には「この記事は有料会員限定です」と出ました。",
        "原稿は残り1000文字を切りました。",
        "この店では会員になると、珈琲の割引が受けられます。",
        "ここから先は有料道路なので、車を降りて歩きました。",
        "続きは明日、会員の皆さんと相談して決めます。",
    ],
)
def test_talk_of_members_is_no_paywall(text):
    assert content(f"<p>{text}</p>") == ([text], False)


def test_a_label_above_a_whole_article_is_no_paywall():
    html = article().replace("<article>", "<article><p>この記事は有料会員限定です。</p>")
    found = parse_page(html, "", engine="fast", tables=True).main_content()
    assert (paragraphs(found.segments)[-2:], found.truncated) == ([OPENING, CLOSING], False)


@pytest.mark.parametrize(
    "dialog",
    [
        '<div class="popup" style="display: none">{}</div>',
        '<button data-toggle="modal">規約</button><div class="modal fade" aria-hidden="true">{}</div>',
        '<div class="modal"><div class="modal-content"><div class="modal-body">{}</div></div></div>',
        '<div role="dialog" aria-labelledby="t" hidden>{}</div>',
        "<dialog>{}</dialog>",
        '<div id="terms" style="visibility:hidden">{}</div>',
        "<section hidden>{}</section>",
        "<div popover>{}</div>",
        "<div inert>{}<button>閉じる</button></div>",
        '<div class="reveal" data-reveal>{}<button data-close><span>&times;</span></button></div>',
        '<div style="opacity:0;position:fixed;pointer-events:none">{}</div>',
        '<amp-lightbox layout="nodisplay">{}</amp-lightbox>',
        '<div class="remodal" data-remodal-id="a">{}</div>',
        '<div class="lity-hide">{}</div>',
        '<div class="fixed inset-0 invisible">{}</div>',
        '<div class="iziModal">{}</div>',
        '<div class="layer" aria-hidden="true">{}</div>',
        '<div class="elementor elementor-location-popup">{}</div>',
        '<style>#thanks{{display:none}}</style><div id="thanks">{}</div>',
        '<style>.layer{{display:none;position:fixed}}.layer.on{{display:block}}</style><div class="layer">{}</div>',
        '<div class="pum pum-overlay">{}</div>',
        '<div class="fixed inset-0" x-show="open" x-cloak>{}</div>',
        '<article><div class="d-none">{}<button>閉じる</button></div></article>',
    ],
)
@pytest.mark.parametrize("page", ["<div>{0}</div>{1}", "{1}<div>{0}</div>", "<main>{0}{1}</main>"])
def test_a_hidden_dialog_stays_out_however_long(dialog, page):
    hidden = dialog.format("".join(f"<p>第{n}条。{SENTENCE}{SECOND}</p>" for n in range(30)))
    assert paragraphs(fast(f"<body>{MENU}{page.format(HTML_BODY, hidden)}{FOOTER}")) == [OPENING, CLOSING]


def test_a_hidden_box_inside_an_article_stays_only_if_something_opens_it():
    box = f"<div hidden>{f'<p>{SENTENCE}</p><p>{SECOND}</p>' * 2}</div>"
    assert between(box) == []
    assert SECOND in between(f"{box}<button>すべて表示</button>")


@pytest.mark.parametrize("attribute", ["inert", "data-reveal", "class=has-modal", "class='invisible md:visible'"])
def test_a_box_that_cannot_be_closed_is_no_dialog(attribute):
    assert between(f"<div {attribute}><p>{SENTENCE}</p><p>{SECOND}</p></div>") == [SENTENCE, SECOND]


@pytest.mark.parametrize(
    "body",
    [
        f'<div id="a">{HTML_BODY}</div>',
        f'<div class="tabs"><div><p>{OPENING}</p></div><div id="a"><p>{CLOSING}</p></div></div>',
    ],
    ids=["a page that fades in", "a tab"],
)
def test_text_that_a_script_will_show_is_no_dialog(body):
    assert paragraphs(fast(f"<style>#a{{display:none}}</style><body>{MENU}{body}{FOOTER}")) == [OPENING, CLOSING]


def test_the_rest_of_an_article_behind_a_link_stays():
    rest = f'<a href="#">続きを読む</a><div style="display:none"><p>{CLOSING}</p></div>'
    assert CLOSING in paragraphs(fast(f"<body>{MENU}<div><p>{OPENING}</p>{rest}</div>{FOOTER}"))


@pytest.mark.parametrize(
    "embed",
    [
        '<figure class="wp-block-embed is-provider-twitter"><div><blockquote class="twitter-tweet"><p><a href="/u">'
        '@nami</a> {} <a href="/h">#港</a> <a href="/l">https://t.co/Ab1</a> <a href="/p">pic.x.com/Ab2</a></p>'
        '&mdash; 太郎 (@taro_ex) <a href="/s">2024年2月3日</a></blockquote></div></figure>',
        '<blockquote><p>{} pic.twitter.com/Ab2</p>— 太郎 (@taro_ex) <a href="/s">February 3, 2024</a></blockquote>',
        '<blockquote><p>@nami {}</p>— 太郎 (@taro_ex) <a href="//twitter.com/t/status/1">2013, 2月 3</a></blockquote>',
        "<blockquote><p>{}</p><footer>太郎 @taro_ex · 2月3日</footer></blockquote>",
        '<aside class="social-embed"><blockquote><p>{}</p><cite>@taro_ex</cite></blockquote></aside>',
        '<blockquote class="fb-xfbml-parse-ignore"><p>{}</p>太郎さんの投稿&nbsp;2024年2月3日土曜日</blockquote>',
        '<blockquote class="instagram-media"><div><a href="/p"><div>この投稿をInstagramで見る</div></a><p>'
        '<a href="/p">{}'
        '</a></p><p><a href="/u">太郎</a>(@taro.ex)がシェアした投稿 - <time>2024年2月3日</time></p></div></blockquote>',
        '<blockquote class="bluesky-embed"><p>{}<br><br><a href="/p">[image or embed]</a></p>&mdash; 太郎 '
        '(<a href="/u">@taro.bsky.example</a>) <a href="/p">2024年2月3日 12:10</a></blockquote>',
        '<blockquote class="tiktok-embed"><section><a href="/u">@taro_ex</a> {} <a href="/t">#港</a> '
        '<a href="/m">♬ オリジナル楽曲 - 太郎</a></section></blockquote>',
    ],
)
def test_an_embedded_post_gives_its_words_alone(embed):
    assert between(embed.format(SENTENCE)) == [SENTENCE]


@pytest.mark.parametrize("quoted", ["@interface Port<br>int ships; // 船の数<br>@end", f"{SENTENCE}<br>a@b.example"])
def test_a_quotation_with_an_at_sign_is_no_post(quoted):
    assert between(f"<blockquote>{quoted}</blockquote>") == [quoted.replace("<br>", "\n")]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<p>[caption id="a_1" width="300"]<img src="a.jpg"> 朝の港[/caption]</p>', ["朝の港"]),
        ("<p>[vc_row][vc_column width=”1/2″][vc_column_text]港です。</p><p>[/vc_column_text]</p>", ["港です。"]),
        ("<p>[b]港[/b]です。[ad#top]</p><p>[gallery]</p>", ["港です。"]),
        (
            "<p>港です。<br><b>Warning</b>:  Undefined variable $a in <b>/home/a.php</b> on line <b>12</b><br></p>",
            ["港です。"],
        ),
        ("<p>{{ item.title }}</p><p>港です。${price}</p><p>{% if user %}</p>", ["港です。"]),
        ("<p>港です。入場料は{{price}}円です。</p>", ["港です。"]),
        ("<p>&amp;quot;港&amp;quot;のQ&amp;amp;A&amp;nbsp;です&amp;#8230;</p>", ['"港"のQ&A です…']),
        ("<p>港です。&lt;br /&gt;</p>", ["港です。"]),
        ("<p>[st-kaiwa1]港です。[youtube https://a.example/v][NEXT_PAGE]</p>", ["港です。"]),
        ("<p>港です。</p><p>警告: Undefined variable $a in /home/a.php on line 12</p>", ["港です。"]),
        ("<p>港です。</p><p>Microsoft OLE DB Provider エラー '80004005'</p><p>/a.asp, 行 14</p>", ["港です。"]),
        ("<p>[instagram-feed]</p><p>[TOC]</p><p>##TITLE##</p><p>{{item.price}}円</p><p>港です。</p>", ["港です。"]),
        ("<p>&lt;!-- wp:paragraph --&gt;港です。&lt;!--more--&gt;</p>", ["港です。"]),
        ("<p>港です。(adsbygoogle = window.adsbygoogle || []).push({});</p>", ["港です。"]),
        ("<p>港です。</p><p>WordPress データベースエラー: [Table 'a' doesn't exist]</p>", ["港です。"]),
    ],
)
def test_source_that_was_never_rendered_goes(markup, expected):
    assert between(markup) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<pre>[gallery ids="1"] {{ a }} &amp;amp;</pre>', '[gallery ids="1"] {{ a }} &amp;'),
        ("<p>ここは<code>{{ user.name }}</code>にします。</p>", "ここは{{ user.name }}にします。"),
        ("<p>ここは<code>&amp;amp;</code>にします。</p>", "ここは&amp;にします。"),
        ('<p>ショートコードの[gallery ids="1"]を貼ります。</p>', 'ショートコードの[gallery ids="1"]を貼ります。'),
        ("<p>原文[sic]の配列a[my_index]と[PR]と[1]です。</p>", "原文[sic]の配列a[my_index]と[PR]と[1]です。"),
        ("<p>式は\\({{a}\\over{b}}+{{x}}\\)です。</p>", "式は\\({{a}\\over{b}}+{{x}}\\)です。"),
        ("<p>研究はR&amp;D;とAT&amp;Tです。</p>", "研究はR&D;とAT&Tです。"),
    ],
)
def test_code_that_an_article_shows_stays(markup, expected):
    assert between(markup) == [expected]


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        ('src="u-small.jpg" data-gazou="u.jpg"', "u.jpg"),
        ('src="p/u.jpg" class="js-lazy" data-pic="u.jpg"', "u.jpg"),
        ('src="u_32.jpg" data-file="u.jpg" width="40" height="30"', "u.jpg"),
        ('src="noimage.png" data-image="u.jpg"', "u.jpg"),
        ('src="now_printing.png" data-url="u.jpg"', "u.jpg"),
        ('src="data:image/gif;base64,R0lG" data-sets="s.jpg 400w, u.jpg 900w"', "u.jpg"),
        ('src="a1.jpg" data-full-image="u.jpg"', "u.jpg"),
        ('src="a1.jpg" data-main="u.jpg"', "u.jpg"),
        ('src="data:image/gif;base64,R0lG" nitro-lazy-src="u.jpg"', "u.jpg"),
        ('src="imgloading.gif" original="u.jpg"', "u.jpg"),
        ('src="a1.jpg" data-defer-srcset="s.jpg 400w, u.jpg 900w"', "u.jpg"),
        ('src="thumb/u.jpg" data-large="i/123"', "i/123"),
        ('src="u.jpg?w=20" data-thumb="t.jpg" data-x="u.jpg"', "u.jpg"),
        ('src="u.jpg" data-sp-src="v.jpg" data-fallback-src="w.jpg" data-source="港の写真"', "u.jpg"),
        ('src="yellow-flower.jpg" data-next="v.jpg"', "yellow-flower.jpg"),
    ],
)
def test_a_real_file_in_an_unfamiliar_attribute_wins_over_a_preview(image, expected):
    assert urls(fast(article(f"<img {image}>"))) == [f"http://a.example/blog/{expected}"]
