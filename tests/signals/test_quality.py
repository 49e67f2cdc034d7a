"""Each model was trained by fastText 0.9.2 on 200 copies of the lines in TEXTS, with the labels that its name gives:

fasttext supervised -input lines.txt -output NAME -dim 4 -minn 2 -maxn 3 -bucket 200 -epoch 20 -lr 1 -thread 1
"""

from pathlib import Path

import fasttext
import pytest

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.signals.family import Setup
from tsuzuri.signals.measuring import Measurer, text_document

HERE = Path(__file__).parent
TEXTS = ["今すぐクリック激安セール", "今日は散歩をしました", "煮物は弱火で煮込みます", "光合成は二酸化炭素を糖に変える"]


def quality(model, paragraphs, labels={}):  # noqa: B006
    measurer = Measurer(Setup(quality_model=HERE / model, quality_labels=labels), ["quality"])
    return measurer.measure(text_document(paragraphs)).signals["quality"]


def probabilities(model, line):
    return dict(zip(*fasttext.load_model(str(HERE / model)).predict(line, k=-1), strict=True))


def test_a_model_like_swallows_wiki_gives_the_probability_of_pos():
    assert quality("neg-pos.bin", [TEXTS[0]]) < 0.1 < 0.9 < quality("neg-pos.bin", [TEXTS[3]]) <= 1
    assert quality("neg-pos.bin", TEXTS) == probabilities("neg-pos.bin", " ".join(TEXTS))["__label__pos"]


def test_a_model_like_swallows_llm_gives_the_expected_grade():
    assert [round(quality("0-1-2-3.bin", [text])) for text in TEXTS] == [0, 1, 2, 3]
    expected = sum(int(label[-1]) * share for label, share in probabilities("0-1-2-3.bin", " ".join(TEXTS)).items())
    assert quality("0-1-2-3.bin", TEXTS) == pytest.approx(expected)


def test_other_labels_are_given_their_worth():
    assert quality("spam-prose.bin", [TEXTS[0]], {"__label__spam": -2, "prose": 1}) == pytest.approx(-2, abs=0.1)


@pytest.mark.parametrize("labels", [{}, {"porse": 1}])
def test_labels_of_unknown_worth_are_listed(labels):
    with pytest.raises(TsuzuriError, match=r"models\.quality_labels.*It has: prose, spam"):
        quality("spam-prose.bin", TEXTS, labels)


def test_no_text_has_no_quality():
    assert quality("neg-pos.bin", [" "]) is None


def test_another_kind_of_file_is_named():
    with pytest.raises(TsuzuriError, match=r"tiny\.bin is not a fastText classifier"):
        quality("tiny.bin", TEXTS)
