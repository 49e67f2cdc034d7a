import pytest

from tsuzuri.core.documents import image_segment, text_segment
from tsuzuri.exports.interleaving import Passage, interleave
from tsuzuri.text.sentences import split_sentences

AFTER = "次の週も、同じ町へ家族そろって出かけることにしました。"
BROKEN = [
    "先週の土曜日は、\n海沿いの町を訪ねました。",
    "朝早くから\n家族と一緒に\n海沿いの町を\n訪ねました♪",
    "港では船が並び\n魚が次々と運ばれていきます",
    "雨が降ったけれども\n傘が一本しか\nありませんでした。",
    "少し疲れたので、\n駅前で休憩",
    "「また来ようね」\nと娘が言った。",
    "灯台の上から見た海が\nとてもきれいだった(^^)",
]
APART = [
    "古池の\n水面に映る\n秋の雲",
    "白い雲\n青い山\n遠い日の夢に",
    "こんにちは\nみなとです。",
    "はじめに\nこの町には古い商店街があります。",
    "塩田とは\n海水から塩をとる場所です。",
    "持ち物は\n・水筒\n・帽子",
    "手順は次のとおりで、\n1. 湯を沸かす。",
    "りんご、\nみかん、\nぶどう",
    "晴れました。\n海へ行きます。",
]


def text_list(segments, text_format="plain", join_lines=True):
    sentences = [split_sentences(each["text"]) if each["kind"] == "text" else [] for each in segments]
    pieces = interleave(segments, sentences, text_format, join_lines)
    return [sentence for piece in pieces if isinstance(piece, Passage) for sentence in piece.sentences]


def texts(*arguments, **keywords):
    return [sentence.text for sentence in text_list(*arguments, **keywords)]


def with_breaks(text):
    return [text_segment(text), text_segment(AFTER)]


def as_paragraphs(text):
    return [*map(text_segment, text.split("\n")), text_segment(AFTER)]


@pytest.mark.parametrize("text_format", ["plain", "markdown"])
@pytest.mark.parametrize("form", [with_breaks, as_paragraphs])
@pytest.mark.parametrize("text", BROKEN)
def test_a_broken_sentence_is_one(text, form, text_format):
    first, second = texts(form(text), text_format)
    assert (first.replace("\\", ""), second) == (text.replace("\n", ""), AFTER)
    assert texts(form(text), join_lines=False) == [*text.split("\n"), AFTER]


def test_a_post_does_not_run_on_into_the_next():
    posts = ["水のやりすぎでは", "朝に一回だけです。"]
    assert texts(list(map(text_segment, posts))) == ["".join(posts)]
    assert texts([text_segment(post, number=number) for number, post in enumerate(posts, 1)]) == posts


@pytest.mark.parametrize("form", [with_breaks, as_paragraphs])
@pytest.mark.parametrize("text", APART)
def test_verse_lists_and_whole_lines_stay_apart(text, form):
    assert texts(form(text)) == texts(form(text), join_lines=False)


@pytest.mark.parametrize("role", ["heading", "list_item", "table_row", "code", "caption", "quotation"])
def test_only_paragraphs_are_joined_to_each_other(role):
    other = text_segment("港を歩いて、", role=role, level=1)
    assert len(texts([text_segment("朝は、"), other, text_segment(AFTER)])) == 3


@pytest.mark.parametrize("role", ["heading", "list_item", "caption", "paragraph"])
@pytest.mark.parametrize("text", ["暮らしに合わせた、\n八つの手伝い", "新しい注文が\n取れない"])
def test_a_heading_an_item_or_a_caption_is_joined_within_itself(role, text):
    assert texts([text_segment(text, role=role, level=1), text_segment(AFTER)]) == [text.replace("\n", ""), AFTER]


def test_a_broken_item_is_joined_in_markdown_too():
    assert texts([text_segment("注文が\n取れない", role="list_item", level=1)], "markdown") == ["- 注文が取れない"]


def test_a_picture_keeps_its_place_and_a_joined_sentence_covers_its_parts():
    picture = image_segment("https://a.example/a.jpg")
    found = text_list([text_segment("朝は、"), picture, text_segment("港へ、\n行った。晴れた。")])
    assert found == [("朝は、", range(1)), ("港へ、行った。", range(1, 3)), ("晴れた。", range(3, 4))]
