"""A judged page as the exports take it."""

from collections.abc import Iterator
from typing import cast

from tsuzuri.core import urls
from tsuzuri.core.captures import capture_of
from tsuzuri.core.documents import Segment, captions
from tsuzuri.core.final_documents import FinalDocument, FinalImage, PictureUse
from tsuzuri.core.ledger import Ledger
from tsuzuri.judging.cleaning import cleaned, sentences_of
from tsuzuri.judging.final_verdicts import FinalVerdict
from tsuzuri.judging.image_judging import ImageVerdict, final_image
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.text.masking import mask_contacts


def final_documents(verdict: FinalVerdict, recipe: RunRecipe, ledger: Ledger | None = None) -> list[FinalDocument]:
    """One for the interleaved exports and then one for `text`, as far as they take it. Without images they share it."""
    interleaved, text = recipe["with_interleaved"] and verdict.goes_to("interleaved"), verdict.goes_to("text")
    forms = [(interleaved, False), (False, text)] if recipe["with_images"] else [(interleaved, text)]
    finals: list[FinalDocument] = []
    for in_interleaved, in_text in filter(any, forms):
        accepted = _accepted(verdict) if in_interleaved else []
        segments = cleaned(verdict.segments, {image.url for image in accepted}, recipe, None if finals else ledger)
        sentences = sentences_of(segments) if in_interleaved else []
        head, signals = verdict.page.head, verdict.page.signals | (verdict.picture_signals if in_interleaved else {})
        finals.append(
            {
                **capture_of(head),
                "title": _title(verdict, recipe),
                "segments": segments,
                "sentences": sentences,
                "images": _final_images(accepted, segments, sentences),
                "removed_lines": verdict.removed_lines,
                "perplexity": signals.get(f"perplexity_{recipe['perplexity_average']}"),
                "signals": {name: value for name, value in signals.items() if value is not None},
                "in_interleaved": in_interleaved,
                "in_text": in_text,
            }
        )
    return finals


def size_of(final: FinalDocument) -> int:
    """Roughly, in bytes."""
    return sum(4 * len(segment["text"]) for segment in final["segments"])


def picture_uses(verdict: FinalVerdict, recipe: RunRecipe) -> Iterator[PictureUse]:
    if not (accepted := _accepted(verdict)):
        return
    head, segments = verdict.page.head, cleaned(verdict.segments, {image.url for image in accepted}, recipe)
    page = {"doc_id": head["doc_id"], "page_url": head["url"], "host": urls.host_of(head["url"]), "date": head["date"]}
    page["title"] = _title(verdict, recipe)
    alts = {segment["url"]: segment["text"] for segment in reversed(segments) if segment["url"] and segment["text"]}
    for image in _final_images(accepted, segments, []):
        yield cast(PictureUse, {**image, **page, "alt": alts.get(image["url"], "")})


def _title(verdict: FinalVerdict, recipe: RunRecipe) -> str:
    title = verdict.page.head["title"]
    return mask_contacts(title) if recipe["mask_contacts"] else title


def _accepted(verdict: FinalVerdict) -> list[ImageVerdict]:
    return [image for image in verdict.images if not image.rejected_by]


def _final_images(
    accepted: list[ImageVerdict], segments: list[Segment], sentences: list[list[str]]
) -> list[FinalImage]:
    described = captions(segments) if accepted else {}
    return [{**final_image(image, sentences), "caption": described.get(image.url)} for image in accepted]
