"""Prose measured as prose: headings, links, labels, code and figures are not sentences."""

import re
from dataclasses import dataclass

from tsuzuri.core.documents import CELL_BREAK, Segment, text_blocks
from tsuzuri.signals.family import Family, Reading, ratio
from tsuzuri.text.prose import prose_sentences

_VERBATIM = ("code", "formula")
_REQUEST = re.compile("ください|下さい|いたします|致します|お願い|ございます|ております|こちら")
_NARRATION = re.compile("[たね][。｡．！!]|思[いうっ]|ので|けど|ですが|ますが|だが|しかし|ため|という|から、")


@dataclass(frozen=True)
class Prose:
    blocks: list[Segment]
    """All but code and formulas."""
    characters: int
    """Of those blocks, without line breaks."""
    passages: list[list[str]]
    """The sentences between one heading or link and the next. A sentence that recurs stands once."""
    sentences: list[str]


def is_link(block: Segment) -> bool:
    return block["linked"] > 0.7 * len(block["text"])


def read_prose(reading: Reading) -> Prose:
    """For `Reading.shared`."""
    blocks = [block for block in text_blocks(reading.document["segments"] or []) if block["role"] not in _VERBATIM]
    runs: list[list[str]] = [[]]
    for block in blocks:
        if block["role"] != "heading" and not is_link(block):
            runs[-1].append(block["text"])
        elif runs[-1]:
            runs.append([])
    seen: dict[str, None] = {}
    passages = []
    for run in runs:
        found = dict.fromkeys(prose_sentences("\n".join(run).replace(CELL_BREAK, "\n")))
        passages.append([sentence for sentence in found if sentence not in seen])
        seen |= found
    characters = sum(len(block["text"]) - block["text"].count("\n") for block in blocks)
    return Prose(blocks, characters, passages, list(seen))


def share_matching(pattern: re.Pattern[str], parts: list[str]) -> float:
    """By characters."""
    return ratio(sum(map(len, filter(pattern.search, parts))), sum(map(len, parts)))


def _measure(reading: Reading) -> dict[str, float | None]:
    prose = reading.shared(read_prose)
    characters = sum(map(len, prose.sentences))
    return {
        "prose_characters": characters,
        "prose_share": ratio(characters, prose.characters),
        "prose_sentence_length": characters / len(prose.sentences) if characters else None,
        "longest_passage": max(sum(map(len, passage)) for passage in prose.passages),
        "request_share": share_matching(_REQUEST, prose.sentences),
        "narration_share": share_matching(_NARRATION, prose.sentences),
    }


FAMILY = Family(
    on="document",
    signals={
        "prose_characters": "Characters in Japanese sentences, each sentence counted once",
        "prose_share": "Share of the text, code and formulas aside, that is such sentences",
        "prose_sentence_length": "Mean characters in such a sentence, joined where lines break it",
        "longest_passage": "Most characters of prose between one heading or link and the next",
        "request_share": "Share of the prose that asks, directs or addresses a customer",
        "narration_share": "Share of the prose that tells of the past, gives a reason or an opinion",
    },
    prepare=lambda _: _measure,
)
