"""What each block is, and which picture a caption belongs to."""

import pytest

from tests.extraction.pages import CLOSING, OPENING, article, fast
from tsuzuri.core.documents import captions, plain_text, text_blocks
from tsuzuri.text.editing import with_images

CAT, DOG = "http://a.example/blog/cat.jpg", "http://a.example/blog/dog.jpg"


def forms(segments):
    return [(each["role"], each["level"], each["number"], each["text"]) for each in text_blocks(segments)[1:-1]]


def test_roles(extract):
    markup = (
        '<h2>材料</h2><h3><span>下準備</span></h3><ol start="3"><li><p>洗う</p><p>冷たい水がよい。</p>'
        "<ul><li>葉</li></ul></li><li>切る</li></ol><blockquote><p>料理は愛情です。</p></blockquote>"
        '<pre>x = 1</pre><p><math display="block" alttext="x^2"></math></p>'
    )
    assert forms(extract(article(markup))) == [
        ("heading", 2, None, "材料"),
        ("heading", 3, None, "下準備"),
        ("list_item", 1, 3, "洗う"),
        ("paragraph", 1, None, "冷たい水がよい。"),
        ("list_item", 2, None, "葉"),
        ("list_item", 1, 4, "切る"),
        ("quotation", 0, None, "料理は愛情です。"),
        ("code", 0, None, "x = 1"),
        ("formula", 0, None, r"\[x^2\]"),
    ]


def test_link_text_is_counted(extract):
    segments = extract(article('<p>きのう<a href="/">港の市場</a>へ出かけて、新しい魚をたくさん買いました。</p>'))
    assert [segment["linked"] for segment in segments] == [0, 4, 0]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><th><th>月<th>火<tr><th>午前<td><td>○", ["\t月\t火", "午前\t\t○"]),
        ("<tr><th>午前<td>&nbsp;<td>○<tr><th>午後<td>○<td>×", ["午前\t\t○", "午後\t○\t×"]),
        ("<tr><td rowspan=2>平日<td>朝<td>百円<tr><td>夜<td>千円", ["平日\t朝\t百円", "\t夜\t千円"]),
        ("<tr><td colspan=2>合計<td>千円<tr><td>一<td>二<td>三", ["合計\t\t千円", "一\t二\t三"]),
        ("<tr><th>住所<td>港町<br>一丁目<tr><th>駅<td><p>東口</p><p>西口</p>", ["住所\t港町 一丁目", "駅\t東口 西口"]),
        ('<tr><td>朝<td><img src="o.gif" alt="○"><td>休み<tr><td>夜<td>休み<td>○', ["朝\t○\t休み", "夜\t休み\t○"]),
    ],
)
def test_each_value_stays_in_its_column(rows, expected):
    found = forms(fast(article(f"<table>{rows}</table>")))
    assert found == [("table_row", 0, number, text) for number, text in enumerate(expected, 1)]


def test_a_table_of_one_column_is_paragraphs():
    table = "<table><tr><td>&nbsp;<td>一つ目の話です。<tr><td><td>二つ目の話です。</table>"
    assert forms(fast(article(table))) == [("paragraph", 0, None, f"{n}つ目の話です。") for n in "一二"]


def test_huge_spans_add_little_text():
    rows = '<tr><td colspan="99999" rowspan="99999">上<td>右' + "<tr><td>左<td>中" * 20
    assert len(plain_text(fast(article(f"<table>{rows}</table>")))) < 2500


def test_the_fast_engine_keeps_code_as_it_is():
    code = "  a  = 1\n\n\tb()"
    assert forms(fast(article(f"<pre>\n{code}\n</pre>"))) == [("code", 0, None, code)]


@pytest.mark.parametrize(
    "markup",
    [
        '<figure><figcaption>眠る猫</figcaption><a href="cat.jpg"><img src="cat.jpg"></a></figure>',
        '<figure><div><img src="cat.jpg"></div><figcaption><p>眠る猫</p></figcaption></figure>',
        '<dl class="wp-caption"><dt><img src="cat.jpg"></dt><dd class="wp-caption-dd">眠る猫</dd></dl>',
        '<p><img src="cat.jpg"></p><p class="caption">眠る猫</p>',
        '<p><img src="cat.jpg"><span class="imageCaption">眠る猫</span></p>',
        '<p><img src="cat.jpg"><br><em>眠る猫</em></p>',
        '<div class="photo"><img src="cat.jpg"><p>眠る猫</p></div>',
        '<table class="tr-caption-container"><tr><td><img src="cat.jpg"><tr><td class="tr-caption">眠る猫</table>',
        '<div class="thumbinner"><a href="/f"><img src="cat.jpg"></a><div class="thumbcaption">眠る猫</div></div>',
    ],
)
def test_a_caption_belongs_to_its_picture_and_goes_with_it(markup):
    segments = fast(article(f'<img src="dog.jpg"><p>次は猫の話をします。</p>{markup}'))
    assert captions(segments) == {CAT: "眠る猫"}
    assert "眠る猫" in plain_text(with_images(segments, {CAT}, True, drop_captions=True))
    assert "眠る猫" in plain_text(with_images(segments, {DOG}, True))
    assert "眠る猫" not in plain_text(with_images(segments, {DOG}, True, drop_captions=True))


def test_a_gallerys_caption_stays_while_one_of_its_pictures_does():
    inner = '<figure><img src="cat.jpg"><figcaption>猫</figcaption></figure><figure><img src="dog.jpg"></figure>'
    segments = fast(article(f"<figure>{inner}<figcaption>家族</figcaption></figure>"))
    assert captions(segments) == {CAT: "猫", DOG: "家族"}
    assert plain_text(with_images(segments, {DOG}, True, drop_captions=True)) == f"{OPENING}\n家族\n{CLOSING}"


def test_the_caption_of_a_dropped_repeat_goes():
    figures = "".join(f'<figure><img src="cat.jpg"><figcaption>{when}の猫</figcaption></figure>' for when in "朝夜")
    segments = with_images(fast(article(figures)), {CAT}, first_use_only=True, drop_captions=True)
    assert plain_text(segments) == f"{OPENING}\n朝の猫\n{CLOSING}"


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="cat.jpg"><figure><table><tr><td>一<td>二</table><figcaption>表の説明</figcaption></figure>',
        '<p><img src="cat.jpg"></p><p>猫が縁側で眠っていました。</p>',
        '<div><img src="cat.jpg"><div class="caption"><h3>猫の店</h3><p>毎日開いています。</p></div></div>',
    ],
)
def test_other_text_near_a_picture_is_no_caption(markup):
    assert captions(fast(article(markup))) == {}


@pytest.mark.parametrize("menu", ['<div class="menu">{}</div>', '<ul id="lunch-menu"><li>{}</ul>'])
def test_the_words_under_a_dish_are_the_text_of_a_menu(menu):
    dish = '<figure><img src="cat.jpg"><figcaption>焼き魚の定食には小鉢が付きます。</figcaption></figure>'
    segments = fast(article(menu.format(dish)))
    assert [each["url"] for each in segments if each["url"]] == [CAT]
    assert "小鉢" in plain_text(with_images(segments, (), True, drop_captions=True))
