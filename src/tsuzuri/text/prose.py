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
_SHORTEST = 4
_SHORTEST_WITHOUT_STOP = 10
_SHORTEST_CLAUSES = 30


def prose_sentences(text: str) -> list[str]:
    """The sentences in `text`, joined where a line break split them.

    >>> prose_sentences("営業時間\\n先週は、\\n海へ行きました｡楽しかったなあ！\\nまた行きたいと思います(^^)")
    ['先週は、海へ行きました｡', '楽しかったなあ！', 'また行きたいと思います(^^)']
    """
    sentences = []
    opening = ""
    for piece in _PIECE.findall(_SOFT_BREAK.sub("", text)):
        if len(piece) < (_SHORTEST if piece[-1] in _STOPS else _SHORTEST_WITHOUT_STOP):
            opening = ""
            continue
        hiragana = sum(map(len, _HIRAGANA.findall(piece))) / len(piece)
        if _is_sentence(piece, hiragana):
            sentences.append(opening + piece)
            opening = ""
        else:
            # A line can also break after a noun. A label is shorter than such a clause, or has fewer hiragana.
            opening = piece if len(piece) >= _SHORTEST_WITHOUT_STOP and hiragana >= 0.3 else ""
    return sentences


def _is_sentence(piece: str, hiragana: float) -> bool:
    """Grammar is written in hiragana, so a string of nouns has next to none."""
    if piece[-1] in _STOPS:
        return hiragana >= 0.1
    if hiragana < 0.2:
        return False
    return bool(_PREDICATE.search(piece[-_TAIL:])) or (len(piece) >= _SHORTEST_CLAUSES and "、" in piece)
