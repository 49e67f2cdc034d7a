"""Decides whether a run of posts is the page's content, as on a forum, or readers' comments under an article."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from tsuzuri.extraction.fast.outline import LABEL_SIZE, Flags, LinkKind, Outline
from tsuzuri.extraction.fast.posts import Run, find_heads, find_runs
from tsuzuri.extraction.layout import Box
from tsuzuri.extraction.names import Name

# The classes of <body>, and schema.org's types.
_DECLARES_FORUM = frozenset({"QAPage", "DiscussionForumPosting", "bbpress", "section-viewtopic", "forum", "bbs"})
_DECLARES_ARTICLE = frozenset({"single", "single-post", "page-entry", "BlogPosting", "NewsArticle", "Recipe"})
_FORUM_TITLE = re.compile("掲示板|フォーラム|知恵袋|相談室|コミュニティ|(?i:bbs|forum)")
_COMMENTS_HEADING = re.compile(
    r"""\W{0,3}(?:
        (?:.{0,60}(?:への|に対する|に関する)|この(?:記事|エントリー?)の|みんなの|読者の?)?(?:\d+件の)?
        (?:コメント|comments?|フィードバック)(?:一覧|欄|リスト)?\W?(?:\d+件?)?
        | .{0,60}への\d+件の返信 | \d+(?:comments?|responses?|thoughts?).{0,60}
    )\W{0,3}""",
    re.VERBOSE | re.IGNORECASE,
)
_ANSWERS = re.compile(r"回答|アンサー|(?<![ァ-ヶー])レス(?![ァ-ヶー])")
_ANONYMOUS = re.compile("ID[:：]|名無し|ななし")
_POSTER = re.compile(
    r"ID[:：]|名前|名無し|ななし|匿名|投稿者|回答|質問|さん|より[:：]|(?i:^by|postedby|no\.\d)|^\W?\d{1,4}[:：.．\]]\D|#\d"
)
_REPLY = re.compile("返信|通報|違反報告|引用")
_BLOG_FOOTER = re.compile(r"トラックバック|コメント[(（:：]|固定リンク|カテゴリ|(?i:trackback|permalink|comments?\()")
_HEADING_REACH = 4
_SHORTEST_ARTICLE = 300
"""In bytes of prose. A board may have a notice of less above its posts."""
_FORUM, _POST, _COMMENTS, _BODY = map(int, (Name.FORUM, Name.POST, Name.COMMENTS, Name.BODY))


@dataclass
class Discussion:
    heads: dict[int, str]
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
    for run in find_runs(outline, found.heads, bool(declared & _DECLARES_FORUM)):
        if any(other.start <= run.start < other.stop for other in found.comments) or not _is_talk(outline, run):
            continue
        kind = _kind(outline, run, is_text, title, declared, found.thread)
        if kind == "thread":
            found.thread.append(run)
            is_text[run.start : run.end] = True
        elif kind == "comments":
            heading = _comments_heading(outline, run)
            found.comments.append(slice(run.start if heading is None else heading, run.end))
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
    titles = sum(_is_linked_title(outline, index) for index in range(run.start, run.end) if outline.linked[index])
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


def _kind(
    outline: Outline, run: Run, is_text: Flags, title: str, declared: set[str], thread: list[Run]
) -> Literal["thread", "comments", "unknown"]:
    """`thread` holds the earlier runs that are content."""
    if any(other.start <= run.start and run.end <= other.end for other in thread):
        return "thread"
    lead = (is_text & (outline.rank == 0) & (outline.prose > 0))[: run.start].nonzero()[0]
    around = list(_names_outwards(outline, run.marks[0]))
    is_headed = _comments_heading(outline, run) is not None
    is_named = any(names & _COMMENTS for names in around)
    is_article = bool(declared & _DECLARES_ARTICLE)
    if not is_article and len(lead):
        around += _names_outwards(outline, outline.blocks[lead[0]].box)

    labels = [block.letters for block in outline.blocks[_just_before(run)] if block.size < 2 * LABEL_SIZE]
    is_answered = any(map(_ANSWERS.search, run.heads)) or (
        not is_headed and (bool(run.heads) or not is_article) and any(map(_ANSWERS.search, labels))
    )
    has_forum_name = any(names & _FORUM and not names & _COMMENTS for names in around)
    is_signed = bool(run.heads) or _has_reply_links(outline, run)
    if (
        declared & _DECLARES_FORUM
        or _has_forum_microdata(run.marks[0])
        or (is_signed and (is_answered or (has_forum_name and not is_article)))
    ):
        return "thread"

    has_body = bool((outline.names[: run.start] & _BODY).any() or (outline.names[lead] & Name.ARTICLE.value).any())
    if len(run.marks) < 2:
        return "comments" if is_headed and run.heads and len(lead) else "unknown"
    if not (is_headed or is_named or _has_posters(outline, run, around)):
        return "unknown"
    lead_size = outline.prose[lead].sum()
    in_body = any(names & _BODY for names in _names_outwards(outline, run.marks[0].parent or run.marks[0]))
    is_anonymous = any(map(_ANONYMOUS.search, run.heads))
    if is_headed or (is_named and not (in_body and is_anonymous)):
        is_under_article = is_article or has_body or lead_size > (0 if is_headed else _SHORTEST_ARTICLE)
        if is_under_article and not (_FORUM_TITLE.search(title) and not is_article and not has_body):
            return "comments" if run.heads else "unknown"
        return "thread"
    is_digest = is_anonymous and (in_body or not thread)
    is_board = lead_size < _SHORTEST_ARTICLE or _FORUM_TITLE.search(title)
    return "thread" if is_digest or is_board or (in_body and run.heads) else "unknown"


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


def _has_reply_links(outline: Outline, run: Run) -> bool:
    labels = (block for block in outline.blocks[run.start : run.end] if block.linked)
    return 2 * sum(bool(_REPLY.search(block.letters)) for block in labels) >= len(run.marks)


def _has_posters(outline: Outline, run: Run, around: list[int]) -> bool:
    named = 2 * sum(bool(_POSTER.search(head)) for head in run.heads) >= len(run.marks)
    return named or _has_reply_links(outline, run) or (bool(run.heads) and any(names & _POST for names in around))
