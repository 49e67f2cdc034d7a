"""The changes between an extracted document and its exported form. `regenerate` replays them."""

from collections.abc import Container, Iterator
from itertools import accumulate

from xxhash import xxh3_64_intdigest

from tsuzuri.core.documents import Segment, plain_text, text_segment
from tsuzuri.text.masking import mask_contacts


def line_hash(line: str) -> int:
    return xxh3_64_intdigest(line.strip().encode())


def without_lines(segments: list[Segment], hashes: Container[int]) -> list[Segment]:
    """Remove the lines with these hashes, also where an image stands inside one. All images stay."""
    edited: list[Segment] = []
    for paragraph in _by_paragraph(segments):
        lines = plain_text(paragraph).split("\n")
        if not any(line_hash(line) in hashes for line in lines):
            edited += paragraph
            continue
        # Each line owns the break before it; the first line that stays gives its own up below.
        kept = [keep for line in lines for keep in [line_hash(line) not in hashes] * (len(line) + 1)][1:]
        pieces = [(s["joiner"] or "") + s["text"] if s["kind"] == "text" else "" for s in paragraph]
        begun = False
        for segment, piece, end in zip(paragraph, pieces, accumulate(map(len, pieces)), strict=True):
            text = "".join(letter for letter, keep in zip(piece, kept[end - len(piece) : end], strict=True) if keep)
            if segment["kind"] == "image":
                edited.append(segment)
            elif body := text.lstrip("\n") if not begun else text.lstrip("\n "):
                edited.append(text_segment(body, text[: -len(body)] if begun else None))
                begun = True
    return edited


def with_images(segments: list[Segment], accepted: Container[str], first_use_only: bool) -> list[Segment]:
    """Drop the other images, and join again the text that they had split."""
    runs: list[list[Segment]] = []
    seen: set[str] = set()
    for segment in segments:
        if url := segment["url"]:
            if url in accepted and not (first_use_only and url in seen):
                runs.append([segment])
                seen.add(url)
        elif segment["joiner"] is not None and runs and runs[-1][0]["kind"] == "text":
            runs[-1].append(segment)
        else:
            runs.append([segment])
    return [run[0] if len(run) == 1 else text_segment(plain_text(run), run[0]["joiner"]) for run in runs]


def masked(segments: list[Segment]) -> list[Segment]:
    return [{**segment, "text": mask_contacts(segment["text"])} for segment in segments]


def _by_paragraph(segments: list[Segment]) -> Iterator[list[Segment]]:
    group: list[Segment] = []
    for segment in segments:
        if segment["kind"] == "text" and segment["joiner"] is None:
            yield group
            group = []
        group.append(segment)
    yield group
