"""Telling whether a document shows one picture twice: first by hash, then by pixels."""

from functools import lru_cache
from typing import TYPE_CHECKING

from tsuzuri.core.final_documents import ImageRef

if TYPE_CHECKING:
    from PIL import Image

MAX_DIFFERENT_BITS = 2
HASHES_COMPARED = 500
PIXELS_COMPARED = 8
"""An image is compared with this many of the latest before it, which bounds the work on a huge gallery."""
LONGEST_SIDE = 1280
RESIZED, SAME_SIZE = 4, 2
"""Reducing both pictures so many times smooths away what resizing does to a copy, and what JPEG alone does."""
MAX_DIFFERENCE = 32
"""In levels out of 255, anywhere in the reduced pictures. Real thumbnails differ from their originals by up to 30."""


def similar_hashes(a: str, b: str) -> bool:
    """Whether two 64-bit hashes are so close that one picture may be a resized or re-encoded copy of the other.

    >>> similar_hashes("c3a5000000000000", "c3a5000000000003"), similar_hashes("c3a5000000000000", "3c5a000000000000")
    (True, False)
    """
    return (int(a, 16) ^ int(b, 16)).bit_count() <= MAX_DIFFERENT_BITS


class ShownPictures:
    """The pictures that a document has shown so far."""

    def __init__(self) -> None:
        self._shown: list[tuple[str, ImageRef]] = []

    def add(self, picture_hash: str, ref: ImageRef) -> None:
        self._shown.append((picture_hash, ref))

    def similar_to(self, picture_hash: str) -> list[ImageRef]:
        return [ref for other, ref in self._shown[-HASHES_COMPARED:] if similar_hashes(picture_hash, other)]


def repeats_any(ref: ImageRef, others: list[ImageRef]) -> bool:
    """Screenshots of successive steps have similar hashes, and differ in a corner that only their pixels show."""
    return any(other["sha256"] == ref["sha256"] for other in others) or any(
        _same_pixels(_reduced(ref), _reduced(other)) for other in others[-PIXELS_COMPARED:]
    )


def _same_pixels(a: "Image.Image", b: "Image.Image") -> bool:
    from PIL import Image, ImageChops, ImageOps

    width, height = min(a.size, b.size)
    reduction = SAME_SIZE if a.size == b.size else RESIZED
    size = max(1, width // reduction), max(1, height // reduction)
    # Thumbnails are often cut evenly to other proportions.
    difference = ImageChops.difference(*(ImageOps.fit(each, size, Image.Resampling.BILINEAR) for each in (a, b)))
    return not any(difference.convert("L").histogram()[MAX_DIFFERENCE + 1 :])


def _reduced(ref: ImageRef) -> "Image.Image":
    return _decoded(ref["sha256"], ref["path"], ref["offset"], ref["length"])


@lru_cache(maxsize=PIXELS_COMPARED + 2)
def _decoded(sha256: str, path: str, offset: int, length: int) -> "Image.Image":
    from tsuzuri.images.decoding import EncodedImage
    from tsuzuri.storage.image_bytes import read_image

    data = read_image({"sha256": sha256, "path": path, "offset": offset, "length": length})
    with EncodedImage(data).decoded(LONGEST_SIDE) as picture:
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        return picture.copy()
