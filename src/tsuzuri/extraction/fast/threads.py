"""Decides whether a run of posts is the page's content, as on a forum, or readers' comments under an article."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress, pairwise, takewhile
from typing import NamedTuple

from tsuzuri.extraction.fast.outline import LABEL_SIZE, Flags, LinkKind, Outline
from tsuzuri.extraction.fast.post_heads import POSTER, TIME, HeadedBlock, find_heads
from tsuzuri.extraction.fast.posts import Run, find_runs
from tsuzuri.extraction.layout import Box
from tsuzuri.extraction.names import Name

# The classes of <body>, and schema.org's types.
_DECLARES_FORUM = frozenset({"QAPage", "DiscussionForumPosting", "bbpress", "section-viewtopic", "forum", "bbs"})
_DECLARES_ARTICLE = frozenset({"single", "single-post", "page-entry", "BlogPosting", "NewsArticle", "Recipe"})
_FORUM_TITLE = re.compile("掲示板|フォーラム|知恵袋|相談室|コミュニティ|Q[&＆]A|(?i:bbs|forum)")
_COMMENTS_HEADING = re.compile(
    r"""\W{0,3}(?:
        (?:.{0,60}(?:への|に対する|に関する)|この(?:記事|エントリー?)の|みんなの|読者の?)?(?:\d+件の)?
        (?:コメント|comments?|フィードバック)(?:一覧|欄|リスト)?\W?(?:\d+件?)?
        | .{0,60}への\d+件の返信 | \d+(?:comments?|responses?|thoughts?).{0,60}
    )\W{0,3}""",
    re.VERBOSE | re.IGNORECASE,
)
ANSWERS_HEADING = re.compile(
    r"\W?(?:.{0,8}の|ベスト)?(?:回答|アンサー|レス)(?:一覧|数)?\W?(?:全?\d+件?)?\W?|ベストアンサー.{0,12}"
)
_ANSWERER = re.compile(r"回答(?:者|日)|^回答\d")
_QUESTION = re.compile("(?:[でま]すか|でしょうか|ませんか|教えて(?:ください|下さい))[？?。！!]*$")
_POST_NUMBER = re.compile(r"\W?(?:No\.)?0*(\d{1,4})(?![\d/年月日時分秒週])")
_ANONYMOUS = re.compile("ID[:：]|名無し|ななし")
_LISTED = re.compile(
    r"名前[:：]\D*\d?|No\.\d+|(?!.*(?:ID|投稿|回答|名無し|匿名|より)).*(?<!:\d)\d[:時](?:00|15|30|45)(?!:\d).*"
)
"""What heads an entry of a catalogue or a programme too: a name or a number alone, or a round time."""
_NAME_AND_TIME = re.compile(rf"[^\W\d年月日火水木金土].*{TIME.pattern}")
_REPLY = re.compile("返信|通報|違反を?報告|引用|^プロフィール$")
_ADDRESSING = re.compile(r"R[eE][:：\[]|[^@。]{0,30}@[A-Za-z0-9_]{2,15}$|[^>＞]{1,16}[>＞].*\d:\d\d\W?$")
_BLOG_FOOTER = re.compile(r"トラックバック|コメント[(（:：]|固定リンク|カテゴリ|(?i:trackback|permalink|comments?\()")
_HEADING_REACH = 4
_LONGEST_NOTICE = 300
"""In bytes of prose. A board may have so much above its posts."""
_LONGEST_QUESTION = 900
_FORUM, _POST, _COMMENTS, _BODY = map(int, (Name.FORUM, Name.POST, Name.COMMENTS, Name.BODY))
_ARTICLE, _AUTHOR = int(Name.ARTICLE), int(Name.AUTHOR)


@dataclass
class Discussion:
    headed: dict[int, HeadedBlock]
    thread: list[Run] = field(default_factory=list)
    """The runs that are the page's content."""
    comments: list[slice] = field(default_factory=list)

    @property
    def posts(self) -> int:
        return max((len(run.marks) for run in self.thread), default=0)


def find_discussion(outline: Outline, kept: Flags, title: str, declared: set[str]) -> Discussion:
    """`kept` is the text that would be chosen if the page were an article."""
    found = Discussion(find_heads(outline))
    is_text = kept | (outline.names & _BODY > 0)
    for run in find_runs(outline, found.headed, bool(declared & _DECLARES_FORUM)):
        if any(other.start <= run.start < other.stop for other in found.comments) or not _is_talk(outline, run):
            continue
        is_inside = any(other.start <= run.start and run.end <= other.end for other in found.thread)
        setting = _setting(outline, run, found.headed, is_text, title, declared)
        is_reply = is_inside or (not found.thread and _follows_an_opening_post(outline, run, setting))
        if is_reply or _is_on_a_forum(outline, run, setting) or _is_the_content(run, setting, bool(found.thread)):
            found.thread.append(run)
            is_text[run.start : run.end] = True
        elif run.heads and (setting.heading is not None or (setting.in_comments and len(run.marks) > 1)):
            found.comments.append(slice(run.start if setting.heading is None else setting.heading, run.end))
    return found


def _is_talk(outline: Outline, run: Run) -> bool:
    """A blog's front page, a list of threads and a calendar of events have dated entries too."""
    span, half = slice(run.start, run.end), len(run.marks) / 2
    if not outline.prose[span].any() and len(run.marks) < 3:
        return False
    if 2 * outline.linked[span].sum() > outline.size[span].sum() and not outline.prose[span].any():
        return False
    named_size = sum(map(outline.layout.size_of, run.marks))
    if not run.heads and named_size < 0.7 * outline.size[span].sum():
        return False  # The name is that of one field in each entry.
    links = {index for index in range(run.start, run.end) if outline.linked[index] and _is_linked_title(outline, index)}
    titles = sum(index - 1 not in links for index in links)  # A list of other pages amid the posts counts once.
    return titles < half + 0.5 and sum(bool(_BLOG_FOOTER.search(head)) for head in run.heads) < half


def _is_linked_title(outline: Outline, index: int) -> bool:
    block = outline.blocks[index]
    return bool(
        block.link is not None
        and outline.link_kind[index] == LinkKind.PAGE
        and block.linked > 0.8 * block.size
        and block.size > (LABEL_SIZE / 2 if outline.rank[index] else 1.5 * LABEL_SIZE)
        and not block.letters.isascii()
        and "#" not in block.link.get("href")
        and not _REPLY.search(block.letters)
        and not outline.names[index] & Name.AUTHOR.value
    )


class _Setting(NamedTuple):
    """What stands around a run."""

    declares_forum: bool
    declares_article: bool
    has_forum_title: bool
    has_forum_name: bool
    """A box around the run, or around the text before it, is named as a topic, a question or the like."""
    heading: int | None
    """The block that heads it as comments."""
    in_comments: bool
    in_body: bool
    """It stands in a box that is named as an article's body."""
    after_body: bool
    lead_size: float
    """Of the prose before it."""
    has_posters: bool


def _setting(
    outline: Outline, run: Run, headed: dict[int, HeadedBlock], is_text: Flags, title: str, declared: set[str]
) -> _Setting:
    lead = (is_text & (outline.rank == 0) & (outline.prose > 0))[: run.start].nonzero()[0]
    around = list(_names_outwards(outline, run.marks[0]))
    # Comments come in threads too, so only the boxes outside all that are named as comments tell of a forum.
    outside = list(takewhile(lambda names: not names & _COMMENTS, reversed(around)))
    outside += _names_outwards(outline, outline.blocks[lead[0]].box) if len(lead) else ()
    has_forum_title = _FORUM_TITLE.search(title) is not None
    return _Setting(
        declares_forum=bool(declared & _DECLARES_FORUM) or _has_forum_microdata(run.marks[0]),
        declares_article=bool(declared & _DECLARES_ARTICLE),
        has_forum_title=has_forum_title,
        has_forum_name=any(names & _FORUM for names in outside),
        heading=_comments_heading(outline, run),
        in_comments=any(names & _COMMENTS for names in around),
        in_body=any(names & _BODY for names in around[1:]),
        after_body=bool((outline.names[: run.start] & _BODY).any() or (outline.names[lead] & _ARTICLE).any()),
        lead_size=outline.prose[lead].sum(),
        has_posters=_names_posters(run, headed, has_forum_title)
        or _has_marks_of_talk(outline, run)
        or (bool(run.heads) and any(names & _POST for names in around)),
    )


def _names_posters(run: Run, headed: dict[int, HeadedBlock], has_forum_title: bool) -> bool:
    by_words = 2 * sum(bool(POSTER.search(head)) for head in run.heads) >= len(run.marks)
    by_title = has_forum_title and len(run.heads) > 2 and all(map(_NAME_AND_TIME.search, run.heads))
    stamps = (line for index in range(run.start, run.end) if index in headed for line in headed[index].stamps)
    return (by_words or by_title) and not all(map(_LISTED.fullmatch, stamps))


def _is_on_a_forum(outline: Outline, run: Run, setting: _Setting) -> bool:
    """There the posts are content whatever stands before them, as that is the question or the opening post."""
    if setting.declares_forum or any(map(_ANSWERER.search, run.heads)):
        return True
    # A company's FAQ has answers too, but nobody signs them, and questions stand between them.
    is_row = not run.heads and _follow_each_other(run)
    # Where the question has the answers' form, their heading stands inside the run.
    headings = (index for index in range(run.start, run.end) if run.heads and outline.rank[index])
    labels = (outline.blocks[index].letters for index in (*range(run.end)[_just_before(run)], *headings))
    may_be_answers = setting.heading is None and (bool(run.heads) or is_row or len(run.marks) == 1)
    if may_be_answers and any(map(ANSWERS_HEADING.fullmatch, labels)):
        return True
    is_under_article = setting.declares_article or (setting.heading is not None and setting.after_body)
    return setting.has_forum_name and not is_under_article and (is_row or (setting.has_posters and len(run.marks) > 1))


def _follows_an_opening_post(outline: Outline, run: Run, setting: _Setting) -> bool:
    """The posts are numbered from 2, or all that precedes them is a short text whose headline asks something."""
    if setting.declares_article or setting.heading is not None:
        return False
    if [number and number[1] for number in map(_POST_NUMBER.match, run.heads[:2])] == ["2", "3"]:
        return setting.has_posters
    headlines = (outline.blocks[index].letters for index in (outline.rank[: run.start] == 1).nonzero()[0])
    is_signed = len(run.marks) > 1 and (setting.has_posters or (setting.in_comments and bool(run.heads)))
    return is_signed and setting.lead_size <= _LONGEST_QUESTION and any(map(_QUESTION.search, headlines))


def _is_the_content(run: Run, setting: _Setting, after_thread: bool) -> bool:
    """On a page that does not say what it is. The run is a board if no article precedes it, or a digest within one."""
    if len(run.marks) < 2:
        return False
    is_digest = any(map(_ANONYMOUS.search, run.heads)) and (setting.in_body or not after_thread)
    if setting.heading is not None or (setting.in_comments and not (is_digest and setting.in_body)):
        is_short = setting.has_forum_title and setting.lead_size <= _LONGEST_QUESTION
        if setting.declares_article or (setting.after_body and not is_short):
            return False
        return setting.has_forum_title or setting.lead_size <= (_LONGEST_NOTICE if setting.heading is None else 0)
    is_board = setting.lead_size <= _LONGEST_NOTICE or setting.has_forum_title
    return setting.has_posters and (is_digest or is_board or (setting.in_body and bool(run.heads)))


def _names_outwards(outline: Outline, box: Box) -> Iterator[int]:
    while box.parent is not None:
        yield outline.named[box].own
        box = box.parent


def _has_forum_microdata(box: Box) -> bool:
    types = {element.get("itemtype", "").rpartition("/")[2] for element in box.element.iterancestors()}
    return "suggestedAnswer" in box.element.get("itemprop", "") or bool(types & _DECLARES_FORUM)


def _just_before(run: Run) -> slice:
    return slice(max(run.start - _HEADING_REACH, 0), run.start + 1)


def _comments_heading(outline: Outline, run: Run) -> int | None:
    before = _just_before(run)
    for index in range(before.start, before.stop):
        if not outline.linked[index] and _COMMENTS_HEADING.fullmatch(outline.blocks[index].letters):
            return index
    return None


def _follow_each_other(run: Run) -> bool:
    return len(run.marks) > 1 and all(after.start <= before.end for before, after in pairwise(run.marks))


def _has_marks_of_talk(outline: Outline, run: Run) -> bool:
    """Buttons to reply, titles of replies, handles, one-line posts after `name >`, or several writers' names."""
    blocks = outline.blocks[run.start : run.end]
    marks = [(block.linked and _REPLY.search(block.letters)) or _ADDRESSING.match(block.letters) for block in blocks]
    writers = {block.letters for block in compress(blocks, outline.names[run.start : run.end] & _AUTHOR)}
    return 2 * sum(map(bool, marks)) >= len(run.marks) or (bool(run.heads) and len(writers) >= len(run.marks) > 2)
