from hypothesis import given
from hypothesis import strategies as st

from tsuzuri.core.documents import image_segment, image_urls, plain_text, text_segment
from tsuzuri.text.editing import line_hash, with_images, without_lines

lines = st.lists(st.sampled_from(["あ", "い", "あ い"]), min_size=1, max_size=3).map("\n".join)
images = st.sampled_from(["http://a.example/1", "http://a.example/2"]).map(image_segment)


@st.composite
def documents(draw):
    segments = []
    for _ in range(draw(st.integers(0, 4))):
        segments += draw(st.lists(images, max_size=1))
        segments.append(text_segment(draw(lines)))
        for _ in range(draw(st.integers(0, 2))):
            segments += [draw(images), text_segment(draw(lines), draw(st.sampled_from(["", " ", "\n"])))]
    return segments


@given(documents(), st.sets(st.sampled_from(["あ", "い", "あ い", "あい", "いあ"])))
def test_removing_lines_removes_just_those_and_keeps_every_image(segments, unwanted):
    edited = without_lines(segments, {line_hash(line) for line in unwanted})
    assert plain_text(edited).splitlines() == [
        line for line in plain_text(segments).splitlines() if line not in unwanted
    ]
    assert image_urls(edited) == image_urls(segments)
    assert all(segment["text"].strip() == segment["text"] != "" for segment in edited if segment["kind"] == "text")


@given(documents(), st.sets(st.sampled_from(["http://a.example/1", "http://a.example/2"])), st.booleans())
def test_dropping_images_leaves_the_text_as_it_was(segments, accepted, first_use_only):
    edited = with_images(segments, accepted, first_use_only)
    expected = [url for url in image_urls(segments) if url in accepted]
    assert image_urls(edited) == (list(dict.fromkeys(expected)) if first_use_only else expected)
    assert plain_text(edited) == plain_text(segments)


def test_a_sentence_is_whole_again_once_the_image_inside_it_is_dropped():
    segments = [text_segment("今日は"), image_segment("http://a.example/sun"), text_segment("晴れ。", "")]
    assert with_images(segments, set(), False) == [text_segment("今日は晴れ。")]
