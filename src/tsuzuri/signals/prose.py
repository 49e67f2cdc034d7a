"""Prose measured as prose: headings, links, labels, code and figures are not sentences."""

import re
from dataclasses import dataclass

from tsuzuri.core.documents import CELL_BREAK, Segment, Signals
from tsuzuri.signals.family import Family, Reading, ratio
from tsuzuri.text.prose import prose_sentences

_LINK = 0.7
_ENOUGH_PARTS = 100
_REQUEST = re.compile("ください|下さい|いたします|致します|お願い|ございます|ております|こちら")
_DECORATION = re.compile("[\u2190-\u2bff\U0001f000-\U0001faff]")


@dataclass(frozen=True)
class Prose:
    blocks: list[Segment]
    """All but code and formulas."""
    lines: list[str]
    """Of those blocks, tables left out."""
    running_text: str
    """Lists left out too."""
    sentences: list[str]
    """One that recurs stands once."""
    size: int
    """Their characters."""
    longest_passage: int


def read_prose(reading: Reading) -> Prose:
    """For `Reading.shared`."""
    blocks = [each for each in reading.blocks if each["role"] not in ("code", "formula")]
    passages: list[list[str]] = [[]]
    for block in blocks:
        if block["role"] != "heading" and block["linked"] <= _LINK * len(block["text"]):
            passages[-1].append(block["text"])
        elif passages[-1]:
            passages.append([])
    sentences: dict[str, None] = {}
    sizes = []
    for passage in passages:
        found = dict.fromkeys(prose_sentences("\n".join(passage).replace(CELL_BREAK, "\n")))
        sizes.append(sum(len(sentence) for sentence in found if sentence not in sentences))
        sentences |= found
    lines = "\n".join(block["text"] for block in blocks if block["role"] != "table_row").split("\n")
    running = "\n".join(block["text"] for block in blocks if block["role"] not in ("list_item", "table_row"))
    return Prose(blocks, lines, running, list(sentences), sum(sizes), max(sizes))


def share_matching(pattern: re.Pattern[str], parts: list[str]) -> float:
    """By characters. Of a long text, evenly spaced parts are enough."""
    parts = parts[:: len(parts) // _ENOUGH_PARTS + 1]
    return ratio(sum(map(len, filter(pattern.search, parts))), sum(map(len, parts)))


def _measure(reading: Reading) -> Signals:
    prose = reading.shared(read_prose)
    headline = sum(len(block["text"]) for block in prose.blocks[:2] if block["role"] == "heading")
    running = len(prose.running_text) - prose.running_text.count("\n") - headline
    share = ratio(prose.size, max(running, prose.size))
    return {
        "prose_characters": prose.size,
        "prose_share": share,
        "solid_prose": prose.size * share,
        "prose_sentence_length": prose.size / len(prose.sentences) if prose.size else None,
        "longest_passage": prose.longest_passage,
        "request_share": share_matching(_REQUEST, prose.sentences),
        "decoration_share": ratio(len(_DECORATION.findall("".join(prose.sentences))), prose.size),
    }


FAMILY = Family(
    on="document",
    signals={
        "prose_characters": "Characters in Japanese sentences, each sentence counted once",
        "prose_share": "Share of Japanese sentences in the text outside the headline, code, lists and tables",
        "solid_prose": "Characters in Japanese sentences, times their share of the text, so less among fragments",
        "prose_sentence_length": "Mean characters in a Japanese sentence, joined where lines break it",
        "longest_passage": "Most characters of prose between one heading or link and the next",
        "request_share": "Share of the prose that asks, directs or addresses a customer",
        "decoration_share": "Share of the prose that is symbols and emoji",
    },
    prepare=lambda _: _measure,
)
