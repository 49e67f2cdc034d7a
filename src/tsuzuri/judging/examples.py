"""The few items that a ledger keeps, so that the report can show them."""

import base64
from typing import Any

from tsuzuri.core.documents import Document, plain_text
from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.text.masking import mask_contacts

EXCERPT_CHARACTERS = 200
KEPT_CHARACTERS = 900
KEPT_IMAGES = 4
THUMBNAIL_SIDE = 200
URL_CHARACTERS = 500


def rejected_document(document: Document, value: object) -> dict[str, Any]:
    return {
        "url": document["url"][:URL_CHARACTERS],
        "title": _shown(document["title"], EXCERPT_CHARACTERS),
        "text": _shown(plain_text(document["segments"] or []), EXCERPT_CHARACTERS),
        "value": value,
    }


def rejected_image(url: str, page_url: str, value: object) -> dict[str, Any]:
    """No pixels: an image that was rejected for its size has not been checked for anything else."""
    return {"url": url[:URL_CHARACTERS], "page_url": page_url[:URL_CHARACTERS], "value": value}


def kept_document(final: FinalDocument, title: str) -> dict[str, Any]:
    """The beginning of the document, with thumbnails as base64 JPEG."""
    images = {image["url"]: image for image in final["images"]}
    shown: list[dict[str, Any]] = []
    characters = pictures = 0
    for segment in final["segments"]:
        if characters >= KEPT_CHARACTERS or (segment["url"] and pictures == KEPT_IMAGES):
            break
        text = _shown(segment["text"], EXCERPT_CHARACTERS if segment["url"] else KEPT_CHARACTERS - characters)
        if segment["url"]:
            from tsuzuri.images.decoding import to_jpeg
            from tsuzuri.storage.image_bytes import read_image

            thumbnail = to_jpeg(read_image(images[segment["url"]]), THUMBNAIL_SIDE, quality=70)
            shown.append({"kind": "image", "text": text, "jpeg": base64.b64encode(thumbnail).decode()})
            pictures += 1
        else:
            shown.append({"kind": "text", "text": text})
            characters += len(text)
    return {
        "url": final["url"][:URL_CHARACTERS],
        "title": _shown(title, EXCERPT_CHARACTERS),
        "segments": shown,
        "complete": len(shown) == len(final["segments"]) and characters < KEPT_CHARACTERS,
    }


def _shown(text: str, limit: int) -> str:
    # Reports get passed around, so contacts are masked whatever the recipe does.
    masked = mask_contacts(text[: limit + 100])
    return masked if len(masked) <= limit else masked[:limit] + "…"
