from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tsuzuri.core.documents import image_segment, plain_text, text_segment
from tsuzuri.text.markdown import as_markdown, to_markdown

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
IMAGE = image_segment("http://a.example/a.jpg")


def letters(text):
    return "".join(filter(str.isalnum, text))


def read_back(markdown):
    """The text that a parser finds. Fails if it finds HTML, a link or an image."""
    tokens = [inner for token in PARSER.parse(markdown) for inner in token.children or [token]]
    assert not {token.type for token in tokens} & {"html_block", "html_inline", "link_open", "image"}
    return "".join(token.content for token in tokens)


def test_each_role():
    segments = [
        text_segment("港 #1", role="heading", level=2),
        text_segment("一行目\n- 二行目と\\(x<y\\)"),
        text_segment("洗う", role="list_item", level=1, number=1),
        text_segment("葉", role="list_item", level=2),
        text_segment("切る", role="list_item", level=1, number=2),
        text_segment("\t月", role="table_row", number=1),
        text_segment("朝\t\ta|b", role="table_row", number=2),
        text_segment("夜", role="table_row", number=3),
        text_segment("```\n<b>", role="code"),
        text_segment("名言\nです", role="quotation"),
        text_segment("\\[x^2\\]", role="formula"),
    ]
    assert to_markdown(segments).split("\n\n") == [
        "## 港 \\#1",
        "一行目  \n\\- 二行目と$x< y$",
        "1. 洗う\n   - 葉\n2. 切る",
        "|  | 月 |  |\n| --- | --- | --- |\n| 朝 |  | a\\|b |\n| 夜 |  |  |",
        "````\n```\n<b>\n````",
        "> 名言  \n> です",
        "$$x^2$$",
    ]


def test_bare_addresses_make_no_links_on_github():
    assert to_markdown([text_segment("http://a.jp www.a.jp a@a.jp")]) == "http\\://a.jp www\\.a.jp a\\@a.jp"


def test_images_keep_their_places():
    segments = [text_segment("前", role="heading", level=1), IMAGE, text_segment("後", " ", role="heading", level=1)]
    written = as_markdown([*segments, IMAGE, text_segment("次")])
    assert [(each["text"], each["joiner"]) for each in written if not each["url"]] == [
        ("# 前", None),
        ("後\n", " "),
        ("\n次", None),
    ]
    assert written[1] == written[3] == IMAGE


PIECES = [
    *"あa1 \t\n\\`*_[]()<>&;#|~$!:-+=.@\"'",
    "<b>",
    "<script>",
    "<!--",
    "&amp;",
    "&#65;",
    "[a](b)",
    "[a]: b",
    "```",
]
PIECES += ["\\(", "\\)", "\\[", "\\]", "1. ", "2) ", "    ", "<http://a.jp>", "---", "\u3000", "\r"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip)
BLOCKS = st.one_of(
    st.builds(text_segment, TEXTS, role=st.sampled_from(["paragraph", "code", "quotation", "formula", "caption"])),
    st.builds(text_segment, TEXTS, role=st.just("heading"), level=st.integers(1, 6)),
    st.builds(
        text_segment,
        TEXTS,
        role=st.sampled_from(["list_item", "paragraph", "table_row"]),
        level=st.integers(1, 3),
        number=st.none() | st.integers(0, 12),
    ),
)


@given(st.lists(BLOCKS, max_size=6))
def test_text_stays_text(blocks):
    assert letters(read_back(to_markdown(blocks))) == letters(plain_text(blocks))


@given(st.lists(st.tuples(BLOCKS, st.none() | TEXTS, st.booleans()), max_size=4))
def test_text_stays_text_around_images(rows):
    segments = []
    for block, rest, ends_with_image in rows:
        segments += [
            block,
            *([IMAGE, {**block, "text": rest, "joiner": ""}] if rest else []),
            *[IMAGE] * ends_with_image,
        ]
    written = "".join(
        "・" if each["url"] else ("\n" if each["joiner"] is None else each["joiner"]) + each["text"]
        for each in as_markdown(segments)
    )
    assert letters(read_back(written)) == letters(plain_text(segments))
