"""Telling running Japanese from labels, titles and figures."""

import re

READ_MORE = re.compile(
    r"(?:続き|つづき|記事|全文)を?(?:読む|よむ|見る|みる|表示)|もっと読む|(?i:read ?more|continue reading)"
)

# Blogs break a sentence after a comma, a particle or a verb's continuing form.
_SOFT_BREAK = re.compile(r"\n(?<=[、，､,をにへとでがはもやのてしらりくどばずきぎちびみえけげべめれ]\n)")
_STOPS = "。｡．！？!?♪"
_PIECE = re.compile(rf"[^{_STOPS}\n]+[{_STOPS}]*")
_HIRAGANA = re.compile("[ぁ-ゖ]+")
# The last kana of a predicate, then what writers put in place of a stop: emoji, faces, dots, brackets, laughter.
_PREDICATE = re.compile(r"[たすんねよなかいうるだわぞぁぇっ][ー〜]*(?:[^ぁ-ゖァ-ヺ一-鿿]|[笑泣汗涙])*$")
_TAIL = 24
_SHORTEST_WITHOUT_STOP = 10
_SHORTEST_CLAUSES = 30


def prose_sentences(text: str) -> list[str]:
    """The sentences in `text`, joined where a line break split them.

    >>> prose_sentences("営業時間\\n先週は、\\n海へ行きました｡楽しかったなあ！\\nまた行きたいと思います(^^)")
    ['先週は、海へ行きました｡', '楽しかったなあ！', 'また行きたいと思います(^^)']
    """
    return [piece for piece in _PIECE.findall(_SOFT_BREAK.sub("", text)) if len(piece) > 3 and _is_sentence(piece)]


def _is_sentence(piece: str) -> bool:
    """Grammar is written in hiragana, so a string of nouns has next to none."""
    length = len(piece)
    stopped = piece[-1] in _STOPS
    if not stopped and length < _SHORTEST_WITHOUT_STOP:
        return False
    hiragana = sum(map(len, _HIRAGANA.findall(piece))) / length
    if stopped:
        return hiragana >= 0.1
    if hiragana < 0.2:
        return False
    return bool(_PREDICATE.search(piece[-_TAIL:])) or (length >= _SHORTEST_CLAUSES and "、" in piece)
