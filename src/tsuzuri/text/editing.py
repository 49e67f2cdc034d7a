"""The changes between an extracted document and its exported form. `regenerate` replays them."""

from collections.abc import Callable, Container
from itertools import accumulate, compress

from xxhash import xxh3_64_intdigest

from tsuzuri.core.documents import Segment, by_paragraph, joined, plain_text
from tsuzuri.text.masking import mask_paragraphs


def line_hash(line: str) -> int:
    return xxh3_64_intdigest(line.strip().encode())


def without_lines(segments: list[Segment], hashes: Container[int]) -> list[Segment]:
    """Remove the lines with these hashes, also where an image stands inside one. All images stay."""
    edited: list[Segment] = []
    for paragraph in by_paragraph(segments):
        lines = plain_text(paragraph).split("\n")
        stays = [line_hash(line) not in hashes for line in lines]
        if all(stays):
            edited += paragraph
            continue
        # Each line owns the break before it; the first line that stays gives its own up below.
        kept = [keep for line, stay in zip(lines, stays, strict=True) for keep in [stay] * (len(line) + 1)][1:]
        pieces = [(s["joiner"] or "") + s["text"] if s["kind"] == "text" else "" for s in paragraph]
        begun = False
        for segment, piece, end in zip(paragraph, pieces, accumulate(map(len, pieces)), strict=True):
            text = "".join(compress(piece, kept[end - len(piece) : end]))
            if segment["kind"] == "image":
                edited.append(segment)
            elif body := text.lstrip("\n") if not begun else text.lstrip("\n "):
                edited.append({**segment, "text": body, "joiner": text[: -len(body)] if begun else None})
                begun = True
    return edited


def with_images(
    segments: list[Segment], accepted: Container[str], first_use_only: bool, drop_captions: bool = False
) -> list[Segment]:
    """Drop the other images, and join again the text that they had split.

    With `drop_captions`, a caption goes too unless one of its pictures stays where it stood.
    """
    runs: list[list[Segment]] = []
    seen: set[str] = set()
    dropped_repeats: set[str] = set()
    for segment in segments:
        pictures = segment["pictures"]
        if url := segment["url"]:
            if first_use_only and url in seen:
                dropped_repeats.add(url)
            elif url in accepted:
                runs.append([segment])
                seen.add(url)
        elif (
            drop_captions and pictures is not None and all(u not in accepted or u in dropped_repeats for u in pictures)
        ):
            continue
        elif segment["joiner"] is not None and runs and runs[-1][0]["kind"] == "text":
            runs[-1].append(segment)
        else:
            runs.append([segment])
    return list(map(joined, runs))


def masked(segments: list[Segment], mask: Callable[[list[str]], list[str]] = mask_paragraphs) -> list[Segment]:
    """The images' alt texts are masked apart, so that an image does not part a label from its value."""
    texts = {
        kind: iter(mask([each["text"] for each in segments if each["kind"] == kind])) for kind in ("text", "image")
    }
    return [
        segment if (text := next(texts[segment["kind"]])) == segment["text"] else {**segment, "text": text}
        for segment in segments
    ]
