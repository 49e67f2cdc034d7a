"""A document's segments as they are exported."""

from collections.abc import Container
from itertools import zip_longest

from tsuzuri.core.documents import Segment, text_blocks
from tsuzuri.core.ledger import Ledger
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.text import editing
from tsuzuri.text.sentences import split_sentences


def removable_lines(segments: list[Segment], recurring: list[int]) -> list[int]:
    """A site's articles also share the closing braces of their code, and subheadings such as まとめ. Those stay."""
    blocks, removable = text_blocks(segments), set(recurring)
    for block, following in zip_longest(blocks, blocks[1:]):
        is_subheading = block["role"] == "heading" and block["level"] > 1
        if block["role"] in ("code", "formula") or (is_subheading and following and _is_own_text(following, recurring)):
            removable -= {*map(editing.line_hash, block["text"].split("\n"))}
    return sorted(removable)


def _is_own_text(block: Segment, recurring: list[int]) -> bool:
    is_prose = block["role"] != "heading" and 2 * block["linked"] < len(block["text"])
    first_line = block["text"].partition("\n")[0]
    return is_prose and editing.line_hash(first_line) not in recurring


def cleaned(
    segments: list[Segment], accepted: Container[str], recipe: RunRecipe, ledger: Ledger | None = None
) -> list[Segment]:
    """With the accepted images alone, and masked if the recipe masks."""
    segments = editing.with_images(segments, accepted, recipe["first_use_only"], recipe["drop_captions"])
    masked = editing.masked(segments) if recipe["mask_contacts"] else segments
    if ledger and masked != segments:
        ledger.tally("edits", "documents with contacts masked")
    return masked


def sentences_of(segments: list[Segment]) -> list[list[str]]:
    return [split_sentences(segment["text"]) if segment["kind"] == "text" else [] for segment in segments]
