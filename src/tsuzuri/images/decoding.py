"""The one place where untrusted bytes become a picture, so that an export shows what the classifiers saw.

A picture is the first frame, upright, in 8-bit RGB, with white behind whatever is transparent, and no metadata.
"""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

# A format whose plugin is not imported makes Pillow import all the plugins that it has.
from PIL import (
    AvifImagePlugin,
    BmpImagePlugin,
    ExifTags,
    GifImagePlugin,
    Image,
    JpegImagePlugin,
    PngImagePlugin,
    WebPImagePlugin,
)

from tsuzuri.core.errors import ItemError
from tsuzuri.images import jpeg_segments

MAX_PIXELS = 50_000_000
"""For one picture, and for all that the threads of a process hold together."""
MAX_SIDE = 65_500
"""The most that a JPEG, and so an export, can hold."""
LEAST_SIDE = 640
"""For a model, a JPEG is decoded at a half, a quarter or an eighth of its size when both sides stay this long."""
ERRORS = ("not_an_image", "damaged", "too_many_pixels", "too_many_parts")
"""The reasons of the ItemErrors raised here. Caches store the position, so add new ones at the end."""

_FORMATS = [
    JpegImagePlugin.JpegImageFile.format,
    PngImagePlugin.PngImageFile.format,
    GifImagePlugin.GifImageFile.format,
    WebPImagePlugin.WebPImageFile.format,
    AvifImagePlugin.AvifImageFile.format,
    BmpImagePlugin.BmpImageFile.format,
]
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = {_TURNS[orientation] for orientation in (5, 6, 7, 8)}

# Jobs choose their own number of threads.
AvifImagePlugin.DEFAULT_MAX_THREADS = 1
# Pillow warns about odd metadata and large sizes. Neither is news in a crawl.
warnings.filterwarnings("ignore", module=r"PIL\.")


class _PixelBudget:
    """Makes a thread wait until the pictures in memory leave room for its own."""

    def __init__(self, pixels: int) -> None:
        self._free = pixels
        self._changed = threading.Condition()
        self._queue = threading.Lock()

    @contextmanager
    def hold(self, pixels: int) -> Iterator[None]:
        # The queue keeps small pictures from overtaking a large one for ever.
        with self._queue, self._changed:
            self._changed.wait_for(lambda: self._free >= pixels)
            self._free -= pixels
        try:
            yield
        finally:
            with self._changed:
                self._free += pixels
                self._changed.notify_all()


_budget = _PixelBudget(MAX_PIXELS)


class EncodedImage:
    """An image of which only the header has been read. Width and height are those of the upright picture."""

    def __init__(self, data: bytes) -> None:
        if not any(accepts and accepts(data[:32]) is True for _, accepts in map(Image.OPEN.__getitem__, _FORMATS)):
            raise ItemError("not_an_image")
        with _bad_bytes_named():
            if jpeg_segments.is_jpeg(data):
                jpeg_segments.check(data)
            self._image = Image.open(BytesIO(data), formats=_FORMATS)
        self._turn = _turn_of(self._image)
        self.width, self.height = self._image.size[:: -1 if self._turn in _SIDEWAYS else 1]
        self.is_plain_jpeg = jpeg_segments.is_jpeg(data) and self._image.mode in ("RGB", "L") and self._turn is None

    @contextmanager
    def decoded(self, least_side: int | None = None) -> Iterator[Image.Image]:
        """The picture, once, and only inside the block. A JPEG may be reduced while both sides reach `least_side`."""
        if self.width * self.height > MAX_PIXELS or max(self.width, self.height) > MAX_SIDE:
            raise ItemError("too_many_pixels")
        with _budget.hold(self.width * self.height):
            picture: Image.Image = self._image
            del self._image  # So that each step below frees the one before.
            with _bad_bytes_named():
                if least_side:
                    picture.draft(None, (least_side, least_side))
                picture.load()
                picture = _on_white(_in_eight_bits(picture))
            if self._turn is not None:
                picture = picture.transpose(self._turn)
            picture.info = {}
            try:
                yield picture
            finally:
                picture.close()


def to_jpeg(data: bytes, max_side: int | None = None, quality: int = 90, face_boxes: bytes | None = None) -> bytes:
    """An upright JPEG without metadata and with those faces blurred. One that needs no change is not encoded again."""
    image = EncodedImage(data)
    scale = min(1.0, max_side / max(image.width, image.height)) if max_side else 1.0
    if image.is_plain_jpeg and scale == 1 and not face_boxes:
        return jpeg_segments.without_metadata(data)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    encoded = BytesIO()
    with image.decoded(least_side=2 * min(size)) as picture:
        scaled = picture if picture.size == size else picture.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
        if face_boxes:
            from tsuzuri.images.blurring import blur

            blur(scaled, face_boxes)
        scaled.save(encoded, "JPEG", quality=quality)
    return encoded.getvalue()


@contextmanager
def _bad_bytes_named() -> Iterator[None]:
    try:
        yield
    except (ItemError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise ItemError("too_many_pixels") from None
    except Exception:  # Pillow's decoders report bad bytes with a dozen types of exception.
        raise ItemError("damaged") from None


def _turn_of(image: Image.Image) -> Image.Transpose | None:
    """Not by `getexif`, which decodes a whole PNG in search of EXIF at its end."""
    try:
        exif = Image.Exif()
        exif.load(image.info.get("exif", b""))
        return _TURNS.get(exif.get(ExifTags.Base.Orientation, 1))
    except Exception:  # A browser shows a picture with broken EXIF as it is stored.
        return None


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow scales 16-bit colour, but would clip 16-bit grey to white."""
    if image.mode != "I;16":
        return image
    grey = image.point(lambda value: value / 256).convert("L")
    if (clear := grey.info.pop("transparency", None)) is not None:
        grey.putalpha(image.convert("I").point([255 * (value != clear) for value in range(1 << 16)], "L"))
    return grey


def _on_white(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    layer = image if image.mode == "RGBA" else image.convert("RGBA")
    white = Image.new("RGB", image.size, "white")
    white.paste(layer, mask=layer)
    return white
