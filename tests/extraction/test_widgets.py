"""Furniture inside an article that its markup gives away."""

import pytest

from tests.extraction.test_field_faults import between


def month(cell):
    weeks = ["".join(f"<td>{cell(day)}</td>" for day in range(first, first + 7)) for first in (1, 8, 15, 22)]
    head = "".join(f"<th>{name}</th>" for name in "日月火水木金土")
    return f"<table><caption>2026年2月</caption><tr>{head}</tr><tr>{'</tr><tr>'.join(weeks)}</tr></table>"


def test_a_calendar_goes_with_its_title_and_legend():
    assert between(f"<div>{month(str)}<p>赤い日はお休みです。</p></div>") == []


def test_a_calendar_with_entries_stays():
    assert "8 朝市\t9 朝市" in "\n".join(between(month(lambda day: f"{day} 朝市")))


@pytest.mark.parametrize(
    "markup",
    [
        '<p>数量 <input type="number" name="n"> 個</p>',
        "<table><tr><th>包み方</th><td><select><option>なし</option></select></td></tr></table>",
        '<p class="article-byline">岬あかり、港町新聞</p>',
        '<p class="like-count">十二人がよいと言いました</p>',
        '<p class="add-to-cart">これを買います。</p>',
    ],
)
def test_a_label_of_a_widget_goes(markup):
    assert between(markup) == []


@pytest.mark.parametrize(
    ("words", "field"),
    [("水筒を持つ", '<input type="checkbox">'), ("歩いた距離を入れると、使った熱量がわかります。", "<input>")],
)
def test_a_checklist_and_a_sentence_stay_beside_their_fields(words, field):
    assert between(f"<p>{field}{words}</p>") == [words]
