import json

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.exports.documents import document, picture, stored, write
from tests.exports.readers import flat, jsonl, orders, tar_samples
from tsuzuri.core.documents import image_segment, text_segment
from tsuzuri.exports.formats import momiji, vila

LOOK_ALIKES = {"<image001>": "＜image001＞", "<image002>": "＜image002＞", "<image>": "＜image＞"}
WORDS = [
    *LOOK_ALIKES,
    "晴れ。",
    "猫",
    "(^_^)",
    "行く？と聞いた！",
    "\n",
    " ",
    "[[IMAGE: http://a.example/0 ALT: x]]",
    '"\\',
]
A, B = image_segment("http://a.example/0", "<image002>"), image_segment("http://a.example/1")

texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map("".join).map(str.strip).filter(bool)
segments = st.lists(
    st.builds(text_segment, texts, st.sampled_from([None, "", " ", "\n"]))
    | st.sampled_from([A, B, image_segment("http://a.example/2")]),
    min_size=1,
    max_size=10,
).filter(lambda found: sum(segment["kind"] == "image" for segment in found) <= 6)  # VILA shows no more.


def expected_order(found):
    def shown(text):
        for look_alike, harmless in LOOK_ALIKES.items():
            text = text.replace(look_alike, harmless)
        return text

    return flat(("image", each["url"]) if each["url"] else ("text", shown(each["text"])) for each in found)


@settings(max_examples=40)
@given(st.lists(segments, min_size=1, max_size=6))
@example([[A, text_segment("先。")], [text_segment("後。"), A], [text_segment("前"), A, B, text_segment("後", "")]])
@example([[A, text_segment("同じ。"), B, A, A], [A, B], [text_segment("絵なし。")]])
@example([[text_segment("<image001>"), A, text_segment("(^_^)<image001>と<image>")]])
def test_every_format_has_the_documents_own_order(tmp_path_factory, pages):
    folder = tmp_path_factory.mktemp("order")
    image = stored(folder, picture())
    documents = [document(found, image, number) for number, found in enumerate(pages)]
    for export in ("momiji", "vila", "vila_pickles", "obelics", "webdataset"):
        write(folder, export, documents)
    for name, order in orders(folder).items():
        assert order == [expected_order(found) for found in pages], name


def test_a_repeated_image_is_listed_once_and_keeps_every_placeholder(tmp_path):
    record = momiji.record(document([B, text_segment("一。二。"), A, B], stored(tmp_path, picture())))
    assert record["text"] == "<image001>\n一。二。\n<image002>\n<image001>"
    assert record["text_list"] == ["<image001>", "一。", "二。", "<image002>", "<image001>"]
    assert [image["url"] for image in record["image_info"]] == [B["url"], A["url"]]


@pytest.mark.parametrize(
    ("joiner", "text"),
    [("", "今日は<image001>晴れ。"), (" ", "今日は<image001> 晴れ。"), (None, "今日は\n<image001>\n晴れ。")],
)
def test_an_image_inside_a_line_does_not_break_it(tmp_path, joiner, text):
    found = [text_segment("今日は"), A, text_segment("晴れ。", joiner)]
    assert momiji.record(document(found, stored(tmp_path, picture())))["text"] == text


def test_vila_marks_each_images_sentence_in_the_matrix(tmp_path):
    write(tmp_path, "vila", [document([A, text_segment("一。二。"), B], stored(tmp_path, picture()))])
    (record,) = jsonl(tmp_path / "vila")
    assert record["text_list"] == ["一。", "二。", ""]
    assert record["similarity_matrix"] == [[1, 0, 0], [0, 0, 1]]


def test_a_huge_gallery_gets_rows_without_cells(tmp_path):
    gallery = [image_segment(f"http://a.example/{number}") for number in range(20_000)]
    record = vila.record(document(gallery, stored(tmp_path, picture())))
    assert record["similarity_matrix"] == [[]] * len(gallery)
    assert [image["matched_text_index"] for image in record["image_info"]] == list(range(len(gallery)))


ARTICLE = [
    text_segment("港の朝", role="heading", level=2),
    text_segment("<b>晴れ</b>。<image001>が来た。"),
    A,
    text_segment("朝の港", role="caption", pictures=[A["url"]]),
    text_segment("一。二。", role="list_item", level=1, number=1),
]


def test_markdown_reaches_every_format_and_page_text_stays_text(tmp_path):
    article = document(ARTICLE, stored(tmp_path, picture()))
    for export in ("momiji", "vila", "vila_pickles", "obelics", "webdataset", "text"):
        write(tmp_path, export, [article], text_format="markdown")
    before, after = "## 港の朝\n\n\\<b>晴れ\\</b>。＜image001＞が来た。", "朝の港\n\n1. 一。二。"
    assert jsonl(tmp_path / "momiji")[0]["text"] == f"{before}\n\n<image001>\n\n{after}"
    assert tar_samples(tmp_path)[0]["json"]["texts"] == [before, None, after]
    assert len({repr(order) for order in orders(tmp_path).values()}) == 1
    assert pd.read_parquet(tmp_path / "text")["content"][0].endswith(f"\\<image001>が来た。\n\n{after}")


def test_a_caption_and_the_documents_id_title_and_date_reach_every_format(tmp_path):
    article = document(ARTICLE, stored(tmp_path, picture()))
    for export in ("momiji", "vila", "vila_pickles", "obelics", "webdataset", "text"):
        write(tmp_path, export, [article])
    (momiji,), (vila,), (sample,) = jsonl(tmp_path / "momiji"), jsonl(tmp_path / "vila"), tar_samples(tmp_path)
    obelics, text = (pd.read_parquet(tmp_path / name).iloc[0] for name in ("obelics", "text"))
    images = [momiji["image_info"][0], vila["image_info"][0], json.loads(obelics["metadata"])[1]]
    assert {image["caption"] for image in images} == {sample["json"]["captions"][1]} == {"朝の港"}
    ids = {
        "docId": [momiji],
        "sample_id": [sample["json"]],
        "id": [vila, json.loads(obelics["general_metadata"]), text],
    }
    heads = {(record[key], record["title"], record["date"]) for key, records in ids.items() for record in records}
    assert heads == {(article["doc_id"], "題", "2024-03-01T00:00:00Z")}


def test_measured_similarities_follow_their_sentences_into_vilas_matrix(tmp_path):
    image = stored(tmp_path, picture()) | {"similarities": [0.1, 0.2, 0.3, 0.4, 0.6, 0.5]}
    article = document([*ARTICLE, A], image)
    assert vila.record(article)["similarity_matrix"] == [[0.1, 0.2, 0.3, 0.4, 0.6, 0.5, 0]] * 2
    assert vila.record(article, "markdown")["similarity_matrix"] == [[0.1, 0.2, 0.3, 0.4, 0.6, 0]] * 2
