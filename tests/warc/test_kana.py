import pytest

from tsuzuri.warc.kana import page_with_kana
from tsuzuri.warc.stray_kana import has_only_stray_kana

TEXT = "これは日本語のページです。きょうは天気がよいので、公園まで歩きました。"


def page(text, declared=""):
    return f'<html><head><meta charset="{declared}"></head><body><p>{text}</p></body></html>'


@pytest.mark.parametrize("declared", ["", "utf-8", "shift_jis", "euc-jp", "iso-8859-1"])
@pytest.mark.parametrize(
    ("codec", "name"),
    [
        ("utf-8", "UTF-8"),
        ("utf-8-sig", "UTF-8"),
        ("cp932", "Shift_JIS"),
        ("euc_jp", "EUC-JP"),
        ("iso2022_jp", "ISO-2022-JP"),
        ("utf-16", "utf-16"),
    ],
)
def test_the_declaration_does_not_matter(codec, name, declared):
    html = page(TEXT, declared)
    assert page_with_kana(html.encode(codec)) == (html, name)


@pytest.mark.parametrize(
    "body",
    [
        f"{TEXT}①髙".encode("cp932"),
        TEXT.encode("euc_jp") + b"\xad\xa1\xfc\xe2",
        TEXT.encode("iso2022_jp")[:-3] + b"\x2d\x21\x7c\x62\x1b(B",
    ],
)
def test_vendor_characters(body):
    assert page_with_kana(body)[0] == f"{TEXT}①髙"


@pytest.mark.parametrize("codec", ["utf-8", "cp932", "euc_jp"])
def test_characters_cut_in_half(codec):
    whole = TEXT.encode(codec)
    assert page_with_kana(whole[:-1])[0] == TEXT[:-1]
    summaries = page_with_kana((b"<p>" + whole[:-1] + b"</p>") * 5)[0]
    assert summaries.count(TEXT[:-1]) == 5


@pytest.mark.parametrize("codec", ["utf-8", "cp932", "euc_jp"])
@pytest.mark.parametrize("text", ["カタカナダケノページデス", "ﾊﾝｶｸのﾒﾆｭｰはこちらです"])
def test_katakana(codec, text):
    assert page_with_kana(page(text).encode(codec))[0] == page(text)


@pytest.mark.parametrize("text", ["&#12354;", "&#124; &#x3042;", "&#x30AB;", "ﾊﾝｶｸ", "x" * 500_000 + "あ"])
def test_one_kana_is_enough(text):
    assert page_with_kana(page(text).encode())


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("plain &#124; &#12290; &#x3002;", "ascii"),
        ("这是一个中文网页。今天天气很好，我们去公园散步。", "utf-8"),
        ("这是一个中文网页。今天天气很好，我们去公园散步。", "gbk"),
        ("這是一個中文網頁，今天天氣不太好，我們不去公園了，大小不一。", "big5"),
        (
            "이것은 한국어 페이지입니다. ㅋㅋㅋ 오늘은 날씨가 좋아서 친구와 함께 공원에 갔습니다. "
            "저녁에는 집에서 책을 읽고 음악을 들었습니다.",
            "euc_kr",
        ),
        ("Größere Übungen für ¤ und ¥", "cp1252"),
    ],
)
def test_other_languages(text, codec):
    assert page_with_kana(page(text).encode(codec)) is None


@pytest.mark.parametrize(
    ("title", "kana", "length", "stray"),
    [
        ("A", 79, 200_000, True),
        ("A", 80, 200_000, False),
        ("あ", 1, 200_000, False),
        ("&#12354;", 0, 200_000, False),
        ("A</title><META name=robots content=NoAI>", 1, 200_000, False),
        ("A", 9, 10_000, True),
        ("A", 10, 10_000, False),
    ],
)
def test_stray_kana(title, kana, length, stray):
    html = f"<title>{title}</title><script>{'あ' * 99}</script><p title='{'あ' * 99}'>{'x' * length}{'あ' * kana}"
    assert has_only_stray_kana(html.encode(), len(html)) == stray


def test_real_japanese_pages_are_all_found_and_none_is_garbled(web_sample, web_manifest):
    for entry in (entry for entry in web_manifest if entry["kind"] == "ja"):
        body = (web_sample / entry["file"]).read_bytes()
        codec = {"shift_jis": "cp932", "utf-8": "utf-8-sig"}.get(entry["encoding"], entry["encoding"])
        assert page_with_kana(body)[0] == body.decode(codec, "replace"), entry["file"]
