"""Removes source that a site never rendered: shortcodes, a server's warnings, template holes and escaped entities."""

import html
import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from tsuzuri.core.documents import Segment, plain_text


class _Kind(NamedTuple):
    pattern: re.Pattern[str]
    subject: re.Pattern[str]
    """The words by which a text talks about such source. There it is an example, and stays."""


_WRITING = "(?:と|ように)(?:記述|入力|書[きくけい])"
_SHORTCODE = _Kind(
    re.compile(
        r"""\[(?: /[a-z][\w-]{0,40} | (?:f:id:|emoji:|asin:|ad\#)[\w:.-]{1,80} | :contents
            | [a-z][\w-]{1,40} (?:\s[\w-]{1,40})? = [^\[\]\n]{1,600}
            | (?<!\w\[) (?: [a-z]{1,20}_[\w-]{1,40} | gallery | caption | (?i:toc) | embed | ads?(?:ense)?\d? )
                (?:\s?/)?
            | (?<=^\[) [a-z]{2,20} (?:-[a-z]{2,20}){1,3} (?=\]$) | [a-z]{2,20} \ https?://[!-Z^-~]{1,300}
        )\](?!\()""",
        re.VERBOSE | re.ASCII,
    ),
    re.compile(f"ショートコード|記法|(?i:shortcode|bbcode|markdown)|セレクタ|{_WRITING}"),
)
_WARNING = _Kind(
    re.compile(
        r"""(?:PHP\ )?(?:Warning|Notice|Deprecated|(?:Fatal|Parse)\ error|Strict\ Standards|警告|致命的なエラー)\ ?:
            \ .{1,600}?\ on\ line\ \d+
        | \[an\ error\ occurred\ while\ processing\ this\ directive\]
        | (?:(?:WordPress\ database|Liquid)\ error|WordPress\ ?データベースエラー)(?::|\ \()[\ -~]*
        | Error:\ Contact\ form\ not\ found\. | エラー:\ コンタクトフォームが見つかりません。""",
        re.VERBOSE,
    ),
    re.compile("エラー|警告|メッセージ|ログ(?!イン)(?<!ブログ)|PHP"),
)
_NAME = r"[A-Za-z_$][\w.$]{0,60}"
_HOLE = _Kind(
    re.compile(
        rf"""\{{\{{\{{?[<%#/-]?\ ?\.?{_NAME}[^{{}}\n]{{0,120}}\}}\}}\}}? | \{{%[^{{}}\n]{{1,200}}%\}} | \$\{{{_NAME}\}}
        | \{{\${_NAME}\}} | <%[^<>\n]{{1,200}}%?> | <\?(?:php|=)[^\n]{{1,300}}?\?> | <\$\w{{1,40}}[^<>\n]{{0,80}}\$>
        | %%\w{{1,40}}%% | \#\#[A-Z_]{{3,40}}\#\# | \[object\ Object\]""",
        re.VERBOSE | re.ASCII,
    ),
    re.compile(f"テンプレート|変数|構文|記法|タグ|コード|コマンド|置[換き]|展開|埋め込|出力|{_WRITING}"),
)
_ENTITY = _Kind(
    re.compile(r"&(?:amp;){0,3}(?:[A-Za-z]{2,8}|#\d{1,7}|#[xX][\da-fA-F]{1,6});"),
    re.compile(f"参照|エスケープ|エンティティ|特殊文字|HTML|XML|{_WRITING}"),
)
_STRAY_TAG = _Kind(
    re.compile(
        r"""(?<=[。！？、」])(?:<br\ ?/?>|</p>)+(?:<p>)? | ^<p>(?=[^<>\n]{20})
        | <!--\ ?(?:more|nextpage|/?wp:[^<>\n]{1,300}?)\ ?-->
        | \(adsbygoogle\ ?=\ ?window\.adsbygoogle\ ?\|\|\ ?\[\]\)\.push\(\{\}\);?
        | googletag\.cmd\.push\(function\ ?\(\)\ ?\{\ ?googletag\.display\([^()\n]{1,80}\);?\ ?\}\);?""",
        re.MULTILINE | re.VERBOSE,
    ),
    re.compile(f"タグ|要素|改行|HTML|コード|ソース|<script|{_WRITING}"),
)
_ELEMENT = "(?:a|b|i|u|p|br|hr|em|strong|span|div|font|center|img|ul|ol|li|table|t[rdh]|h[1-6]|iframe|script|style)"
# A lone <b> amid words is spoken of, not written.
_TAG = rf"""</{_ELEMENT}> | <{_ELEMENT} (?: \ [a-z-]{{2,20}}=[^<>\n]{{0,600}}> | \ ?/> | >(?=$|.{{0,600}}?</) )"""
# Too wide for a text about computers, which may show any of it without markup. Any other text has no use for it.
_ANY_SOURCE = _Kind(
    re.compile(
        rf"""{_TAG} | <!--[\ -~]{{0,200}}?> | \[(?:[a-z]{{2,20}}-[a-z]{{2,20}}\d|[A-Z]{{2,20}}_[A-Z_]{{2,20}})\] | ^(?:
            (?:(?:undefined|null|NaN|Array|Invalid\ Date)[\ 円件年月日]?){{1,3}} | データベース接続確立エラー
            | (?:\#?\{{|\[\[|\[%|%|__)\ ?[A-Za-z]{{3}}[\ -~]{{0,120}}(?:\}}|\]\]|%\]|%|__)
            | (?:Warning|Notice|Deprecated|(?:Fatal|Parse)\ error):\ (?=.*(?:\w\(\)|[Uu]ndefined|\.php))[\ -~]+
            | SQLSTATE\[[\ -~]+ | Microsoft\ (?:OLE\ DB|VBScript|JET)[^ぁ-ゖ]+ | /[!-~]{{1,200}}\.asp,\ (?:line|行)\ \d+
            | (?=[\ -~]*[;{{}})]$) (?:[\ -~]{{0,200}}?(?:\bfunction\ ?\(|\{{\ ?[a-z-]{{3,30}}\ ?:)
                | (?:document|window)\.\w | var\ \w+\ ?=)[\ -~]*
        )$""",
        re.VERBOSE | re.ASCII,
    ),
    re.compile(
        "コード|ソース[をがのはに]|スクリプト|プログラ[ミムマ]|タグ[をがでのは]|関数|変数|構文|記法|コマンド|テンプレート|エラー[がをにのはで]"
        f"|ブラウザ|サーバ|貼り付け|コピペ|記述|(?i:html|css|java|php|sql|python|wordpress)|{_WRITING}"
    ),
)
_HIRAGANA = re.compile("[ぁ-ゖ]")
_EMBED_LINKS = re.compile(r" ?(?:pic\.(?:twitter|x)\.com|https?://t\.co)/\w+", re.ASCII)
_EMBED_BYLINE = re.compile(r"[—–―] ?[^—–―\n]{0,80}[(（]@[\w.-]{1,80}[)）][^\n。]{0,50}$", re.MULTILINE)
_EMBED_LINES = re.compile(
    r"""^(?: この投稿をInstagramで見る | View\ this\ post\ on\ Instagram | (?:Threads|Mastodon)で(?:見る|表示)
        | View\ on\ (?:Threads|Mastodon) | \[image\ or\ embed\]
        | (?:A\ (?:post|photo|video)\ (?:shared|posted)|Post)\ by\ .*
        | .{0,80}[(（]@[\w.]+[)）](?:さん)?が(?:シェアした投稿|投稿した).* | 投稿者[:：]\ ?@.*
    )$""",
    re.VERBOSE | re.MULTILINE,
)
_SIGNED_BY_HANDLE = re.compile(r"\n[^\n。@]{0,50}(?<![\w.])@\w{2,30}[^\nぁ-ゖ]{0,30}\Z", re.ASCII)
_IN_EMBED = re.compile(
    r"(?<![\w.])@[\w.]{0,40}\w ?|https?://[!-~]+|♬ .*|(?:[#＃][^\s。、]{1,40} ?){1,30}+(?=♬|$)|^Posted by .*"
    r"|^.{1,80}さんの投稿 20\d\d.{0,12}$",
    re.ASCII | re.MULTILINE,
)
# The characters that a text must have for any of the above to match.
_SUSPECT = re.compile(
    r"[\[{<&@]|%%|##[A-Z]| line |rror|エラー|\.asp, |pic\.|t\.co/|Instagram"
    r"|[;)%]$|[;)%]\n|__|undefined|null|NaN|Array|Invalid|Warning|Notice|Deprecated"
)
_LITERAL = re.compile(r"`[^`]{1,2000}+`|[「『][!-~ ]{1,200}+[」』]|\\[(\[].{1,2000}?\\[)\]]|\$\$?[^${][^$]{0,500}\$")
_HOLE_MARK = "\0"
_SENTENCE = re.compile(r"[^。！？!?\n\t]+[。！？!?]*")
_BROKEN = re.compile(f"[ぁ-ヿ一-鿿、] ?{_HOLE_MARK} ?[ぁ-ヿ一-鿿、]|{_HOLE_MARK} ?[ぁ-ん円件]")


class _Text:
    """What the whole text tells about the source in it."""

    def __init__(self, segments: list[Segment], code_samples: Callable[[], str]) -> None:
        self._segments, self.code_samples = segments, code_samples

    @cached_property
    def is_about_computers(self) -> bool:
        text = plain_text(self._segments)
        sentences = filter(_HIRAGANA.search, _ANY_SOURCE.pattern.sub("", text).split("\n"))
        return "```" in text or bool(self.code_samples()) or any(map(_ANY_SOURCE.subject.search, sentences))


def without_debris(segments: list[Segment], code_samples: Callable[[], str] = str) -> list[Segment]:
    """Code stays. `code_samples` gives all that the page marks as code, if it has markup."""
    edited: list[Segment] = []
    whole, before, is_fenced, lost_start = _Text(segments, code_samples), "", False, False
    for segment in segments:
        if segment["kind"] == "image":
            edited.append(segment)
            continue
        text = segment["text"]
        if segment["role"] not in ("code", "formula") and not is_fenced and _SUSPECT.search(text):
            text = _cleaned(text, before[-200:], whole)
        is_fenced ^= segment["text"].count("```") % 2 == 1
        before, lost_start = segment["text"], lost_start and segment["joiner"] is not None
        if text != segment["text"] or lost_start:
            joiner = None if lost_start else segment["joiner"]
            segment = {**segment, "text": text, "joiner": joiner, "linked": min(segment["linked"], len(text))}
            lost_start = not text and joiner is None
        if text or not before:
            edited.append(segment)
    return edited


def is_signed_by_handle(quoted: str) -> bool:
    r"""Code that is set as a quotation has lines such as `@end` too.

    >>> is_signed_by_handle("霧です。\nみなと @minato 6月1日"), is_signed_by_handle("霧です。\n@minato さんも来た")
    (True, False)
    """
    return bool(_SIGNED_BY_HANDLE.search(quoted) and _HIRAGANA.search(quoted) and not re.search("[;{}=]", quoted))


def without_embed_debris(post: str) -> str:
    """For the text of a post that is known to be embedded, which also loses its handles, links and closing tags."""
    return _tidy(_IN_EMBED.sub("", _without_embed_marks(_SIGNED_BY_HANDLE.sub("", post))))


def _without_embed_marks(text: str) -> str:
    return _EMBED_LINKS.sub("", _EMBED_BYLINE.sub("", _EMBED_LINES.sub("", text)))


def _cleaned(text: str, before: str, whole: _Text) -> str:
    """Each line is judged with the one before it, which may announce an example."""
    lines: list[str] = []
    is_fenced = False
    for line in text.split("\n"):
        is_fenced ^= line.count("```") % 2 == 1
        cleaned = line if is_fenced or not _SUSPECT.search(line) else _cleaned_line(line, before, whole)
        if cleaned == line:
            lines.append(line)
        elif cleaned := _tidy(cleaned):
            lines.append(cleaned)
        before = line if line.strip() else before
    return "\n".join(lines) if any(map(str.strip, lines)) else ""


def _cleaned_line(line: str, before: str, whole: _Text) -> str:
    def replaced(line: str, kind: _Kind, by: Callable[[str], str]) -> str:
        if not kind.pattern.search(line) or kind.subject.search(f"{before} {kind.pattern.sub('', line)}"):
            return line
        literals = "\n".join(match[0] for match in _LITERAL.finditer(line))
        return kind.pattern.sub(
            lambda match: match[0] if match[0] in literals or match[0] in whole.code_samples() else by(match[0]), line
        )

    line = replaced(line, _ENTITY, _unescaped)
    line = replaced(line, _WARNING, lambda _: "")
    line = replaced(line, _STRAY_TAG, lambda _: "")
    if "[/" in line:
        line = replaced(line, _paired_shortcodes(line), lambda _: "")
    line = replaced(line, _SHORTCODE, lambda _: "")
    if (holed := replaced(line, _HOLE, lambda _: _HOLE_MARK)) != line:
        if _BROKEN.search(holed) and whole.code_samples():
            return line  # A text that shows code elsewhere speaks of this too.
        # A sentence that lacks its name or its figure says nothing.
        line = _SENTENCE.sub(lambda each: "" if _BROKEN.search(each[0]) else each[0], holed).replace(_HOLE_MARK, "")
    if _ANY_SOURCE.pattern.search(line) and not whole.is_about_computers:
        line = replaced(line, _ANY_SOURCE, lambda _: "")
    return _without_embed_marks(line)


def _paired_shortcodes(line: str) -> _Kind:
    """A bare word in brackets, as in `[b]`, is a shortcode only where its end follows."""
    names = "|".join(dict.fromkeys(re.findall(r"\[/([a-z]{1,20})\]", line)[:8])) or "b"
    return _Kind(re.compile(rf"\[(?:{names})\]"), _SHORTCODE.subject)


def _unescaped(entity: str) -> str:
    """An unknown name stays as it is."""
    name = re.sub("^&(?:amp;)*", "&", entity) if entity.count(";") > 1 else entity
    name = name if name != "&" else "&amp;"
    character = html.unescape(name)
    if len(character) > 2:
        return entity
    return " " if character.isspace() else character if character.isprintable() else ""


def _tidy(text: str) -> str:
    """Tabs stay, as they part a row's cells."""
    lines = (re.sub("  +", " ", line).strip(" \u3000") for line in text.split("\n"))
    return "\n".join(line for line in lines if line.strip())
