"""Sentences that a writer has broken over several lines for the eye, as bloggers do."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_AFTER_COMMA = re.compile(r"(?:[、，､]|[^ -~],)\Z")
_CLAUSE_AND_COMMA = re.compile("[はがをにでともてらどばし][、，､]")
_AFTER_PARTICLE = re.compile(
    r"(?:[はがをにでともへやのてばしず]|から|より|けれ?ど|たら|なら|ながら|たり|つつ|ため|という|とか|しか)\Z"
)
# A clause that ends in a verb's continuing form, or a word that needs a noun after it.
_AFTER_CLAUSE = re.compile(
    r"[はがをにでも].{0,12}(?:[一-鿿][きぎちびみりえけげべめれく]|[あな]り|なく|(?:[一-鿿]|よう)な)\Z"
)
# Greetings, headings and nouns that end as a particle does.
_IS_WHOLE = re.compile(
    r"(?:こんにちは|こんばんは|ではでは|ありがと|おめでと|おはよ|かも|[たるいな]の|(?:こ|ひ)と|もの|(?<!けれ)ども|なし|すし|好き"
    r"|[^こ]とは|について|\A[#\W]*(?:はじめに|始めに|おわりに|終わりに|さいごに|最後に))\Z"
)
_QUOTED_ON = re.compile(r"[」』](?:と[^ぁ-ゖ]|とい[うっ]|と[のは、]|って|を)")
_OPENS_ITEM = re.compile(r"[・･●○◎■□◆◇★☆▼▲▶※＊*#【①-⑳→⇒↓↑>\\]|[-－―] |[(（]?\d{1,2}(?:[)）、]|[.．](?!\d))|https?:")
_HAS_STOP = re.compile(r"[。｡．！？!?♪][^ぁ-ゖァ-ヺ一-鿿]*\Z|[ぁ-ゖ]\.\Z")
_HAS_POLITE_END = re.compile(
    r"(?:です|[でま]した|ま[ー〜～]?す|ません|[でま]しょう|ください|下さい)[かねよ]?(?:[^ぁ-ゖァ-ヺ一-鿿]|[笑泣汗涙])*\Z"
)
_HAS_PLAIN_END = re.compile(r"(?:[たすんねよなかいるだわぞくむ]|[一-鿿いまろよ]う)(?:[^ぁ-ゖァ-ヺ一-鿿]|[笑泣汗涙])*\Z")
_HAS_ORNAMENT = re.compile(
    r"[ぁ-ゖ][ー〜～]*(?:[(（][^ぁ-ゖ]{1,12}|・・+|[笑汗wｗ…★☆♡-♥✨❤-❧\U0001f300-\U0001faff][^ぁ-ゖ]{0,4})\Z"
)
_TAIL = 24
_LONGEST_VERSE = 16


class Piece(NamedTuple):
    """A sentence, or a part of one, as `split_sentences` gives it."""

    text: str
    paragraph: int | None
    """Its paragraph's number. None in a table, a quotation or code, where nothing is joined."""
    has_breaks: bool
    """Its paragraph has several lines."""
    stands_alone: bool = False
    """It is in a heading, a list item or a caption, which needs no stop and never runs on into the next paragraph."""
    opens_post: bool = False
    """Its paragraph does, so the one before is another writer's."""


def whole_sentences(pieces: list[Piece]) -> Iterator[range]:
    """The runs of pieces that are one sentence each. Lines that lead to no sentence's end, as in verse, stay apart.

    >>> lines = ["先週は、", "海へ", "行きました。", "古池の", "水面に映る", "秋の雲"]
    >>> ["".join(lines[run.start : run.stop]) for run in whole_sentences([Piece(line, 0, True) for line in lines])]
    ['先週は、海へ行きました。', '古池の', '水面に映る', '秋の雲']
    """
    start = 0
    for index, piece in enumerate(pieces):
        if index + 1 < len(pieces) and _runs_on(piece, pieces[index + 1]):
            continue
        if index > start and (piece.stands_alone or _is_sentence(pieces, start, index)):
            yield range(start, index + 1)
        else:
            yield from (range(each, each + 1) for each in range(start, index + 1))
        start = index + 1


def _runs_on(piece: Piece, following: Piece) -> bool:
    if piece.paragraph is None or following.paragraph is None or _OPENS_ITEM.match(following.text):
        return False
    is_apart = piece.stands_alone or following.stands_alone or following.opens_post
    if is_apart and piece.paragraph != following.paragraph:
        return False
    tail = piece.text[-_TAIL:]
    if _AFTER_COMMA.search(tail) or _QUOTED_ON.match(tail[-1:] + following.text[:3]):
        return True
    # One who breaks lines inside a paragraph means its end, as after a stanza.
    if piece.has_breaks and piece.paragraph != following.paragraph:
        return False
    if _OPENS_ITEM.match(piece.text) and not piece.stands_alone:
        return False
    return bool(_AFTER_PARTICLE.search(tail) or _AFTER_CLAUSE.search(tail)) and not _IS_WHOLE.search(tail)


def _is_sentence(pieces: list[Piece], first: int, last: int) -> bool:
    broken, tail = [piece.text for piece in pieces[first:last]], pieces[last].text[-_TAIL:]
    if any(_CLAUSE_AND_COMMA.search(text[-2:]) for text in broken):
        return True
    if _HAS_STOP.search(tail) or _HAS_POLITE_END.search(tail) or _HAS_ORNAMENT.search(tail):
        # A poem's last line can end in a particle, and prose follow it.
        follows_verse = first >= 2 and all(map(_is_like_verse, pieces[first - 2 : first + 1]))
        return not (follows_verse and len(pieces[last].text) > _LONGEST_VERSE)
    is_prose = any(len(text) > _LONGEST_VERSE or _AFTER_COMMA.search(text[-2:]) for text in broken)
    return is_prose and _HAS_PLAIN_END.search(tail) is not None


def _is_like_verse(piece: Piece) -> bool:
    is_short = piece.paragraph is not None and len(piece.text) <= _LONGEST_VERSE
    return is_short and not (_HAS_STOP.search(piece.text) or _HAS_POLITE_END.search(piece.text))
