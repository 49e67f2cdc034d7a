import sys
from collections import Counter

import pytest
from hojichar import Document
from hojichar import document_filters as hojichar
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.word_filters import TextMeasurer
from tsuzuri.signals import catalogue
from tsuzuri.signals.family import Setup
from tsuzuri.signals.measuring import Measurer, text_document
from tsuzuri.text.tokens import tokenise

LIST_FILTERS = {
    "adult_ja_hits": hojichar.DiscardAdultContentJa(),
    "adult_en_hits": hojichar.DiscardAdultContentEn(),
    "discrimination_hits": hojichar.DiscardDiscriminationContentJa(),
    "violence_hits": hojichar.DiscardViolenceContentJa(),
}


def assert_hits_as_hojichar(measurer, text):
    signals = measurer.measure([text])
    for name, real_filter in LIST_FILTERS.items():
        assert (signals[name] > 0) == real_filter.apply(Document(text)).is_rejected, name
    return signals


@pytest.mark.parametrize("paragraphs", [[], [""], ["\n", " "], ["あ"], ["\0"]])
def test_next_to_no_text_still_has_every_signal(paragraphs):
    signals = TextMeasurer(used=catalogue.TEXT).measure(paragraphs)
    assert signals.keys() == catalogue.TEXT.keys()
    assert signals["characters"] == len("\n".join(paragraphs))
    assert signals["repeated_lines"] == signals["top_2gram"] == 0


def test_repeats_count_occurrences_after_the_first(measurer):
    signals = measurer.measure(["ああ"] * 4 + ["一一\n二二二二", "三三三三\n\n四四四四", "五五五五\n六六六六"])
    assert signals["repeated_lines"] == 0.30
    assert signals["repeated_line_characters"] == 0.20
    assert signals["repeated_paragraphs"] == 3 / 7
    assert signals["repeated_paragraph_characters"] == 6 / 34


def test_evidence_names_the_words_and_the_repeated_line():
    line = "死ね。電話は03-1234-5678"
    evidence = Measurer(Setup(), catalogue.TEXT).measure(text_document([line, line, "皆殺しだ"])).evidence
    assert (evidence["violence_score"], evidence["repeated_lines"]) == ("死ね、皆殺し", "死ね。電話は[PHONE]")
    assert "adult_score" not in evidence


def test_ngram_shares(measurer):
    signals = measurer.measure(["犬 猫 鳥 魚 犬 猫 鳥 馬 牛 猫 犬"])
    assert (signals["top_2gram"], signals["top_3gram"], signals["top_4gram"]) == (0.20, 2 / 9, 1 / 8)


def test_hiragana_share_leaves_out_other_scripts(measurer):
    assert measurer.measure(["東京タワと Tower 333𠮷野家の。"])["hiragana_share"] == 0.2


def test_sentences_end_at_stops_and_line_ends(measurer):
    signals = measurer.measure(["一二三。一二三！一二…\n一二三四?", "一二三四"])
    assert (signals["mean_sentence_length"], signals["ellipsis_share"]) == (4, 0.2)


@pytest.mark.parametrize("length", [199, 200])
@pytest.mark.parametrize("template", ["{}", "前{}", "{}後", "前前{}後後"])
def test_longest_run(measurer, template, length):
    assert measurer.measure([template.format("😀" * length)])["longest_run"] == length


def test_special_characters_are_hojichars(measurer):
    text = "晴れ。😀👨‍👩‍👧 12！「猫」"
    theirs = hojichar.DiscardTooManySpecialToken()._compute_special_characters_ratio(text)
    assert measurer.measure([text])["special_share"] == theirs > 0.4


@given(st.lists(st.sampled_from(["sex", "Blow Job", "AV", "es", "バイク", "死", "八百屋", *" ,.\n\tあ"]), max_size=6))
def test_hits_follow_hojichar_at_word_edges(measurer, parts):
    assert_hits_as_hojichar(measurer, "".join(parts))


@pytest.mark.slow
def test_real_pages_agree_with_hojichar_and_with_plain_counting(measurer, real_texts):
    special = hojichar.DiscardTooManySpecialToken()
    for text in real_texts:
        signals = assert_hits_as_hojichar(measurer, text)
        assert signals["special_share"] == special._compute_special_characters_ratio(text)
        words = tokenise(text)
        for n in (2, 3, 4):
            grams = Counter(zip(*(words[start:] for start in range(n)), strict=False))
            assert signals[f"top_{n}gram"] == max(grams.values(), default=0) / max(grams.total(), 1)


def test_terms_can_be_added_and_exempted(measurer):
    text = ["必死にバイクで逃げるポンコツ Foobar sex"]
    changed = TextMeasurer({"discrimination": ["ポンコツ"], "adult_en": ["fooBAR"]}, ["死", "バイク", "SEX"])
    for signals, expected in [(measurer.measure(text), [2, 1, 0, 1]), (changed.measure(text), [1, 1, 1, 0])]:
        assert [signals[name] for name in LIST_FILTERS] == expected


def test_tokenising_long_text_loses_nothing():
    text = "ア" * 2500 + "前\0後\n" + "今日は晴れ。" * 500
    assert "".join(tokenise(text)) == text.replace("\0", "").replace("\n", "")


@pytest.mark.parametrize("unit", ["ア", "a", " ", "死", "あ。\n", chr(sys.maxunicode)])
def test_long_monotonous_text_is_measured(measurer, unit):
    assert measurer.measure([unit * 20_000])["characters"] == len(unit) * 20_000
