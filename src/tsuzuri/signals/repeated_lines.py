"""Lines and paragraphs that a document repeats."""

from collections import Counter

from tsuzuri.signals.family import Family, Reading, ratio

_NOTABLE = 0.1


def _measure(reading: Reading) -> dict[str, float]:
    return _repeats(reading, "line", reading.text.split("\n")) | _repeats(reading, "paragraph", reading.paragraphs)


def _repeats(reading: Reading, unit: str, parts: list[str]) -> dict[str, float]:
    parts = list(filter(str.strip, parts))
    distinct = set(parts)
    characters = sum(map(len, parts))
    signals = {
        f"repeated_{unit}s": ratio(len(parts) - len(distinct), len(parts)),
        f"repeated_{unit}_characters": ratio(characters - sum(map(len, distinct)), characters),
    }
    if max(signals.values()) > _NOTABLE:
        from tsuzuri.text.masking import mask_contacts

        reading.evidence |= dict.fromkeys(signals, mask_contacts(Counter(parts).most_common(1)[0][0])[:60])
    return signals


FAMILY = Family(
    on="document",
    signals={
        "repeated_lines": "Share of lines that repeat an earlier line",
        "repeated_paragraphs": "Share of paragraphs that repeat an earlier paragraph",
        "repeated_line_characters": "Share of characters in repeated lines",
        "repeated_paragraph_characters": "Share of characters in repeated paragraphs",
    },
    prepare=lambda _: _measure,
)
