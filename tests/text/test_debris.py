"""Texts that came without markup. tests/extraction has the kinds of debris on pages."""

import pytest

from tsuzuri.core.documents import image_segment, plain_text, text_segment
from tsuzuri.text.debris import without_debris


def cleaned(text):
    return plain_text(without_debris([text_segment(text)]))


def test_a_line_of_debris_goes_with_its_line_break():
    text = '港です。\n[contact-form-7 id="1"]\nNotice: Undefined index: a in /a.php on line 3\n\n船です。'
    assert cleaned(text) == "港です。\n\n船です。"


@pytest.mark.parametrize(
    "text",
    [
        "次のように書きます。\n{{ user.name }}",
        "```\n{{ user.name }}\n```",
        "ここは`&amp;`や「[gallery]」にします。",
        "こんなエラーが出ました。\nWarning: Undefined variable in /a.php on line 3",
        "詳しくは[my_page](https://a.example/)へ。",
    ],
)
def test_source_that_a_text_shows_stays(text):
    assert cleaned(text) == text


SOURCE = [
    "undefined",
    "NaN円",
    "%OFFICE_NAME%",
    "[[ product.name ]]",
    "{loadposition ad}",
    '<div class="box">',
    ".entry p{margin:0;color:#333}",
    'jQuery(function($){ $(".a").hide(); });',
    "document.write(year);",
    "Warning: mysql_fetch_array() expects parameter 1 to be resource",
    "SQLSTATE[HY000] [2002] Connection refused",
]


@pytest.mark.parametrize("line", SOURCE)
def test_a_line_of_any_source_goes_unless_the_text_is_about_computers(line):
    assert cleaned(f"港です。\n{line}\n船です。") == "港です。\n船です。"
    lesson = f"短いプログラムを作ります。\nまずは準備です。\n{line}\n以上です。"
    assert cleaned(lesson) == lesson


def test_tags_that_were_escaped_leave_their_words():
    assert cleaned('朝の<strong>港</strong>と<a href="/a">船</a>です。') == "朝の港と船です。"


@pytest.mark.parametrize(
    "line", ["<Information>", "{1, 2, 3}", "Warning: deep water", "100%", "(function room)", "___"]
)
def test_what_only_resembles_source_stays(line):
    assert cleaned(f"港です。\n{line}") == f"港です。\n{line}"


def test_the_rest_of_a_paragraph_does_not_join_the_one_before():
    picture = image_segment("http://a.example/a.jpg")
    segments = [text_segment("港です。"), text_segment('[caption id="a"]'), picture, text_segment("船[/caption]", " ")]
    assert without_debris(segments) == [text_segment("港です。"), picture, text_segment("船")]
