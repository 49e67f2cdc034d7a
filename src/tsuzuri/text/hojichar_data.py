"""HojiChar's word lists and special characters, read from its files because importing it takes 0.4 s."""

import ast
import re
import string
from collections.abc import Mapping, Sequence

from tsuzuri.core.locations import package_file

_LIST_FILES = {
    "adult_ja": "adult_keywords_ja.txt",
    "adult_en": "adult_keywords_en.txt",
    "discrimination": "discrimination_keywords_ja.txt",
    "violence": "violence_keywords_ja.txt",
}


def _read(name: str) -> str:
    return package_file("hojichar", name).read_text(encoding="utf-8")


def word_lists(added: Mapping[str, Sequence[str]] = {}) -> dict[str, list[str]]:
    """By name, each with the terms that are added to it."""
    return {
        name: [*(line.strip() for line in _read(f"dict/{file}").split("\n") if line), *added.get(name, ())]
        for name, file in _LIST_FILES.items()
    }


def special_characters() -> set[str]:
    """What its DiscardTooManySpecialToken filter counts. A test compares the two."""
    import emoji

    source = _read("filters/document_filters.py")
    [literal] = re.findall(r"other_special_characters = (\(\n.*?\n +\))\n", source, re.DOTALL)
    single_emoji = (symbol for symbol in emoji.EMOJI_DATA if len(symbol) == 1)
    return {*string.punctuation, *string.whitespace, *ast.literal_eval(literal), *single_emoji}
