"""Lines and paragraphs that a document repeats."""

from tsuzuri.signals.family import Family, Reading, ratio


def _measure(reading: Reading) -> dict[str, float]:
    return _repeats("line", reading.text.split("\n")) | _repeats("paragraph", reading.paragraphs)


def _repeats(unit: str, parts: list[str]) -> dict[str, float]:
    parts = list(filter(str.strip, parts))
    distinct = set(parts)
    characters = sum(map(len, parts))
    return {
        f"repeated_{unit}s": ratio(len(parts) - len(distinct), len(parts)),
        f"repeated_{unit}_characters": ratio(characters - sum(map(len, distinct)), characters),
    }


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
