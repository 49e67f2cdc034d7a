import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsuzuri.text.sentences import split_sentences

# Each | is a boundary that Bunkai 1.5.7 gives.
AS_BUNKAI = [
    "晴れです。|とても暑い。",
    "晴れです。|のんびりする。|にんじんを切る。|ところで、雨は？",
    "合宿免許？の若者",
    "行く？と聞いた。|行く！って言った。|「嫌だ！|」など",
    "本当？くらいの話。|本当？|くらい言え",
    "できました。|というのも、簡単だから。というのは嘘",
    "値段は？|について話す",
    "え！？　|本当…|そうか…。|次★☆|終わり♪",
    "楽しい(笑)|また来る（泣き）|普通(注)のまま",
    "やった(^_^)/|次へ(abc)続く(*´ω｀*)|です",
    "和室3.5畳と三．五畳。|No.1とＮｏ．２。|a.example は 1. |次",
    "うれしい😀🍣|寿司🍣です",
    "一行目\n|二行目。 \n\n |と三行目♪ \n|四行目",
]

PIECES = [*"。．.！!?…★(（)）^_笑とのにてあ1aN o\n\r\t　\0😀🍣❤\ufe0f", "って", "くらい", "No.", "もあり"]


@pytest.mark.parametrize("marked", AS_BUNKAI)
def test_boundaries(marked):
    assert split_sentences(marked.replace("|", "")) == marked.split("|")


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_no_character_is_lost_and_no_sentence_is_empty_or_spans_lines(text):
    sentences = split_sentences(text)
    assert "".join(sentences) == text
    assert all(sentences)
    assert not any("\n" in sentence.rstrip() for sentence in sentences)


@pytest.mark.slow
def test_real_pages_lose_no_character(real_texts):
    assert ["".join(split_sentences(text)) for text in real_texts] == real_texts


@pytest.mark.parametrize("unit", ["(", "(a", "()", "^", " ", "。", "\n ", "…", "😀", "。と", "。 "])
def test_long_monotonous_text_loses_no_character(unit):
    assert "".join(split_sentences(unit * 30_000)) == unit * 30_000
