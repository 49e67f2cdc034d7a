import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tsuzuri.core.documents import image_segment
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.signals.family import Setup
from tsuzuri.signals.measuring import Measurer, text_document
from tsuzuri.storage import benchmark_files
from tsuzuri.storage.benchmark_files import read_items
from tsuzuri.storage.paths import matches
from tsuzuri.text.item_index import ItemIndex

# All of these texts are model-written.
QUESTION = "1964年に東京と新大阪の間で開業した高速鉄道の名前は何か？"
OTHER_QUESTIONS = [
    "冬の日本海側に雪を降らせる季節風はどの方角から吹いてくるか。",
    "水を電気分解したとき陰極から発生する気体の名前を答えてください。",
    "平安時代に清少納言が宮中での暮らしをつづった随筆は何と呼ばれるか。",
]
PASSAGE = (
    "港町の朝市は江戸時代の終わりに漁師の家族が余った魚を道端で売ったことから始まった。明治になって鉄道が通ると、"
    "山あいの農家も野菜を運ぶようになり、店の数は三百を超えた。戦後に一度途絶えたが、商店主たちの手で再開されている。"
)
INSTRUCTION = "あなたは誠実な解答者です。与えられた設問をよく読み、答えだけを簡潔に出力すること。"
GREETING = "平素は格別のご高配を賜り、厚く御礼申し上げます。今後ともどうぞよろしくお願いいたします。"
PROSE = "駅前の商店街では週末ごとに朝市が開かれます。"


def find(items, text):
    return ItemIndex((str(number), item) for number, item in enumerate(items)).find(PROSE + text + PROSE)


@pytest.mark.parametrize(
    "copy",
    [QUESTION, "１９６４年に 東京と新大阪の間で\n開業した　高速鉄道の\u200b名前は何か?", QUESTION[:-3] + "何でしょう"],
)
def test_a_question_of_30_characters_is_found_however_it_is_spaced(copy):
    assert len(QUESTION) == 30
    assert find([[PASSAGE], [QUESTION, "東海道新幹線"]], copy) == "1"


def test_a_passage_needs_30_characters_in_a_row():
    assert [find([[PASSAGE]], PASSAGE[40 : 40 + length]) for length in (29, 30)] == [None, "0"]
    assert find([[PASSAGE]], PASSAGE[:25] + "…" + PASSAGE[25:50]) is None


def test_a_passage_with_many_questions_is_no_template():
    assert find([[PASSAGE, question] for question in OTHER_QUESTIONS], PASSAGE[20:60]) == "0"


@pytest.mark.parametrize("join", [lambda question: [INSTRUCTION, question], lambda question: [INSTRUCTION + question]])
def test_the_benchmarks_own_template_is_spared(join):
    items = [join(question) for question in [*OTHER_QUESTIONS, QUESTION]]
    assert [find(items, text) for text in (INSTRUCTION, QUESTION, INSTRUCTION + QUESTION)] == [None, "3", "3"]


def test_questions_that_differ_in_one_word_are_found_whole():
    items = [[f"第{number}回の全国高校野球選手権大会で優勝した学校はどの都道府県の代表か。"] for number in range(100)]
    assert find(items, items[57][0]) == "57"
    assert find(items, items[57][0][4:]) is None


def test_a_question_that_is_listed_again_and_again_is_found():
    assert find([[QUESTION, answer] for answer in "いろはに"], QUESTION) == "0"


@pytest.mark.parametrize("rows", [3, 12])
@pytest.mark.parametrize("join", [list, lambda texts: ["".join(texts)]])
def test_a_premise_with_several_hypotheses_is_found_and_the_instruction_is_spared(rows, join):
    premise = PASSAGE[:43]
    hypotheses = [
        f"{number}番目の仮説では朝市の始まりを{number}年ほど後のことだと考えている。" for number in range(rows)
    ]
    items = [join([premise, each]) for each in hypotheses] + [[question] for question in OTHER_QUESTIONS]
    index = ItemIndex((f"nli.jsonl:{number}", [INSTRUCTION, *item]) for number, item in enumerate(items, 1))
    assert [index.find(PROSE + text) for text in (premise, INSTRUCTION)] == ["nli.jsonl:1", None]


@pytest.mark.parametrize("rows", [3, 60])
def test_a_file_of_one_question_with_its_answers_has_no_template(rows):
    items = [(f"a.csv:{number}", [QUESTION, PASSAGE[number : number + 30]]) for number in range(rows)]
    assert ItemIndex(items).find(PROSE + QUESTION) == "a.csv:0"


@pytest.mark.parametrize(
    "stock",
    [
        GREETING,
        "ご不明な点がございましたら、お気軽にお問い合わせください。",
        "次の選択肢の中から、最も適切なものを一つだけ選びなさい。",
        "https://www.example.jp/articles/2024/index.html",
        "2024-03-01T09:30:00.000+09:00",
        "東海道新幹線",
    ],
)
def test_stock_phrases_and_short_answers_are_spared(stock):
    assert find([[stock], [f"{PASSAGE}{stock}"]], stock) is None


def test_monotonous_text_ends():
    assert find([["あ" * 25 + QUESTION], []], "あ" * 20_000) is None


def write_parquet(path):
    rows = [{"id": 6, "turns": [{"text": PASSAGE, "image": b"\xff"}]}, {"id": 7, "turns": [{"text": QUESTION}]}]
    pq.write_table(pa.Table.from_pylist(rows), path)


@pytest.mark.parametrize(
    ("file", "content", "item"),
    [
        ("a.jsonl", '{"q": "\\ud800"}\n\n' + json.dumps({"id": "q7", "qas": [{"q": QUESTION}]}), "a.jsonl:3 (id q7)"),
        ("a.csv", f'"{QUESTION[:9]}\n{QUESTION[9:]}",A\r\n', "a.csv:1"),
        ("a.tsv", f'question\tanswer\n"{QUESTION}\tA\n', "a.tsv:2"),
        ("a.txt", f"{PASSAGE}\n# {QUESTION}", "a.txt:2"),
        ("a.parquet", None, "a.parquet:2 (id 7)"),
    ],
)
def test_each_format_gives_a_signal_that_names_the_item(tmp_path, file, content, item):
    path = tmp_path / file
    path.write_text(content, encoding="utf-8") if content else write_parquet(path)
    measurer = Measurer(Setup(benchmarks=[path]), ["contaminated"])
    in_alt_text = text_document([PROSE])
    in_alt_text["segments"].append(image_segment("https://a.example/a.jpg", QUESTION))
    found = [measurer.measure(each) for each in (text_document([PROSE]), text_document([PROSE, QUESTION]), in_alt_text)]
    assert [each.signals["contaminated"] for each in found] == [0, 1, 1]
    assert [each.evidence.get("contaminated") for each in found] == [None, item, item]


def test_a_folders_gzipped_files_are_not_passed_over(tmp_path):
    (tmp_path / "a.txt").write_text(PASSAGE, encoding="utf-8")
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(json.dumps(QUESTION).encode()))
    files = matches(tmp_path, "decontaminate", benchmark_files.SUFFIXES)
    assert list(read_items(files)) == [("a.txt:1", [PASSAGE]), ("b.jsonl.gz:1", [QUESTION])]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("a.jsonl", '{"q": "a"}\n{"q": ', "line 2 is not one JSON value"),
        ("a.csv", '"never closed\nb', "a.csv, line 2"),
        ("a.parquet", "text", "cannot be read as Parquet"),
        ("a.xlsx", "text", "should end in one of"),
        ("a.txt", "\n", "holds no text"),
        ("a.txt", "あ" * 101, "over 100 characters"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, monkeypatch, file, content, message):
    monkeypatch.setattr(benchmark_files, "MOST_CHARACTERS", 100)
    (tmp_path / file).write_text(content, encoding="utf-8")
    with pytest.raises(TsuzuriError, match=message):
        list(read_items([tmp_path / file]))
