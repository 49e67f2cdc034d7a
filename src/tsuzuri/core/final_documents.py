"""A document as the exports take it."""

from typing import TypedDict

from tsuzuri.core.captures import Capture
from tsuzuri.core.documents import Segment


class ImageRef(TypedDict):
    """Where an image's original bytes lie: in a pack, a tar file or a file of their own."""

    sha256: str
    path: str
    offset: int
    length: int


class FinalImage(ImageRef):
    """An accepted image. Width and height are those of the upright picture."""

    url: str
    width: int
    height: int


class FinalDocument(Capture):
    """A document that at least one export takes: cleaned, with only its accepted images among `segments`.

    `sentences` runs parallel to `segments` (empty for an image), and `images` lists each image URL once.
    `removed_lines` holds the hashes of the recurring lines that were taken out.
    """

    segments: list[Segment]
    sentences: list[list[str]]
    images: list[FinalImage]
    removed_lines: list[int]
    perplexity: float | None
    in_interleaved: bool
    in_text: bool
