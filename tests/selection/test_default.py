import pytest

from tests.selection.judging_pages import PHOTO, SENTENCES, explained, page, paragraphs, rejected_by
from tsuzuri import Pipeline
from tsuzuri.config.recipe import CRITERIA_LISTS
from tsuzuri.config.settings import Config
from tsuzuri.planning.recipes import flat_recipes
from tsuzuri.signals.family import Setup
from tsuzuri.signals.measuring import Measurer, text_document

PRICES = "".join(f"<tr><td>部品{n}</td><td>2024/5/{n % 28 + 1}</td><td>{n + 1},200円</td></tr>" for n in range(150))
CODE = "\n".join(f"    wheel.spokes[{n}].tension = measure(wheel, {n})\n    wheel.save()" for n in range(80))
PARTS = "".join(f"<li>六角レンチ {n}mm</li>" for n in range(60))
ARTICLE = paragraphs()

ARTICLES = {
    "broken after commas": page("".join(f"<p>{each.replace('、', '、</p><p>')}</p>" for each in SENTENCES)),
    "broken after particles": page(ARTICLE.replace("を", "を<br>").replace("、", "<br>")),
    "half-width stops": page(ARTICLE.replace("。", "｡")),
    "academic punctuation": page(ARTICLE.replace("。", "．").replace("、", "，")),
    "faces for stops": page(ARTICLE.replace("。", "(^^)<br>")),
    "emoji for stops": page(ARTICLE.replace("。", "😊<br>")),
    "no stops": page(ARTICLE.replace("。", "<br>")),
    "sighs": page(ARTICLE.replace("。", "…<br>")),
    "one paragraph that trails off": page(f"<p>{''.join(SENTENCES)[:-1]}……</p>"),
    "speakers' labels": page("".join(f"<p>{('はな', '先生')[n % 2]}</p><p>{s}</p>" for n, s in enumerate(SENTENCES))),
    "a long table": page(f"{ARTICLE}<table>{PRICES}</table>"),
    "long code": page(f"{ARTICLE}<pre><code>{CODE}</code></pre>"),
    "a long list": page(f"{ARTICLE}<ul>{PARTS}</ul>"),
    "steps in a list": page(f"<ol>{''.join(f'<li>{each}</li>' for each in SENTENCES)}</ol>"),
    "a layout table": page(f"<table><tr><td>{ARTICLE}</td></tr></table>"),
    "a long sidebar": page(ARTICLE, sidebar=200),
    "headings that link to shops": page(
        "".join(
            f'<h2><a href="https://shop{n}.example/">工具の店{n}</a></h2>{paragraphs(SENTENCES[n : n + 3])}'
            for n in (0, 3, 6, 9)
        ),
        title="自転車の修理におすすめの店4選",
    ),
    "headings that link to themselves": page(
        "".join(f'<h2><a href="#s{n}">手順{n}</a></h2>{paragraphs(SENTENCES[n : n + 2])}' for n in range(0, 12, 2))
    ),
    "about postage": page(
        paragraphs([f"送料と手数料の話ですが、{each}" if n % 2 else each for n, each in enumerate(SENTENCES)])
    ),
    "posts of a forum": page(
        "".join(f"<p>{n}：名無し：2024/5/1 12:{n:02}</p>{paragraphs(SENTENCES[n : n + 2])}" for n in range(0, 12, 2))
    ),
    "about terms of use": page(
        ARTICLE + "<p>利用規約には、個人情報の扱いも書いておきます。</p>", title="利用規約の書き方"
    ),
    "about an error": page(ARTICLE, title="404エラーが出たときの直し方"),
    "about dummy text": page(ARTICLE + "<p>見本には「この文章はダミーです」と入れました。</p>"),
    "news of gambling": page(
        "<p>オンラインカジノで金を賭けたとして、県警は会社員の男を賭博の容疑で書類送検した。捜査関係者によると、"
        "男は無料の広告を見て登録し、入金不要ボーナスをきっかけにバカラなどを繰り返しプレイしていたという。</p>"
        "<p>海外でライセンスを得たオンラインカジノでも、国内から賭ければ違法になる。入金の総額は約九百万円に上り、"
        "男は借金を重ねていた。政府は広告の規制を検討しており、専門家は依存症への対策を急ぐべきだと話している。</p>"
        + paragraphs(SENTENCES[:6]),
        title="オンラインカジノで賭博の疑い",
    ),
    "a casino on a journey": page(
        ARTICLE
        + "<p>旅先で人気のカジノにも寄りました。"
        + "無料のショーが楽しめて、初心者にはスロットやルーレットがおすすめです。</p>"
    ),
    "a casino in a game": page(
        ARTICLE
        + "<p>序盤の攻略では、カジノのスロットでコインを稼ぐのがおすすめです。"
        + "ジャックポットのボーナスを狙いましょう。</p>"
    ),
}


@pytest.mark.parametrize("kind", ARTICLES)
def test_an_article_is_kept(kind):
    assert rejected_by(page_html := ARTICLES[kind]) == [], explained(page_html)["signals"]


@pytest.mark.parametrize("sidebar", [5, 100])
@pytest.mark.parametrize("sentences", [4, 8])
def test_a_short_post_needs_its_photograph(sentences, sidebar):
    text = paragraphs(SENTENCES[:sentences], 2)
    with_photo, without = (explained(page(body, sidebar=sidebar)) for body in (PHOTO + text, text))
    assert (with_photo["in_interleaved"], with_photo["in_text"]) == (True, False)
    assert (without["in_interleaved"], without["in_text"]) == (False, False)
    assert "short_text" in without["rejected_by"]


def entries(template):
    return "".join(template.format(n=n, text=SENTENCES[n] + SENTENCES[n + 6]) for n in range(6))


PLACES = [f"{ward}区" for ward in "東西南北中港緑泉旭栄灘幸桜浦森原島浜山川"]
KEYWORDS = [place + word for word in ("中古自転車", "修理", "買取", "激安通販", "口コミ") for place in PLACES]
POOR = [
    ("excerpts", page(entries('<h2>修理の記録{n}</h2><p>{text}<a href="/{n}">続きを読む</a></p>'))),
    (
        "teasers",
        page(entries('<h2><a href="/{n}">修理の記録{n}</a></h2><p>{text}</p><a href="/{n}">続きを読む</a>'), "日記"),
    ),
    (
        "archive",
        page(entries('<h2><a href="/{n}">修理の記録{n}</a></h2><p>{text}</p>'), "自転車", body_class="archive"),
    ),
    ("listing", page(entries('<h2><a href="/{n}">修理の記録{n}</a></h2><p>{text}</p>'), "記事一覧", "", "home blog")),
    ("teasers", page(entries('<h2><a href="/{n}">修理の記録{n}</a></h2><p>{text}</p>'))),
    ("error_page", page(ARTICLE, body_class="error404")),
    ("error_page", page(f"<p>お探しのページは見つかりませんでした。</p>{PHOTO}{paragraphs(SENTENCES[:4])}")),
    ("error_page", page(f"<p>このドメインは現在販売中です。</p>{PHOTO}{paragraphs(SENTENCES[:4])}")),
    (
        "legal_text",
        page(
            f"{PHOTO}<p>ご注文から三日以内に発送いたします。振込手数料はお客様のご負担となります。</p>"
            "<p>お客様のご都合による返品はお受けできません。商品の仕様は予告なく変わることがあります。</p>"
            f"<p>{SENTENCES[0]}</p>",
            "ご利用ガイド",
        ),
    ),
    ("templates", page(paragraphs([f"{each}で修理をお探しなら、{each}の専門店にお任せください。" for each in PLACES]))),
    ("legal_text", page(paragraphs([s[:-1] + "が、当社は責任を負いません。" for s in SENTENCES]), "ご案内")),
    ("legal_text", page(ARTICLE + "<p>お預かりした個人情報は、適切に管理いたします。</p>", "プライバシーポリシー")),
    ("dummy_text", page("<p>" + "ここにテキストが入ります。" * 9 + "</p>" + ARTICLE)),
    ("prices_or_hours", page(f"{PHOTO}{paragraphs(SENTENCES[:4])}<table>{PRICES}</table>")),
    ("repetition", page(f"<p>{''.join(SENTENCES)}{SENTENCES[0] * 15}</p>")),
    ("repetition", page(f"<p>{''.join(SENTENCES) * 3}</p>")),
    (
        "keyword_stuffing",
        page(paragraphs([f"激安ブランド通販 {s}激安ブランド通販の人気ランキング。" for s in SENTENCES])),
    ),
    ("keyword_lists", page(f"{ARTICLE}<p>{' '.join(KEYWORDS)}</p>")),
    ("keyword_lists", page(f"{ARTICLE}<p>{'、'.join(KEYWORDS)}</p>")),
    (
        "gambling",
        page(
            ARTICLE + "<p>ｶｼﾞﾉの入金と出金は簡単です。今すぐ登録して、ボーナスでスロットを遊べます。</p>",
            "ＣＡＳＩＮＯ案内",
        ),
    ),
]


@pytest.mark.parametrize(("step", "html"), POOR, ids=[step for step, _ in POOR])
def test_a_poor_page_is_rejected_by_name(step, html):
    assert step in rejected_by(html), explained(html)["signals"]


def test_excerpts_that_break_off_go_as_junk_lines_or_else_reject_their_page():
    html = page(entries("<h2>修理の記録{n}</h2><p>{text}それから […]</p>"))
    assert "それから" not in explained(html)["text"] and "too_short" in rejected_by(html)
    unedited = Pipeline({"name": "unedited", "extends": "default", "drop_junk_lines": False})
    assert "excerpts" in unedited.page(html).rejected_by


@pytest.mark.parametrize(
    ("signal", "options"),
    [
        ("declares_article", {"body_class": "single postid-3"}),
        ("declares_article", {"head": '<script type="application/ld+json">{"@type": ["NewsArticle"]}</script>'}),
        ("declares_article", {"head": '<link rel="canonical" href="https://a.example/blog-entry-12.html">'}),
        ("declares_listing", {"body_class": "home blog"}),
        ("declares_listing", {"head": '<link rel="canonical" href="https://a.example/tag/bicycle/">'}),
        ("declares_listing", {"head": '<link rel="canonical" href="https://a.example/2024/05/">'}),
        ("declares_stub", {"body_class": "attachment"}),
    ],
)
def test_the_markup_declares_one_kind(signal, options):
    signals = explained(page(ARTICLE, **options))["signals"]
    assert [name for name, value in signals.items() if name.startswith("declares_") and value] == [signal]


def test_prose_is_the_sentences_alone_and_each_once():
    first, second = SENTENCES[:2]
    body = f"<h2>{first}</h2>{paragraphs(SENTENCES[1:])}<p>{second}</p><ul>{PARTS}</ul><pre># {first}</pre>"
    assert explained(page(body))["signals"]["prose_characters"] == len("".join(SENTENCES[1:]))


def test_the_released_names_of_criteria_still_set_and_remove():
    released = flat_recipes(Config(recipes=["default-0.1"]))[0]
    names = [each.name for key in CRITERIA_LISTS for each in getattr(released, key)]
    changed = {"name": "changed", "extends": "default", "thresholds": dict.fromkeys(names, 7)}
    removed = {"name": "removed", "extends": "default", "remove": names}
    changed, removed = (
        {each.name: each for key in CRITERIA_LISTS for each in getattr(recipe, key)}
        for recipe in flat_recipes(Config(recipes=[changed, removed]))
    )
    assert {(changed[name].threshold, changed[name].enabled) for name in names} == {(7, True)}
    assert removed.keys().isdisjoint(names)


def test_a_text_without_markup_or_title_is_judged_by_its_prose():
    measurer = Measurer(Setup(), ["listing_score", "fragment_score"])
    article, labels = (
        measurer.measure(text_document([text])).signals for text in ("\n".join(SENTENCES), "\n".join(PLACES))
    )
    assert max(article["listing_score"], article["fragment_score"]) < 0.2
    assert labels["fragment_score"] > 0.8
