"""A document as the exports take it."""

from typing import NotRequired, TypedDict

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
    caption: str | None
    signals: dict[str, float]
    similarities: list[float] | None
    """The cosine with each of the document's sentences, if the run has `models.similarity`."""
    face_boxes: bytes | None
    """What `export_options.blur_faces` blurs wherever the picture is shown. `images.blurring` gives the format."""


class PictureUse(FinalImage):
    """An accepted image on one page, for `pairs`."""

    doc_id: str
    page_url: str
    title: str
    host: str
    date: str | None
    warc_filename: str | None
    warc_offset: int | None
    warc_length: int | None
    alt: str
    split_key: int
    removed_lines: list[int]


class FinalDocument(Capture):
    """A document that at least one export takes: cleaned, with only its accepted images among `segments`.

    `sentences` runs parallel to `segments` (empty for an image), and `images` lists each image URL once.
    `removed_lines` holds the hashes of the junk lines and recurring lines that were taken out.
    """

    title: str
    segments: list[Segment]
    sentences: list[list[str]]
    images: list[FinalImage]
    removed_lines: list[int]
    perplexity: float | None
    signals: dict[str, float]
    """All that were measured, of the cleaned text."""
    in_interleaved: bool
    in_text: bool
    topic: str | None
    copies: int
    """How many documents of the run it stands for, itself among them."""
    split_key: int
    """For `splits.side`. All its copies have the same."""
    carried: str | None
    token_ids: NotRequired[bytes]
    """Not stored with it. `exports.reading` adds them from the table of `count_tokens`."""
