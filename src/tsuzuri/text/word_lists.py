"""HojiChar's word lists."""

from collections.abc import Mapping, Sequence

from tsuzuri.core.locations import package_file

_LIST_FILES = {
    "adult_ja": "adult_keywords_ja.txt",
    "adult_en": "adult_keywords_en.txt",
    "discrimination": "discrimination_keywords_ja.txt",
    "violence": "violence_keywords_ja.txt",
}


def _terms(file: str) -> list[str]:
    lines = package_file("hojichar", f"dict/{file}").read_text(encoding="utf-8").split("\n")
    return [line.strip() for line in lines if line]


def word_lists(added: Mapping[str, Sequence[str]] = {}) -> dict[str, list[str]]:
    """By name, each with the terms that are added to it."""
    return {name: [*_terms(file), *added.get(name, ())] for name, file in _LIST_FILES.items()}
