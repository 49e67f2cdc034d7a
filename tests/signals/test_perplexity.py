from pathlib import Path
from unicodedata import normalize

import kenlm
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsuzuri.sample
from tsuzuri.core.documents import text_segment
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.signals.catalogue import PERPLEXITY
from tsuzuri.signals.perplexity import PerplexityScorer, whole_sentences
from tsuzuri.text.normalisation import nfkc

ARPA = Path(__file__).with_name("tiny.arpa")
BINARY = ARPA.with_suffix(".bin")  # KenLM's `build_binary tiny.arpa tiny.bin`


@pytest.fixture(scope="module", params=[ARPA, BINARY], ids=["arpa", "binary"])
def scorer(request):
    return PerplexityScorer(request.param, "characters", PERPLEXITY)


def averages(scorer, text):
    scores = scorer.score([text_segment(text)])
    return scores["perplexity_arithmetic"], scores["perplexity_geometric"]


def test_values_worked_out_by_hand(scorer):
    # 猫犬: -0.5 -0.5 -1 over 3 tokens. 猫: -0.5, then a back-off of -0.5 and -1, over 2. 鳥 is unknown: -5 -1 over 2.
    assert averages(scorer, "猫犬") == pytest.approx((10 ** (2 / 3),) * 2, rel=5e-6)
    assert averages(scorer, "猫犬\n猫\n鳥") == pytest.approx(
        ((2 * 10 ** (2 / 3) + 10 + 1000) / 4, 10 ** (10 / 7)), rel=5e-6
    )


def test_width_and_white_space_change_nothing(scorer):
    assert averages(scorer, "\n　猫 \0犬\u2028\r\n \n\tＡ\n") == averages(scorer, "猫犬\nA")


@pytest.mark.parametrize("text", ["", "\n", " 　\r\n\0"])
def test_blank_text_has_no_perplexity(scorer, text):
    assert averages(scorer, text) == (None, None)


@pytest.mark.parametrize("text", ["四", "十", "十" * 7, "四\n十十十"], ids=len)
def test_a_true_40_is_exactly_40(scorer, text):
    assert averages(scorer, text) == (40, 40)


def test_a_value_just_below_40_stays_below(scorer):
    arithmetic, _ = averages(scorer, "十十十\n" * 10_000 + "猫")
    assert arithmetic == pytest.approx((30_000 * 40 + 10) / 30_001, abs=1e-4)
    assert arithmetic < 40


def test_headings_and_fragments_leave_the_sentences_perplexity_alone(scorer):
    prose = [text_segment("猫犬。犬、\n猫｡")]
    others = [text_segment("鳥鳥。", role="heading"), text_segment("鳥 = 1。", role="code"), text_segment("鳥\n鳥！")]
    alone, among = scorer.score(prose), scorer.score([*others, *prose, *others])
    assert alone["perplexity_sentences"] == among["perplexity_sentences"] == averages(scorer, "猫犬。\n犬、猫。")[1]
    assert among["perplexity_geometric"] > alone["perplexity_geometric"]
    assert scorer.score([*others, text_segment("。。")])["perplexity_sentences"] is None


def test_a_table_cell_is_no_part_of_its_neighbours_sentence():
    assert whole_sentences([text_segment("定休日\t月曜は休みです。\t無料", role="table_row")]) == ["月曜は休みです。"]


def test_only_the_families_in_use_are_scored():
    scorer = PerplexityScorer(ARPA, "characters", ["perplexity_sentences"])
    assert list(scorer.score([text_segment("猫。")])) == scorer.names == ["perplexity_sentences"]


def test_documents_score_together_as_they_do_alone(scorer):
    documents = [
        [],
        [text_segment("猫犬\n\n鳥。")],
        [text_segment(" ")],
        [text_segment("猫"), text_segment("犬。")],
        [],
    ]
    assert scorer.score_all(documents) == list(map(scorer.score, documents))


def test_word_tokens():
    # 東京 犬: -1 -2 -1 over 3 tokens and 3 characters.
    scorer = PerplexityScorer(ARPA, "fugashi", PERPLEXITY)
    assert averages(scorer, "東京 犬\n\n猫") == pytest.approx(((3 * 10 ** (4 / 3) + 10) / 4, 10 ** (6 / 5)), rel=5e-6)


@given(st.text())
def test_any_text_can_be_scored(scorer, text):
    assert all(value is None or value > 1 for value in averages(scorer, text))


@given(st.text(st.characters(exclude_categories=["Cn", "Cs"]) | st.sampled_from("かｶﾞ\u3099゛e\u0301")))
def test_nfkc_is_the_standard_one(text):
    assert nfkc(text) == normalize("NFKC", text)


@pytest.mark.slow
def test_real_pages_score_as_in_a_plain_loop(real_texts):
    path = Path(tsuzuri.sample.__file__).with_name("toy.arpa")
    model, scorer = kenlm.Model(str(path)), PerplexityScorer(path, "characters", PERPLEXITY)
    for text in filter(None, real_texts):
        lines = ["".join(line.split()) for line in normalize("NFKC", text).split("\n")]
        expected = sum(model.perplexity(" ".join(line)) * len(line) for line in lines) / sum(map(len, lines))
        assert averages(scorer, text)[0] == pytest.approx(expected, rel=2e-5)


@pytest.mark.parametrize("model", [ARPA, BINARY])
def test_loading_prints_nothing(model, capfd):
    PerplexityScorer(model, "characters", PERPLEXITY)
    assert capfd.readouterr() == ("", "")


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs Linux")
def test_a_binary_model_is_mapped_shared(tmp_path):
    path = tmp_path / "言語 モデル.bin"
    path.write_bytes(BINARY.read_bytes())
    scorer = PerplexityScorer(path, "characters", PERPLEXITY)
    [mapping] = [line for line in Path("/proc/self/maps").read_text().splitlines() if str(path) in line]
    assert mapping.split()[1] == "r--s"
    assert averages(scorer, "猫") == (10, 10)


@pytest.mark.parametrize(
    "content",
    [None, b"", b"<html>404</html>\n", b"\xff\xfe\x00\x01\n" * 99, ARPA.read_bytes()[:120], BINARY.read_bytes()[:300]],
    ids=["missing", "empty", "html", "not text", "cut arpa", "cut binary"],
)
def test_a_wrong_model_file_is_named(tmp_path, content):
    path = tmp_path / "wrong.bin"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(TsuzuriError, match=r"wrong\.bin cannot be read as a KenLM model"):
        PerplexityScorer(path, "characters", PERPLEXITY)
