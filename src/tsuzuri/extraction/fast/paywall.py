"""Finds where a paywall's notice ends the text that a page gives away."""

import re
from collections.abc import Mapping
from dataclasses import replace

from tsuzuri.extraction.fast.outline import LABEL_SIZE, Flags, Outline
from tsuzuri.extraction.fast.phrases import Phrase
from tsuzuri.extraction.layout import BREAK, IMAGE, Block, letters
from tsuzuri.extraction.names import Name
from tsuzuri.extraction.truncation import ELLIPSES

_MEMBERS = "(?:会員|購読者|読者|メンバー|プレミアム|有料|定期購読|サポーター)"
_JOINING = "(?:会員|登録|ログイン|購読|購入|契約|申し?込|加入|プラン)"
_REST = "(?:続き|つづき|全文|この先|ここから先?|以降|最後まで|この記事|本記事|こちらの記事|この(?:コンテンツ|ページ))"
_READING = "(?:読|よむ|ご覧|閲覧|見る|みる|表示)"
# A notice is a sentence or a line of its own, and quotes nothing. `~` stands for a few more of its words.
_NOTICE = re.compile(
    rf"""(?:^|(?<=[。！？…‥{BREAK}])|(?<=\.\.\.)|(?<=・・・)) [^。！？…‥「『“"{BREAK}]{{0,24}}? (?:
        {_REST}~{_MEMBERS}~(?:限定|専用|向け|のみ|だけ|記事です|コンテンツです|部分|エリア)
        | {_REST}(?:は|から|が)~有料(?:です|[とに]な|記事|部分|版|\W*$)
        | {_REST}~{_READING}~(?:には|場合|方は|ためには?)~{_JOINING}
        | {_REST}~{_JOINING}~(?:(?:お読み|ご覧)(?:いただけ|頂け|になれ)|読めます|読むことができます)
        | この続きを{_READING}~には\W*$
        | {_JOINING}~(?:すると|いただくと|になると|なら|で|して|れば)~(?:続き|全文|最後まで)~{_READING}
        | {_MEMBERS}(?:会員)?(?:限定|専用|向け)の?(?:記事|コンテンツ)(?:です|になります|となります|のため|\W*$)
        | 有料(?:会員)?記事(?:です|\W*$) | 記事の?上限に達しました | ここからは有料(?:パート|部分|エリア)
        | ここから先は\W*$ | (?:続き|つづき)は\W?(?:有料|無料|会員(?!の)|ログイン)
        | 以下~本[紙誌]~続く\W*$
        | (?i:(?:subscribe|sign\ in|log(?:ged)?\ in)\ to\ (?:continue|keep|read|view\ the\ rest))
        | (?i:for\ (?:subscribers|members)\ only)
    )""".replace("~", f"[^。「『{BREAK}]{{0,20}}?"),
    re.VERBOSE,
)
_COUNTER = re.compile(r"[(（【\[]?(?:この記事は)?(?:残り|あと)\W{0,2}[\d,，]{3,7}\s?文?字(?:あります|です)?(?![ぁ-ん])")
# After a sentence that breaks off, a line that speaks to the reader of paying and of reading is notice enough.
_OFFER = re.compile(
    rf"""(?!.*(?:コメント|読者登録|チャンネル|ランキング))  # A blog asks for these after a post that ends in a sigh.
    (?!.*(?:返信|投稿|回答|書き込[みむ])(?:する|には|できま))  # And a forum for a login, to write.
    (?=.*(?:{_JOINING}|有料|(?:電子|デジタル)版|アプリで|本[紙誌]|全文))
    (?=.*(?:{_REST}|{_READING}|記事|残り|ログイン|購読)) (?:
        (?=.*(?:残り|全文|続き|有料)) .{{0,80}} (?:読む|アプリで|版で|[^ぁ-ゖ。！!？?…])
        | .{{0,80}} (?:
            には | ください | 下さい | ましょう | (?:必要|有料|可能|限定)です
            | (?:でき|いただけ|頂け|になれ|読め|お願いし)ま(?:す|せん)
        ) [。！!]?
    )$""",
    re.VERBOSE,
)
_BREAKS_OFF = (*ELLIPSES, *"をにがはのとでも、")
_STOPS = tuple("。！？!?")
_LONGEST_NOTICE = 120
_PITCH = re.compile(f"{_JOINING}|無料|有料|月額|読み放題|読め|記事|特典|アプリ|メール|ニュース")
_REACH = 6
_PAYWALL = int(Phrase.PAYWALL)
_FOR_A_FORM = int(Name.COMMENTS | Name.FOOTER | Name.RELATED)
_SIDE = int(Name.SIDE)


def find_paywall(outline: Outline, kept: Flags) -> tuple[int, int] | None:
    """The text block in which the notice stands, and where in its marked text. Only a pitch may follow it."""
    prose = (kept & (outline.prose > 0) & (outline.rank == 0)).nonzero()[0].tolist()
    if not prose:
        return None
    for index in range(_near_the_end(outline, prose), min(prose[-1] + _REACH + 1, len(kept))):
        block = outline.blocks[index]
        before = outline.blocks[index - 1].letters if index > prose[0] and kept[index - 1] else "。"
        breaks_off = before.endswith(_BREAKS_OFF)
        if not (breaks_off or outline.phrases[index] & _PAYWALL):
            continue
        # A notice may be set aside, but then the text stops dead before it.
        is_elsewhere = not kept[index] and outline.names[index] & (_FOR_A_FORM | _SIDE * before.endswith(_STOPS))
        if is_elsewhere or block.box.preformatted or block.box.tag == "blockquote":
            continue
        if (at := 0 if breaks_off and _is_offer(outline, index) else _notice_in(block.marked)) is None:
            continue
        if index == prose[0] and len(letters(block.marked[:at])) < LABEL_SIZE:
            continue  # It only labels the article.
        return index, at
    return None


def _is_offer(outline: Outline, index: int) -> bool:
    """It may have a heading of its own."""
    lines = [block.letters for block in outline.blocks[index : index + 2]]
    has_heading = not lines[0].endswith(_STOPS)
    return bool(_OFFER.match(lines[0]) or (has_heading and _OFFER.match("".join(lines))))


def _near_the_end(outline: Outline, prose: list[int]) -> int:
    """The first of these blocks after which there is hardly more than a pitch."""
    after = 0
    for index in reversed(prose):
        after += 0 if _PITCH.search(outline.blocks[index].letters) else outline.blocks[index].size
        if after >= 8 * LABEL_SIZE:
            return index
    return prose[0]


def _notice_in(marked: str) -> int | None:
    """
    >>> _notice_in("二倍に…（残り1820文字）"), _notice_in("この記事は有料会員限定です。")
    (4, 0)
    >>> _notice_in("画面には「この記事は有料会員限定です」と出ました。")
    """
    start = max(len(marked.rstrip()) - _LONGEST_NOTICE, 0) if len(letters(marked)) > _LONGEST_NOTICE else 0
    found = (pattern.search(marked, start) for pattern in (_NOTICE, _COUNTER))
    return min((match.start() for match in found if match), default=None)


def before_paywall(texts: Mapping[Block, Block], outline: Outline, index: int, at: int) -> dict[Block, Block]:
    """`texts` gives what is kept of each block."""
    cut = {block: texts[block] for block in outline.blocks[:index] if block in texts}
    block = outline.blocks[index]
    if block in texts and (text := letters(marked := block.marked[:at])):
        images = block.images[: marked.count(IMAGE)]
        cut[block] = replace(block, marked=marked, letters=text, images=images, size=len(text.encode()), linked=0)
    return cut
