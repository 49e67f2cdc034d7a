"""The signals of an image, and of a document's images together. `tsuzuri.images` and `tsuzuri.judging` measure them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tsuzuri.core.documents import Signals
from tsuzuri.signals.family import Family, Subject

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True, eq=False, kw_only=True)
class PixelFamily(Family):
    """Signals that one function reads off a decoded picture. Declaring one in this package is all that it takes."""

    on: Subject = "pixels"
    measure: Callable[["Image"], Signals]
    """It must not change the picture, which may be a large JPEG at reduced scale. Threads call it at once."""
    libraries: tuple[str, ...] = ("pillow",)


HEADER = Family(
    on="header",
    signals={
        "width": "Width of the upright picture, in pixels",
        "height": "Height of the upright picture, in pixels",
        "short_side": "The smaller of width and height",
        "long_side": "The larger of width and height",
        "aspect_ratio": "Width divided by height",
    },
)

# A signal on "pixels" is measured only for an image whose size some recipe accepts.
CHECKS = Family(
    on="pixels",
    signals={
        "scored": "1 when every configured classifier gave a score, else 0",
        "quick_score": "1 when the five-class scores are only the quick model's estimates, 0 when they are exact",
        "excluded": "1 when the picture is on the exclusion list, else 0",
    },
)

APPEARANCE = Family(
    on="pixels", signals={"blankness": "Share of the picture that has its median colour"}, libraries=("pillow",)
)
"""The perceptual hashes are measured with it, and share its revision."""

FIVE_CLASS = Family(
    on="pixels",
    signals={
        "drawings": "Five-class model: probability of a harmless drawing",
        "hentai": "Five-class model: probability of a pornographic drawing",
        "neutral": "Five-class model: probability of a harmless photograph",
        "porn": "Five-class model: probability of a pornographic photograph",
        "sexy": "Five-class model: probability of a suggestive photograph",
        "hentai_or_porn": "Five-class model: the sum of hentai and porn",
    },
    libraries=("onnxruntime", "pillow"),
)

OPEN_NSFW = Family(
    on="pixels",
    signals={"open_nsfw": "Yahoo's open_nsfw: probability of pornography"},
    libraries=("onnxruntime", "pillow"),
)

CLASSIFIER_FAMILIES = {"five_class": FIVE_CLASS, "open_nsfw": OPEN_NSFW}

FACES = Family(
    on="pixels",
    signals={"faces": "Faces that the detector finds in the picture"},
    libraries=("onnxruntime", "pillow"),
    on_demand=True,
)

REPEATS = Family(
    on="placed_image",
    signals={
        "picture_documents": "Documents of the run that hold the same picture, under any URL",
        "repeated_picture": "1 when an earlier image of the document has nearly the same 64-bit hash, else 0",
        "confirmed_repeat": "1 when an earlier image of the document has nearly the same hash and pixels, else 0",
    },
    libraries=("pillow",),
)

SIMILARITY = Family(
    on="placed_image",
    signals={
        "similarity": "The picture's highest cosine with its caption and the four nearest sentences",
        "caption_similarity": "The picture's cosine with its caption",
        "alt_similarity": "The picture's cosine with its alt text",
    },
)
"""Measured with `models.similarity`, for an image that passes every other criterion."""

DOCUMENT = Family(
    on="document_pictures",
    signals={
        "pictures": "Pictures that the document keeps",
        "characters_per_picture": "Characters of the document's text for each picture that it keeps",
        "lone_title_card": "The `title_card` score of a document's only picture, or 0 if it keeps several",
        "lost_picture_share": "Share of the document's pictures that were lost, without banners, icons and repeats",
        "lost_step_share": "Share of a document's runs of pictures that were lost whole, or 0 if under three were",
    },
)
