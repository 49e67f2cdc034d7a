"""Japanese words, as MeCab finds them with UniDic."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import fugashi

# MeCab crashes on very long input, and its time grows with the square of a run of letters that it does not know.
_PIECE = re.compile(r".{1,1000}(?:[\n。]|\Z)|.{1,1000}", re.DOTALL)


@cache
def _tagger() -> "fugashi.GenericTagger":
    import fugashi
    import unidic_lite

    # Named outright: left to itself, fugashi prefers the full UniDic if that happens to be installed.
    return fugashi.GenericTagger(f'-Owakati -r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}"')


def tokenise(text: str) -> list[str]:
    """Words and punctuation marks, without white space.

    >>> tokenise("東京は 晴れ。")
    ['東京', 'は', '晴れ', '。']
    """
    # MeCab would take a NUL for the end of the text.
    return " ".join(map(_tagger().parse, _PIECE.findall(text.replace("\0", " ")))).split()
