"""The few items that a ledger keeps, so that the report can show them.

Reports get passed around, so contacts are masked here whatever the recipe does.
"""

import base64
import re
from collections.abc import Sequence
from urllib.parse import unquote

from tsuzuri.core.documents import Document, plain_text
from tsuzuri.core.final_documents import FinalDocument, FinalImage, PictureUse
from tsuzuri.core.ledger import Example, ExamplePart
from tsuzuri.text.masking import mask_contacts

EXCERPT_CHARACTERS = 200
KEPT_CHARACTERS = 900
KEPT_IMAGES = 4
THUMBNAIL_SIDE = 200
URL_CHARACTERS = 500

_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")
# A blog's permalink such as /2012/0927123456/ holds a month, a day and a time, and is matched first to be spared.
_URL_PIECE = re.compile(r"(?P<time>(?:19|20)\d\d/0[1-9][0-3]\d[0-2]\d[0-5]\d[0-5]\d\b)|[^/?#&=;,:]+")
_NUMBER = re.compile(r"[+(]?\d[\d\-+(). ]{7,}\d")


def rank(document: Document, failed: Sequence[str], has_text: bool) -> int:
    """Pages with text come first, and of those the ones that one filter alone rejects, which say most about it."""
    return min(len(failed), 7) if has_text else 8 if document["excerpt"] else 9


def rejected_document(document: Document, value: float | str | None, cause: str = "") -> Example:
    """A `value` that is text is the URL of the page that this one copies."""
    text = plain_text(document["segments"] or []) or document.get("excerpt") or ""
    return {
        "url": masked_url(document["url"]),
        "title": _shown(document["title"], EXCERPT_CHARACTERS),
        "text": _shown(text, EXCERPT_CHARACTERS),
        "value": masked_url(value) if isinstance(value, str) else value,
        "cause": _shown(cause, EXCERPT_CHARACTERS),
    }


def rejected_image(url: str, page_url: str, value: float | str | None) -> Example:
    """No pixels: an image that was rejected for its size has not been checked for anything else."""
    return {"url": masked_url(url), "page_url": masked_url(page_url), "value": value}


def kept_document(final: FinalDocument, title: str) -> Example:
    """The beginning of the document, with thumbnails."""
    images = {image["url"]: image for image in final["images"]}
    shown: list[ExamplePart] = []
    characters = pictures = 0
    for segment in final["segments"]:
        if characters >= KEPT_CHARACTERS or (segment["url"] and pictures == KEPT_IMAGES):
            break
        text = _shown(segment["text"], EXCERPT_CHARACTERS if segment["url"] else KEPT_CHARACTERS - characters)
        if segment["url"]:
            shown.append(_thumbnail(images[segment["url"]], text))
            pictures += 1
        else:
            shown.append({"kind": "text", "text": text})
            characters += len(text)
    return {
        "url": masked_url(final["url"]),
        "title": _shown(title, EXCERPT_CHARACTERS),
        "segments": shown,
        "complete": len(shown) == len(final["segments"]) and characters < KEPT_CHARACTERS,
    }


def pair(use: PictureUse, text: str) -> Example:
    return {"url": masked_url(use["url"]), "segments": [_thumbnail(use, _shown(text, EXCERPT_CHARACTERS))]}


def _thumbnail(image: FinalImage, text: str) -> ExamplePart:
    from tsuzuri.images.decoding import to_jpeg
    from tsuzuri.storage.image_bytes import read_image

    jpeg = to_jpeg(read_image(image), THUMBNAIL_SIDE, quality=70, face_boxes=image["face_boxes"])
    return {"kind": "image", "text": text, "jpeg": base64.b64encode(jpeg).decode()}


def masked_url(url: str) -> str:
    """Without a password, and with addresses and phone numbers masked however they are escaped.

    >>> masked_url("https://me:pw@a.example/tel_090-1234-5678.html?to=taro%40b.example&id=20240301")
    'https://a.example/tel_[PHONE].html?to=[EMAIL]&id=20240301'
    """
    return _cut(_masked_pieces(_CREDENTIALS.sub("", url[: 2 * URL_CHARACTERS])), URL_CHARACTERS)


def _masked_pieces(text: str) -> str:
    return _URL_PIECE.sub(lambda piece: piece["time"] or _masked_piece(piece[0]), text)


def _masked_piece(piece: str) -> str:
    decoded = unquote(piece)
    if decoded != piece:
        masked = _masked_pieces(decoded)
        return piece if masked == decoded else masked
    # In running text, digits that touch a letter are a code. In a URL they are as likely a phone number.
    return _NUMBER.sub(_masked_number, mask_contacts(piece))


def _masked_number(number: re.Match[str]) -> str:
    spaced = number[0][0] + number[0][1:].replace("+", " ")
    masked = mask_contacts(spaced)
    return number[0] if masked == spaced else masked


def _shown(text: str, limit: int) -> str:
    return _cut(mask_contacts(text[: limit + 100]), limit)


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"
