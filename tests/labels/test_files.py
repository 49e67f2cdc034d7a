import json

import pytest

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.labels.files import read_labels

A, B = "http://a.example/猫", "http://b.example/"
CSV = f"url,label\n{A},good\n{B},poor\n"
ROWS = [{"url": A, "label": "good"}, {"url": B, "label": "poor"}]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.fixture
def read(tmp_path):
    def read_(text, encoding="utf-8"):
        (tmp_path / "labels").write_bytes(text.encode(encoding))
        return read_labels(tmp_path / "labels")

    return read_


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeffMy labels\r\n" + CSV.replace(",", ";").replace("\n", "\r\n"),
        CSV.replace(",", "\t").replace("good", "Good").replace("poor", "ＰＯＯＲ"),
        CSV + CSV + "http://c.example/,\n",
        f'text,Label,URL\n"a\n```\nb",good,{A}\n{"x" * 200_000},poor,{B}\n',
        f"| url | label |\n|---|:--|\n| {A} | **good** |\n| {B} | poor |\n",
        f"Here they are:\n\n```csv\n{CSV}```\nAsk me for more.",
        LINES,
        "# By a model\n" + LINES,
        f"```json\n{json.dumps(ROWS, indent=2)}\n```\n",
        json.dumps({"model": "m", "labels": ROWS}),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_labels_as_people_and_models_write_them(read, text):
    assert [(each.url, each.is_good, each.weight) for each in read(text)] == [(A, True, 1), (B, False, 1)]


@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_labels_from_excel(read, encoding):
    assert read(CSV, encoding) == read(CSV)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header"),
        ("url,verdict\na,good\n", "needs a header with the columns `label`, and `url` or `id`"),
        ("url,label\n", "holds no label"),
        (CSV + "http://c.example/,great\n", "line 4: the label 'great' is none of good, poor, unsure"),
        (CSV + f"{A},poor\n", "line 2 and line 4 give one document different labels"),
        (CSV + ",good\n", "line 4 has a label, but neither"),
        (LINES + '{"url": "c"}', "line 3 should be an object with the keys"),
        (LINES + '{"url": ', "not valid JSON.*line 3"),
        ("[" * 100_000, "not valid JSON"),
        ("id;label;weight\n1;good;1,5\n", "line 2: `weight` is '1,5'"),
        ("id,label,weight\n1,good,2\n2,good,\n", "line 3: `weight` is empty"),
        ("id,label,stratum_size\n1,good,1.200\n", "`stratum_size` is '1.200'"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_a_faulty_file_is_refused_with_its_place(read, text, message):
    with pytest.raises(TsuzuriError, match=message):
        read(text)


def test_a_stratum_is_shared_among_the_documents_that_were_labelled(read):
    rows = ["1,good,a,90", "2,unsure,a,90", "3,poor,a,90", "4,,a,90", "5,poor,b,90", '6,good,c,"1,200"']
    labels = read("\n".join(["id,label,stratum,stratum_size", *rows]))
    assert {each.id: each.weight for each in labels} == {"1": 30, "2": 30, "3": 30, "5": 90, "6": 1200}
