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


def test_the_rest_of_a_paragraph_does_not_join_the_one_before():
    picture = image_segment("http://a.example/a.jpg")
    segments = [text_segment("港です。"), text_segment('[caption id="a"]'), picture, text_segment("船[/caption]", " ")]
    assert without_debris(segments) == [text_segment("港です。"), picture, text_segment("船")]
