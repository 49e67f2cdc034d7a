import re

import pytest

from tests.extraction.pages import CLOSING, FOOTER, MENU, OPENING, fast, urls
from tests.extraction.threads import BOARDS, COMMENTS, POSTS, TITLE
from tsuzuri.core.documents import paragraphs, plain_text
from tsuzuri.extraction.page import parse_page
from tsuzuri.extraction.truncation import without_cut_sentence

SIDEBAR = '<div class="side"><h3>新着の質問</h3><ul>{}</ul></div>'.format(
    "".join(f'<li><a href="/{n}">フライパンの焦げを落とす方法を教えてください</a> 2024/02/0{n} 10:00' for n in range(5))
)
LABELS = {"閲覧数 120", "ベストアンサー"}


def content(body, title=TITLE):
    html = f"<title>{title}</title><body>{MENU}<div id=page>{body}</div>{SIDEBAR}{FOOTER}"
    return parse_page(html, "http://a.example/", engine="fast", tables=True).main_content()


def posts_of(segments):
    return [text for text in paragraphs(segments) if text != TITLE and text not in LABELS]


@pytest.mark.parametrize("board", BOARDS)
def test_every_post_is_a_paragraph_and_nothing_else_is(board):
    found = content(BOARDS[board](POSTS))
    assert posts_of(found.segments) == POSTS
    assert {segment["role"] for segment in found.segments if segment["text"] in POSTS} == {"paragraph"}
    assert paragraphs(found.segments)[0] == TITLE
    assert found.markup["thread_posts"] >= len(POSTS) - 2


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize(
    "posts",
    [
        pytest.param([OPENING + CLOSING, *POSTS[1:]], id="a long opening"),
        pytest.param([*POSTS[:3], OPENING + CLOSING + OPENING, POSTS[4]], id="a long post"),
        pytest.param([*POSTS, *(f"{word}の鍋でも同じでした。" for word in "鉄銅石錫銀")], id="many"),
        pytest.param([POSTS[0], POSTS[1], POSTS[3]], id="few"),
    ],
)
def test_no_post_is_lost_whatever_their_lengths(board, posts):
    assert [text for text in paragraphs(content(BOARDS[board](posts)).segments) if text in posts] == posts


@pytest.mark.parametrize("board", ["answers", "microdata", "JSON-LD", "2ch", "phpBB"])
def test_a_question_with_one_answer(board):
    assert posts_of(content(BOARDS[board](POSTS[:2])).segments) == POSTS[:2]


@pytest.mark.parametrize(("first", "expected"), [(2, POSTS), (1, POSTS[:1])])
def test_comments_that_are_numbered_from_two_answer_an_opening_post(first, expected):
    post = '<div class="comment"><p class="head">{} 名前：山田 2024/02/01 12:10</p><p class="text">{}</p></div>'
    posts = "".join(post.format(*each) for each in enumerate(POSTS[1:], first))
    found = content(f'<article><h1>土鍋</h1><p>{POSTS[0]}</p></article><div id="comments">{posts}</div>', "土鍋")
    assert paragraphs(found.segments) == ["土鍋", *expected]


@pytest.mark.parametrize(("opening", "replies"), [(POSTS[0], POSTS[1:]), (OPENING + CLOSING, [])])
def test_comments_answer_a_short_question_but_not_an_article_that_asks_one(opening, replies):
    posts = "".join(f'<div class="comment"><div>山田 3日前</div><p class="text">{post}</p></div>' for post in POSTS[1:])
    found = content(f'<article><h1>{TITLE}</h1><p>{opening}</p></article><div class="comments">{posts}</div>')
    assert posts_of(found.segments) == [opening, *replies]


def test_the_heading_of_links_amid_the_posts_goes_with_them():
    links = '<div><h3>似た質問</h3><ul><li><a href="/1">鉄瓶の錆を落としたい</a></ul></div>'
    body = BOARDS["a name and a day"](POSTS).replace(f"{POSTS[3]}</div></div>", f"{POSTS[3]}</div></div>{links}")
    assert "似た質問" in body
    assert posts_of(content(body).segments) == POSTS


@pytest.mark.parametrize(("opening", "replies"), [(POSTS[0], POSTS[1:]), (OPENING + CLOSING, [])])
def test_on_a_board_comments_answer_a_short_text_but_not_an_article(opening, replies):
    posts = "".join(f'<div class="c"><p>匿名 2024/02/01 12:10</p><div>{text}</div></div>' for text in POSTS[1:])
    body = f'<h1>土鍋</h1><article><p>{opening}</p></article><div id="comments"><h2>コメント</h2>{posts}</div>'
    found = paragraphs(content(body, "土鍋 - 台所の掲示板").segments)
    assert [text for text in found if text in (opening, *POSTS)] == [opening, *replies]


@pytest.mark.parametrize("button", ["役に立った", "いいね 3"])
def test_sections_with_a_button_for_praise_are_no_posts(button):
    sections = {"手入れ": POSTS[1], "火加減": POSTS[3], "寿命": POSTS[5]}
    body = "".join(
        f"<div><h2>{name}</h2><p>{text}</p><button>{button}</button></div>" for name, text in sections.items()
    )
    assert set(sections) <= set(paragraphs(content(f"<h1>土鍋</h1>{body}", "土鍋のQ&A").segments))


def test_a_post_that_reads_like_a_name_stays():
    posts = [*POSTS[:2], "お疲れさん", *POSTS[3:]]
    assert posts_of(content(BOARDS["signed on the same line"](posts)).segments) == posts


@pytest.mark.parametrize("board", ["2ch", "digest", "phpBB", "answers", "table for each post", "signed below"])
@pytest.mark.parametrize(
    "post",
    [
        "3日前",
        "No.3",
        "集合は 2024/2/1 12:10 でお願いします。",
        "買った日です。2024/2/1 12:10",
        "ID:aB3x1Yz0 は落ち着け",
        "名前：ポチ<br>この子が鍋を落としました。",
        "記録を貼ります。<br>2024/02/01 12:10 点火<br>2024/02/01 12:40 沸騰",
        "温度計の記録です。<pre>2024-02-01 12:10:00 temp=20\n2024-02-01 12:20:00 temp=85</pre>",
    ],
)
def test_a_post_keeps_its_own_times_names_and_ids(board, post):
    posts = [*POSTS[:3], post, *POSTS[3:6]]
    expected = re.split("\n|<br>|<pre>", "\n".join(posts).replace("</pre>", ""))
    assert "\n".join(posts_of(content(BOARDS[board](posts)).segments)).split("\n") == expected


@pytest.mark.parametrize(
    "post",
    [
        "{n} 名前：<b>山田</b> 投稿日：2024/02/0{n} 12:10 ID:aB3x{n}<br>{text}<br><br>",
        "{n}: 風吹けば名無し<br>{text}<br>----------<br>",
        "{text}<br>投稿者：山田 2024年2月{n}日 12:10<br><br>",
        "[{n}] 山田 2024/02/0{n} 12:10 {text}<br>",
    ],
)
def test_a_whole_thread_in_one_block(post):
    posts = "".join(post.format(n=n, text=text) for n, text in enumerate(POSTS, 1))
    found = content(f"<h1>{TITLE}</h1><div>{posts}</div>")
    assert plain_text(found.segments).split("\n") == [TITLE, *POSTS]
    assert found.markup["thread_posts"] == len(POSTS)


@pytest.mark.parametrize("around", ["<p>{}</p>", "<li>{}</li>", "{}<br>"])
@pytest.mark.parametrize(
    "entry",
    [
        "山田さん（2024/2/{n} 13:00）<br>地震への備えについて、経験をもとにお話しいただきます。",
        "{n}. 東京 2024/2/{n} 10:30 発の便は運休となります。",
        "名前：ポチ{n}<br>おとなしくて人なつこい男の子です。散歩が大好きです。",
        "No.{n}<br>しっとりとした生地が人気の定番商品です。贈り物にも向いています。",
        "{n}. 開催の{n}日前 半額を申し受けます。",
    ],
)
def test_a_programme_or_a_catalogue_keeps_its_times_and_names(entry, around):
    entries = [entry.format(n=n) for n in range(1, 5)]
    found = content(f"<h1>催し</h1><p>{OPENING[:52]}</p><div>{''.join(map(around.format, entries))}</div>", "催し")
    assert plain_text(found.segments).split("\n")[2:] == "<br>".join(entries).split("<br>")


@pytest.mark.parametrize(("title", "posts"), [("台所の掲示板", len(POSTS)), ("台所の記録", 0)])
def test_on_a_board_any_name_with_a_time_is_a_head(title, posts):
    body = "".join(f"<p>山田 2024/2/{n} 12:10 {text}</p>" for n, text in enumerate(POSTS, 1))
    assert content(f"<h1>土鍋</h1>{body}", title).markup["thread_posts"] == posts


def test_a_cut_takes_only_the_post_that_it_falls_in():
    posts = [*POSTS[:3], POSTS[4], "縁まで届いているひびは"]
    assert posts_of(without_cut_sentence(content(BOARDS["digest"](posts)).segments)) == posts[:-1]


def test_short_first_paragraphs_are_no_names():
    openings = ["こんにちは。", "それな", "わかる", "ありがとう！"]
    posts = [text for pair in zip(openings, POSTS[:2] + POSTS[5:], strict=True) for text in pair]
    thread = "".join(f'<div class="comment"><p>{posts[n]}</p><p>{posts[n + 1]}</p></div>' for n in range(0, 8, 2))
    assert posts_of(content(f'<h1>{TITLE}</h1><div class="thread">{thread}</div>').segments) == posts


def test_a_lone_best_answer_may_be_named_as_a_comment():
    answer = f'<div class="comments"><h2>ベストアンサー</h2><div class="comment"><p>{POSTS[1]}</p></div></div>'
    assert posts_of(content(f"<h1>{TITLE}</h1><p>{POSTS[0]}</p>{answer}").segments) == POSTS[:2]


def test_a_post_keeps_its_list_its_code_and_its_picture():
    rich = f'{POSTS[1]}<ul><li>米<li>水</ul><pre>rice = 1</pre><p>{POSTS[3]}</p><img src="nabe.jpg"><p>{POSTS[5]}</p>'
    found = content(BOARDS["digest"]([POSTS[0], rich, POSTS[6]])).segments
    assert posts_of(found) == [*POSTS[:2], "米", "水", "rice = 1", POSTS[3], *POSTS[5:]]
    assert [each["role"] for each in found if each["text"] in ("米", "rice = 1")] == ["list_item", "code"]
    assert urls(found) == ["http://a.example/nabe.jpg"]


@pytest.mark.parametrize("comments", COMMENTS)
@pytest.mark.parametrize(
    "article",
    [
        f'<article><h1>散歩</h1><div class="entry-content"><p>{OPENING}</p><p>{CLOSING}</p></div>{{}}</article>',
        f"<div><h1>散歩</h1><p>{OPENING}</p><p>{CLOSING}</p></div>{{}}",
        f'<article><h1>散歩</h1><div class="entry-content"><p>{OPENING[:26]}</p></div></article>{{}}',
        f"<article><h1>散歩</h1><p>{OPENING[:52]}</p></article>{{}}",
    ],
    ids=["named", "plain", "one line", "two lines"],
)
def test_readers_comments_under_an_article_stay_out(article, comments):
    found = content(article.format(COMMENTS[comments]), "散歩")
    assert [text[:9] for text in paragraphs(found.segments) if text != "散歩"] in (
        [OPENING[:9]],
        [OPENING[:9], CLOSING[:9]],
    )
    assert found.markup["thread_posts"] == 0


@pytest.mark.parametrize(
    "entry",
    [
        '<div class="post"><h2><a href="/{n}">{n}日目の散歩の記録</a></h2><p>{text}</p>'
        "<p>投稿者：山田 2024/02/0{n} 12:10</p></div>",
        "<div><h2>{n}日目</h2><p>{text}</p><p>投稿者 山田 : 2024年2月{n}日 12:10 | トラックバック (0)</p></div>",
        "<div><h2>2024/02/0{n}(木) 19:00</h2><p>{text}</p><p>前売 2,000円</p></div>",
        '<div class="faq"><p class="question">駐車場</p><p class="answer">{text}</p></div>',
    ],
    ids=["front page", "diary", "events", "FAQ"],
)
def test_dated_entries_are_no_thread(entry):
    entries = "".join(entry.format(n=n, text=text) for n, text in enumerate(POSTS, 1))
    assert content(entries, "日記").markup["thread_posts"] == 0


def test_a_table_of_posts_is_read_without_tables_too():
    html = f"<body>{BOARDS['row for each post'](POSTS)}"
    assert posts_of(parse_page(html, "", engine="fast", tables=False).segments()) == posts_of(fast(html)) == POSTS
