import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.extraction.threads import BOARDS, POSTS, TITLE
from tsuzuri import Pipeline
from tsuzuri.cleaning import model
from tsuzuri.cleaning.junk import junk_lines
from tsuzuri.core.documents import image_segment, plain_text, text_segment
from tsuzuri.text.editing import line_hash, without_lines

PROSE = [
    "先週の土曜日は、朝早くから家族と一緒に海沿いの小さな町を訪ねてきました。駅を出てすぐのところに古い商店街があります。",
    "港では漁から戻ったばかりの船が並び、水揚げされた魚が次々と運ばれていきます。",
    "午後は坂道をゆっくり登って、岬の先に立つ白い灯台まで歩くことにしました。",
    "次は夏祭りの時期に合わせて、泊まりがけでまた出かけたいと考えています。",
]
# Only two of these stand among the passages that the model learned from.
JUNK = [
    *(
        "72件中61~72件目を表示",
        "お気に入りに追加しました",
        "ホーム ＞ 旅 ＞ 海の町",
        "前のページに戻る",
        "2022年7月30日",
    ),
    *("2018/01/09 12:00 更新", "投稿者：みなと", "文・写真：岬 あかり", "タグ：港, 灯台, 日帰り", "#海 #家族旅行"),
    *("この記事をXでシェアする", "インスタのフォローもお願いします！", "ランキングに参加中。応援クリックお願いします"),
    *("スポンサーリンク", "【PR】", "詳しくはこちらから", "記事の続きを見る", "関連記事：山あいの温泉に泊まりました"),
    *(
        "Copyright 2020 みなと通信 All rights reserved.",
        "https://minato.example/entry/12",
        "この記事は有料会員限定です。",
    ),
    *("LINEでもお得な情報を配信中！友だち登録お待ちしています。", "※画像はクリックで拡大します"),
    "45: 名無しさん 2020/06/06(土) 11:22:33.44 ID:Ab12Cd34",
    "関連記事\n- 山あいの温泉に泊まりました\n- 高原の牧場でチーズ作り\n- 城下町の朝を歩く",
    "ランキングに参加しています。応援のクリックをお願いします！\n↓↓↓\nみなとブログ村",
]
OWN = [
    *(
        "灯台までの道",
        "旅のまとめ",
        "商店街の広告看板\nどの店にも手書きの看板が出ています。",
        "港の朝市",
        "岬から見た漁船の列",
        "▲展望台からの眺め",
    ),
    "持っていったもの\n- 水筒\n- 双眼鏡\n- 日焼け止め",
    "町の歩み\n- 1889年 村ができる\n- 1925年4月1日 鉄道が通る\n- 1954年 町になる",
    "品名\t値段\n定食\t900円\n2024/02/01\t休み",
    "```\nhttps://minato.example/tide\n2024-02-01\n```",
    "潮の香や\n坂のぼりきて\n白き塔",
    "海は広く\n空は高く\nかもめが一羽\nゆれている",
    "おいしい！\n幸せ〜\nまた来よう",
    "そして…\n到着！！\n(^_^)",
    *(
        "こんにちは、みなとです。",
        "それではまた。",
        "お読みいただきありがとうございました。",
        "こちらが名物の海鮮丼です。",
    ),
    *(
        "地図の「検索」をクリックすると道順が出ます。",
        "困っている新人がいたら、先輩がフォローしてください。",
        "大盛りを三人でシェアしました。",
        "2023年8月5日、町は祭りの日を迎えた。",
    ),
]


def as_text(lines):
    return [text_segment("\n".join(lines))]


def as_page(lines):
    return [text_segment(line) for block in lines for line in ([block] if "```" in block else block.split("\n"))]


def cleaned(segments):
    return without_lines(segments, set(map(line_hash, junk_lines(segments))))


@pytest.mark.parametrize("form", [as_text, as_page])
@pytest.mark.parametrize("place", [0, 2, 4])
def test_furniture_goes_and_the_authors_lines_stay(form, place):
    def removed(block):
        return junk_lines(form([*PROSE[:place], block, *PROSE[place:]]))

    assert [block for block in JUNK if removed(block) != set(block.split("\n"))] == []
    assert [block for block in OWN if removed(block)] == []


@pytest.mark.parametrize("form", [as_text, as_page])
def test_a_thread_keeps_its_posts_however_short(form):
    posts = [PROSE[0], "いいなあ", "どこの町？", PROSE[1], "わかる", "行ってみたい", PROSE[3]]
    heads = [f"{number}. 匿名 2024/02/0{number}(木) 12:1{number} [通報]" for number in range(1, 8)]
    lines = [line for number, post in enumerate(posts) for line in (heads[number], post, f"返信 +{number} -0")]
    assert plain_text(cleaned(form(lines))).split("\n") == posts


@pytest.mark.parametrize("role", ["code", "formula", "table_row", "caption"])
def test_a_line_stays_everywhere_if_its_markup_keeps_it_anywhere(role):
    address = "https://minato.example/entry/12"
    assert junk_lines([*as_page(PROSE), text_segment(address)]) == {address}
    assert junk_lines([text_segment(address, role=role), *as_page(PROSE), text_segment(address)]) == set()


@pytest.mark.parametrize(
    "statement",
    [
        "size_{n} = scale(0.{n}4215, 0.9{n}711)",
        "plot(x{n})",
        "put({n});",
        "import page{n}",
        "</h{n}>",
        "if (n > {n}) {{",
    ],
)
def test_code_stays_in_a_text_that_does_not_mark_it(statement):
    lines = [*PROSE, *(statement.format(n=n) for n in range(1, 60)), "Comments(3)"]
    assert junk_lines([text_segment("\n".join(lines))]) == {"Comments(3)"}


@pytest.mark.parametrize("board", ["2ch", "digest", "phpBB", "answers", "comments without dates"])
def test_no_post_of_a_thread_is_taken_for_junk(board):
    short = ["関連記事も読みましたが直りません", "通報しました", "www", "解決しました"]
    posts = [*POSTS[:2], "&gt;&gt;2<br>やってみます", "この投稿は削除されました。", *short]
    lines = Pipeline().page(f"<title>{TITLE}</title>{BOARDS[board](posts)}").text.split("\n")
    assert lines == [TITLE, *POSTS[:2], "やってみます", *short]


def test_a_heading_stays_with_the_text_under_it():
    headings = [text_segment(text, role="heading", level=2) for text in ("Day 2", "2日目 12:00", "関連記事")]
    page = [*as_page(PROSE[:2]), headings[0], text_segment(PROSE[2]), headings[1], text_segment(PROSE[3]), headings[2]]
    assert junk_lines([*page, text_segment("高原の牧場でチーズ作り", linked=11)]) == {
        "関連記事",
        "高原の牧場でチーズ作り",
    }


@pytest.mark.parametrize(
    "items", [("豚ばら肉 200g", "大根 1/2本", "みりん 大さじ1"), ("ウミネコ", "トビ", "イソヒヨドリ")]
)
def test_a_list_stays_although_its_items_are_links(items):
    listed = [text_segment(item, role="list_item", level=1, linked=len(item)) for item in items]
    assert junk_lines([*as_page(PROSE[:2]), *listed, *as_page(PROSE[2:])]) == set()


def test_a_long_item_stays_if_only_a_part_of_it_is_a_link():
    works = [f"岬の{name}（201{n}年4月{n}日 - 6月23日、港テレビ） - 第{n}話" for n, name in enumerate("花鳥風月", 1)]
    listed = [text_segment(work, role="list_item", level=1, linked=8) for work in works]
    assert junk_lines([*as_page(PROSE), text_segment("作品", role="heading", level=2), *listed]) == set()


def test_a_link_that_stands_alone_goes_unless_it_is_a_sentence():
    title, sentence = "雪の温泉街を一泊二日で歩いた記録", "この灯台は明治の終わりに建てられたものだそうです。"
    links = [text_segment(text, linked=len(text)) for text in (title, sentence)]
    assert junk_lines([*as_page(PROSE[:2]), links[0], text_segment(PROSE[2]), links[1], text_segment(PROSE[3])]) == {
        title
    }
    assert junk_lines(as_page([*PROSE[:2], title, *PROSE[2:]])) == set()


@pytest.mark.parametrize("control", ['<button aria-expanded="false">{}</button>', '<a href="#answer">{}</a>'])
def test_a_label_that_opens_an_answer_is_no_lone_link(control):
    labels = ["雨の日の楽しみ方を知りたい", "子ども連れでの回り方"]
    panels = "".join(
        f'<div>{control.format(label)}</div><div class="accordion-body"><p>{answer}</p></div>'
        for label, answer in zip(labels, PROSE[2:], strict=True)
    )
    html = f"<article><h1>海の町</h1><p>{PROSE[0]}</p><p>{PROSE[1]}</p>{panels}</article>"
    assert {*labels} <= {*Pipeline().page(html.encode(), "https://a.example/").text.split("\n")}


def test_the_lines_of_a_clickable_box_stay():
    boxes = [
        ("朝の便", "波が穏やか\n漁船とすれ違う\n席に余裕がある"),
        ("夕方の便", "夕日が見える\n風が冷たい\n帰りが遅い"),
    ]
    page = as_page(PROSE[:2])
    for name, text in boxes:
        page += [text_segment(name, role="heading", level=3, linked=len(name)), text_segment(text, linked=len(text))]
    assert junk_lines([*page, *as_page(PROSE[2:])]) == set()


def test_a_last_heading_goes_unless_it_heads_a_picture():
    page = [*as_page(PROSE), text_segment("周辺の地図", role="heading", level=2)]
    assert junk_lines(page) == {"周辺の地図"}
    assert junk_lines([*page, image_segment("https://a.example/map.png")]) == set()


def test_quantities_stay_however_often_they_recur():
    amounts = ["120mg", "30mcg", "2IU", "2.5 kcal"]
    assert junk_lines(as_page([line for prose in PROSE for line in (prose, *amounts)])) == set()


def test_the_numbers_of_steps_stay():
    steps = [("01", "港へ"), ("02", "市場へ"), ("03", "灯台へ")]
    page = [text_segment(PROSE[0])]
    for (number, name), prose in zip(steps, PROSE[1:], strict=True):
        page += [text_segment(number), text_segment(name, role="heading", level=3), text_segment(prose)]
    assert junk_lines(page) == set()


def test_the_names_of_species_stay():
    names = ["ウミネコ", "Larus crassirostris Vieillot, 1818", "イソガニ", "Hemigrapsus sanguineus (De Haan, 1835)"]
    assert junk_lines(as_page([*PROSE[:2], *names, *PROSE[2:]])) == set()


def test_a_shops_and_a_forms_furniture_goes():
    furniture = ["獲得ポイント：35pt", "お名前（必須）", "9 いいね", "※写真をタップすると拡大します"]
    assert [line for line in furniture if junk_lines(as_page([*PROSE, line])) != {line}] == []


def test_a_text_of_one_line_stays():
    assert junk_lines(as_text(["鬱蒼、檸檬饗宴。"])) == set()


def test_a_headline_stays_whatever_it_says():
    assert junk_lines([text_segment("2022年7月30日", role="heading", level=1), *as_page(PROSE)]) == set()


def test_a_date_under_the_headline_goes_unless_dates_head_the_whole_text():
    headline, first, second = (
        text_segment(text, role="heading", level=level)
        for level, text in enumerate(("旅", "2022-07-30", "2022-07-31"), 1)
    )
    assert junk_lines([headline, first, *as_page(PROSE)]) == {"2022-07-30"}
    assert junk_lines([headline, first, *as_page(PROSE[:2]), second, *as_page(PROSE[2:])]) == set()


def test_a_bare_address_goes_amid_short_lines_too():
    lines = [PROSE[0], "【前売り】1500円", "【予約】", "https://ticket.example/", "【会場】港ホール", PROSE[1]]
    assert "https://ticket.example/" in junk_lines(as_page(lines))


def test_prose_is_not_lost_for_the_furniture_at_its_ends():
    assert junk_lines(as_text([f"2022/07/30 ホーム > 旅 {''.join(PROSE)} 続きを読む コメント(0)"])) == set()


def test_a_text_without_html_loses_its_debris_unless_the_recipe_says_otherwise():
    text = "\n".join([*PROSE, '[caption id="attachment_1" width="300"]朝の港[/caption]', "スポンサーリンク"])
    assert Pipeline().text(text).text == "\n".join([*PROSE, "朝の港"])
    assert Pipeline("abeja").text(text).text == text


@pytest.mark.parametrize("segments", [[], [image_segment("https://a.example/a.png")], as_text([" ", ""])])
def test_a_document_without_words(segments):
    assert junk_lines(segments) == set()


@given(st.lists(st.sampled_from([*PROSE, *JUNK, *OWN]) | st.text(max_size=8), max_size=12))
def test_cleaning_a_cleaned_text_changes_nothing(lines):
    assert junk_lines(cleaned(as_text(lines))) == set()


def test_weights_for_other_inputs_are_refused(monkeypatch, tmp_path):
    with np.load(model.WEIGHTS) as stored:
        np.savez(tmp_path / "other.npz", **{**stored, "inputs": stored["inputs"][::-1]})
    monkeypatch.setattr(model, "WEIGHTS", tmp_path / "other.npz")
    with pytest.raises(ValueError, match="other inputs"):
        model.trained_model.__wrapped__()


@pytest.mark.skipif("TSUZURI_CRAWL_TEXTS" not in os.environ, reason="TSUZURI_CRAWL_TEXTS is not set")
def test_the_marked_crawl_texts():
    """The model learned from these, so this only shows that the weights still fit the code."""
    rows = map(json.loads, (Path(os.environ["TSUZURI_CRAWL_TEXTS"]) / "labelled.jsonl").open(encoding="utf-8"))
    junk, own = [], []
    for row in (row for row in rows if row["junk"] is not None):
        gone = junk_lines([text_segment(row["text"])])
        for number, line in enumerate(row["text"].split("\n")):
            (junk if number in row["junk"] else own).append((line in gone, len(line)))
    assert np.mean([is_gone for is_gone, _ in junk]) > 0.8
    assert sum(length for is_gone, length in own if is_gone) < 0.01 * sum(length for _, length in own)
