"""Which lines of a document are the site's furniture and not the author's words."""

import re

import numpy as np

from tsuzuri.cleaning.features import Described, Floats, describe, in_context, wording_scores
from tsuzuri.cleaning.lines import Line, lines_of
from tsuzuri.cleaning.model import JunkModel, trained_model
from tsuzuri.core.documents import Segment

_ALWAYS_KEPT = frozenset({"code", "formula", "table_row", "caption"})
_LONGEST_JUNK = 140
_HIRAGANA = re.compile("[ぁ-ゖ]")
_REMARK = re.compile("[ぁ-ゖ][ぁ-ゖー〜～！？!?。]{1,9}")
_QUANTITY = re.compile(r"\d[\d,.]{0,8} ?(?:[kmμ]?g|mcg|[kcm]m|m[lL]|cc|kcal|IU)")
_ADDRESS = re.compile(r"h?ttps?://[!-~]+")
_APPEAL = re.compile(
    r"""(?: (?:チャンネル|読者|友[だ達]ち?)(?:登録|追加) | (?:ぜひ|是非|SNS|Twitter|Instagram|インスタ).{0,16}フォロー
        | 応援の?(?:クリック|ポチ|ぽち) | (?:ランキング|ブログ村).{0,24}(?:クリック|ポチ|ぽち)
    ) [^。「」]{0,16} (?:お願い|おねがい|お待ち|ください|下さい|よろしく)""",
    re.VERBOSE,
)
_ENLARGING = re.compile(r"\W{0,2}(?:画像|写真).{0,4}(?:クリック|タップ)(?:で|すると)(?:拡大|大き)[^。、]{0,12}\W{0,2}")
_LONGEST_APPEAL = 60
_DATE = re.compile(r"\d{4}[-./年] ?\d\d?[-./月] ?\d\d?日?")
_LONGEST_SHORT_ITEM = 15
_JUNK_WORDING = 1.2
_WHOLE_LINK = 0.7
_SENTENCE_ENDS = ("。", "？", "?", "か")
_HINT = 3
"""What a rare but telling piece of markup adds to a score. The labelled pages hold too few to learn it from."""
_MOST_PASSES = 12


def junk_lines(segments: list[Segment], model: JunkModel | None = None) -> set[str]:
    """The lines of `plain_text(segments)` that go. Equal lines go together, whatever space is around them."""
    return junk_among(read_lines(segments), model)


def read_lines(segments: list[Segment]) -> tuple[list[Line], Described] | None:
    return (lines, describe(lines)) if (lines := lines_of(segments)) else None


def junk_among(read: tuple[list[Line], Described] | None, model: JunkModel | None = None) -> set[str]:
    if not read:
        return set()
    (lines, described), model = read, model or trained_model()
    wording = wording_scores(described, model.wording)
    numbers: dict[str, int] = {}
    group = np.array([numbers.setdefault(line.text.strip(), len(numbers)) for line in lines])
    may_go = np.bincount(group, list(map(_must_stay, lines, wording[:, 0].tolist()))) == 0
    is_plain = wording[:, 0] < _JUNK_WORDING
    is_heading = is_plain & [line.role == "heading" for line in lines]
    is_own_item = is_plain & list(map(_is_own_item, lines))
    hints = _link_hints(lines, wording[:, 0])
    stays = ~(may_go & (np.bincount(group, _must_go(lines)) > 0))[group]
    # What is left is judged again among its new neighbours, so that cleaning a cleaned text changes nothing.
    for _ in range(_MOST_PASSES):
        if not stays.any():
            break
        inputs, neighbours = in_context(described, wording, stays)
        scores = model.scores(inputs, neighbours) + hints[stays]
        if _ends_with_bare_heading([lines[at] for at in stays.nonzero()[0][-2:]]):
            scores[-1] += _HINT
        # Unless their words give them away, an item stays with its list's heading and a heading with its text.
        scores = np.where(is_own_item[stays], np.minimum(scores, scores[neighbours[:, -1]]), scores)
        scores[:-1] = np.where(is_heading[stays][:-1], np.minimum(scores[:-1], scores[1:]), scores[:-1])
        goes = may_go & (np.bincount(group[stays], scores, len(numbers)) > 0)
        stays &= ~goes[group]
        if not goes.any():
            break
    return {line.text for line, kept in zip(lines, stays.tolist(), strict=True) if not kept}


def _is_own_item(line: Line) -> bool:
    """Another article's title is a link, and longer than a linked ingredient."""
    is_title = line.link_share > _WHOLE_LINK and len(line.words) > _LONGEST_SHORT_ITEM
    return line.has_markup and line.role == "list_item" and not is_title


def _link_hints(lines: list[Line], wording: Floats) -> Floats:
    """A link that stands alone points elsewhere. One that wraps several plain lines makes the page's text clickable."""
    hints = np.zeros(len(lines), np.float32)
    for at, line in enumerate(lines):
        if line.link_share <= _WHOLE_LINK or line.role != "paragraph":
            continue
        around = lines[max(at - 1, 0) : at + 2]
        if line.continues or around[-1].continues:
            hints[at] = -_HINT * (wording[at] < _JUNK_WORDING)
        elif at > 0 and not line.words.endswith(_SENTENCE_ENDS):  # The first line may be a linked title.
            hints[at] = _HINT * (sum(other.link_share > 0.5 for other in around) == 1)
    return hints


def _ends_with_bare_heading(last_two: list[Line]) -> bool:
    """What it headed was furniture. Several headings in a row are a list."""
    is_heading = [line.role == "heading" for line in last_two]
    return is_heading == [False, True] and last_two[1].has_markup and not last_two[1].before_picture


def _must_go(lines: list[Line]) -> list[bool]:
    """What the model would keep for the prose around it, and the date under a headline."""
    goes = [_is_plainly_junk(line.words) for line in lines]
    if len(lines) > 1 and lines[0].is_headline and _DATE.fullmatch(lines[1].words):
        # Several dates are the headings of a diary or a schedule.
        goes[1] = not any(_DATE.match(line.words) for line in lines[2:] if line.role == lines[1].role)
    return goes


def _is_plainly_junk(words: str) -> bool:
    is_appeal = len(words) <= _LONGEST_APPEAL and _APPEAL.search(words)
    return bool(is_appeal or _ADDRESS.fullmatch(words) or _ENLARGING.fullmatch(words))


def _must_stay(line: Line, wording: float) -> bool:
    """The model reads only the ends of a long line, and furniture there does not make the prose between them junk."""
    is_long_prose = len(line.words) > _LONGEST_JUNK and _HIRAGANA.search(line.words) is not None
    is_remark = wording < 0 and _REMARK.fullmatch(line.words) is not None
    is_quantity = line.words[:1].isdigit() and _QUANTITY.fullmatch(line.words) is not None
    return is_long_prose or is_remark or is_quantity or line.role in _ALWAYS_KEPT or line.is_headline
