"""A document's segments as they are exported."""

from collections.abc import Container

from tsuzuri.core.documents import Segment
from tsuzuri.core.ledger import Ledger
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.text import editing
from tsuzuri.text.sentences import split_sentences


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
