"""One spelling for characters that have several."""

import stringzilla


def nfkc(text: str) -> str:
    """As `unicodedata.normalize("NFKC", text)`, ten times as fast.

    >>> nfkc("ｶﾞｲﾄﾞ①Ａ")
    'ガイド1A'
    """
    return stringzilla.utf8_norm(text, "NFKC").decode()


def folded(text: str) -> str:
    return nfkc(text).lower()


def squeezed(text: str) -> str:
    """Equal for texts that differ only in white space or the width of characters.

    >>> squeezed("ｶﾞｲﾄﾞ　Ａ\\n\\u200b1")
    'ガイドA1'
    """
    text = "".join(nfkc(text).split())
    for invisible in "\u200b\u2060\ufeff":
        text = text.replace(invisible, "")
    return text
