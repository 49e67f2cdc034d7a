"""Sentence splitting with the boundaries of Bunkai 1.5.7 (without its line-break model), in linear time.

Bunkai analyses the morphology of the whole text, yet needs it only where a particle may follow a boundary.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from tsuzuri.text.tokens import tokenise

_STOPS = "。．.！!？?"
_STOP = re.compile(rf"[{_STOPS}][{_STOPS}]*\s*")
_NUMERAL = r"[\d〇一二三四五六七八九十百千万億兆京]"
_INNER_DOT = re.compile(
    rf"(?<={_NUMERAL}[.．]){_NUMERAL}|(?<=[A-Za-z0-9][.．])[A-Za-z0-9]|(?<=[NnＮｎ][OoＯｏ][.．])\d"
)
_FLOURISH = re.compile(f"[…★☆♪][…★☆♪]*[{_STOPS}]?")
_FEELING = re.compile("[(（](?:[喜嬉怒悲憂苦恥焦驚謎汗涙爆笑泣照]|笑い|泣き|怒り|照れ|わら)[)）]")
_LINE_BREAK = re.compile(r"\n\s*")
_REST_OF_LINE_IS_BLANK = re.compile(r"[^\S\n]*\n")

# A face such as (^_^)/ is drawn with symbols, the letters of other scripts, and two kanji.
_STROKES = r"!-/:-@\[-`{-~！-／：-＠［-｀｛-～\xa1-\u2fff一艸"
_STROKE_RUN = re.compile(f"[{_STROKES}]+")
_FROM_BRACKET = re.compile(f"[(（][{_STROKES}0-9A-Za-z０-９Ａ-Ｚａ-ｚ]+")

# The emoji in Unicode 14's groups "Smileys & Emotion" and "Symbols". Those of things and people end no sentence.
_CLOSING_EMOJI = re.compile(
    "[©®‼⁉™ℹ↔-↙↩-↪⏏⏩-⏯⏸-⏺Ⓜ▪-▫▶◀◻-◾☑☠☢-☣☦☪☮-☯"
    "☸-☺♀♂♈-♓♻♾-♿⚕⚛-⚜⚠⚧⚪-⚫⛎⛔✅✔✖✝✡✳-✴❇❌❎"
    "❓-❕❗❣-❤➕-➗➡➰➿⤴-⤵⬅-⬇⬛-⬜⭕〰〽㊗㊙🅰-🅱🅾-🅿🆎🆑-🆚🈁-🈂🈚🈯"
    "🈲-🈺🉐-🉑🎦🏧👹-👻👽-💀💋-💌💓-💠💢-💦💨-💩💫-💭💯💱-💲📛📳-📶🔀-🔆🔘-🔤🔯-🔽🕉🕎🕳🖤"
    "🗨🗯😀-🙄🙈-🙊🚫🚭-🚱🚳🚷-🚼🚾🛂-🛅🛐🟠-🟫🟰🤍-🤎🤐-🤗🤠-🤥🤧-🤯🥰-🥶🥸-🥺🧐🧡🫠-🫥]"
)
_SYMBOLS = "©®\u203c-\u2b55〰〽㊗㊙\U0001f000-\U0001faff"
_MAYBE_EMOJI = re.compile(f"[{_SYMBOLS}][{_SYMBOLS}]*")
# How a flourish, a feeling, a face and an emoji begin.
_MAYBE_ORNAMENT = re.compile(f"[…(（{_SYMBOLS}]")

# What makes the words before it a quotation, as in 「行く？と聞いた」.
_PARTICLE = re.compile("って|など|[てのとに]|(?:くらい(?=の|で[すし])|も(?=あり)|ほど(?=でし))")
# Single words in Bunkai's dictionary, IPADIC, that UniDic splits after a particle.
_COMPOUND = re.compile(
    "っ?て(?:か|いう)|のに|ので(?![すし])|と(?:か|して(?![いお])|しまして|いった|いいます|いうのも|も|共に)|"
    "に(?:て|ついて|つき|つれ|よ[っり]|よる(?!と)|お[いけ]|とって|(?:あた|当た|わた)[っりる]|かけて|対[しす]|関[しす]|際し|従[いうっ])"
)


def split_sentences(text: str) -> list[str]:
    """The sentences, which together hold every character of the text.

    >>> split_sentences("晴れです。とても暑い！ 行く？と聞いた(^_^)No.1は3.5畳")
    ['晴れです。', 'とても暑い！ ', '行く？と聞いた(^_^)', 'No.1は3.5畳']
    """
    ends = {0, len(text)}
    if "\n" in text:
        ends.update(line_break.end() for line_break in _LINE_BREAK.finditer(text))
    for end in _possible_ends(text):
        if end not in ends and not _REST_OF_LINE_IS_BLANK.match(text, end) and not _particle_follows(text, end):
            ends.add(end)
    return [text[start:end] for start, end in pairwise(sorted(ends))]


def _possible_ends(text: str) -> Iterator[int]:
    for stop in _STOP.finditer(text):
        if not _INNER_DOT.match(text, stop.end()):
            yield stop.end()
    if not _MAYBE_ORNAMENT.search(text):
        return
    for pattern in (_FLOURISH, _FEELING):
        for mark in pattern.finditer(text):
            yield mark.end()
    for run in _FROM_BRACKET.finditer(text):
        closing = run.start() + max(run[0].rfind(")"), run[0].rfind("）"))
        if _STROKE_RUN.search(text, run.start() + 1, max(closing, 0)) and (tail := _STROKE_RUN.match(text, closing)):
            yield tail.end()
    for run in _MAYBE_EMOJI.finditer(text):
        if _CLOSING_EMOJI.search(run[0]):
            yield from _emoji_ends(run[0], run.start())


def _emoji_ends(symbols: str, offset: int) -> Iterator[int]:
    """The end of each run of emoji that holds a closing one."""
    from emoji import EMOJI_DATA

    for is_emoji, group in groupby(symbols, EMOJI_DATA.__contains__):
        run = "".join(group)
        offset += len(run)
        if is_emoji and _CLOSING_EMOJI.search(run):
            yield offset


def _particle_follows(text: str, position: int) -> bool:
    particle = _PARTICLE.match(text, position)
    if not particle or _COMPOUND.match(text, position):
        return False
    # The stop in front tells the tokeniser that a clause has just ended.
    return tokenise("。" + text[position : position + 12])[1] == particle[0]
