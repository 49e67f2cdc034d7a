"""A judged page as the exports take it."""

from collections.abc import Iterator

from tsuzuri.cleaning.documents import as_exported
from tsuzuri.core import urls
from tsuzuri.core.captures import capture_of
from tsuzuri.core.documents import Segment, captions
from tsuzuri.core.final_documents import FinalDocument, FinalImage, PictureUse
from tsuzuri.judging.final_verdicts import FinalVerdict
from tsuzuri.judging.image_judging import ImageVerdict, final_image
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.text.masking import mask_contacts
from tsuzuri.text.sentences import split_sentences


def final_documents(verdict: FinalVerdict, recipe: RunRecipe) -> list[FinalDocument]:
    """One for the interleaved exports and then one for `text`, as far as they take it. Without images they share it."""
    interleaved, text = recipe["with_interleaved"] and verdict.goes_to("interleaved"), verdict.goes_to("text")
    forms = [(interleaved, False), (False, text)] if recipe["with_images"] else [(interleaved, text)]
    finals: list[FinalDocument] = []
    for in_interleaved, in_text in filter(any, forms):
        page, accepted = verdict.page, accepted_pictures(verdict) if in_interleaved else []
        segments = with_pictures(verdict, accepted, recipe)
        sentences = sentences_of(segments) if in_interleaved else []
        signals = page.signals | (verdict.picture_signals if in_interleaved else {})
        finals.append(
            {
                **capture_of(page.head),
                "title": exported_title(verdict, recipe),
                "segments": segments,
                "sentences": sentences,
                "images": _final_images(accepted, segments, sentences),
                "removed_lines": page.removed.hashes,
                "perplexity": signals.get(f"perplexity_{recipe['perplexity_average']}"),
                "signals": {name: value for name, value in signals.items() if value is not None},
                "in_interleaved": in_interleaved,
                "in_text": in_text,
                "topic": page.topic,
                "copies": verdict.copies("interleaved" if in_interleaved else "text") or 1,
                "split_key": verdict.split_key,
                "carried": page.head.get("carried"),
            }
        )
    return finals


def with_pictures(verdict: FinalVerdict, pictures: list[ImageVerdict], recipe: RunRecipe) -> list[Segment]:
    return as_exported(verdict.page.segments, recipe, {image.url for image in pictures}, recipe["first_use_only"])


def sentences_of(segments: list[Segment]) -> list[list[str]]:
    return [split_sentences(segment["text"]) if segment["kind"] == "text" else [] for segment in segments]


def size_of(final: FinalDocument) -> int:
    """Roughly, in bytes."""
    return sum(4 * len(segment["text"]) for segment in final["segments"])


def picture_uses(verdict: FinalVerdict, recipe: RunRecipe) -> Iterator[PictureUse]:
    if not (accepted := accepted_pictures(verdict)):
        return
    head, segments = verdict.page.head, with_pictures(verdict, accepted, recipe)
    title, host = exported_title(verdict, recipe), urls.host_of(head["url"])
    alts = {segment["url"]: segment["text"] for segment in reversed(segments) if segment["url"] and segment["text"]}
    for image in _final_images(accepted, segments, []):
        yield {
            **image,
            "alt": alts.get(image["url"], ""),
            "doc_id": head["doc_id"],
            "page_url": head["url"],
            "date": head["date"],
            "warc_filename": head["warc_filename"],
            "warc_offset": head["warc_offset"],
            "warc_length": head["warc_length"],
            "title": title,
            "host": host,
            "split_key": verdict.split_key,
            "removed_lines": verdict.page.removed.hashes,
        }


def exported_title(verdict: FinalVerdict, recipe: RunRecipe) -> str:
    title = verdict.page.head["title"]
    return mask_contacts(title) if recipe["mask_contacts"] else title


def accepted_pictures(verdict: FinalVerdict) -> list[ImageVerdict]:
    return [image for image in verdict.images if not image.rejected_by]


def _final_images(
    accepted: list[ImageVerdict], segments: list[Segment], sentences: list[list[str]]
) -> list[FinalImage]:
    described = captions(segments) if accepted else {}
    return [{**final_image(image, sentences), "caption": described.get(image.url)} for image in accepted]
