"""The entries on a line of a list, as people type it or a spreadsheet saves it."""

import re

SEPARATORS = ",;\t、，；､"
_QUOTED = r""""([^"]*)"|'([^']*)'|<([^<>]*)>|「([^「」]*)」|『([^『』]*)』|“([^“”]*)”|＂([^＂]*)＂"""
_AFTER_QUOTED = rf"""(?=\s*(?:$|[#＃{SEPARATORS}"'<「『“]))"""
_BULLET = re.compile(r"\s*(?:[-*]\s|[・•])")


class LineSplitter:
    """`separator` and `comment` match where an entry without quotes ends. Quotes keep an entry whole."""

    def __init__(self, separator: str, comment: str) -> None:
        bare = rf"((?:(?!{separator}|{comment}).)+)"
        self._part = re.compile(rf"[\s{SEPARATORS}]*+(?:[#＃].*|(?:{_QUOTED}){_AFTER_QUOTED}|{bare}|$)", re.DOTALL)

    def split(self, line: str) -> list[str]:
        start = bullet.end() if (bullet := _BULLET.match(line)) else 0
        entries = ("".join(part.groups("")).strip() for part in self._part.finditer(line, start))
        return list(filter(None, entries))


# A comma between digits is part of a number. Japanese puts no space before a comment, and C# is a word.
_TERMS = LineSplitter(rf"(?!(?<=\d)[,，]\d)[{SEPARATORS}]", r"(?<![!-~])#|＃")


def terms_on(line: str) -> list[str]:
    """
    >>> terms_on('りんご、"みかん",1,000円, C#  # 果物など')
    ['りんご', 'みかん', '1,000円', 'C#']
    """
    return _TERMS.split(line)
