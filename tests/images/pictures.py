"""Generated pictures. They use integer arithmetic alone, so their pixels are the same on every machine."""

import random
import struct
import zlib
from io import BytesIO

import numpy as np
from PIL import ExifTags, Image, ImageDraw

from tsuzuri.images.decoding import EncodedImage


def scene(seed, size=(320, 240)):
    """Soft discs of random colours on a gradient."""
    draw = random.Random(seed).random
    width, height = size
    y, x = np.ogrid[:height, :width]
    pixels = np.empty((height, width, 3), np.int64)
    for channel in range(3):
        pixels[..., channel] = x * int(draw() * 128) // width + y * int(draw() * 128) // height
    for _ in range(12):
        middle_x, middle_y, radius = int(draw() * width), int(draw() * height), int((0.1 + draw() / 4) * min(size)) + 1
        cover = np.clip(1024 - 1024 * ((x - middle_x) ** 2 + (y - middle_y) ** 2) // radius**2, 0, 256)[..., None]
        pixels += (np.array([int(draw() * 256) for _ in range(3)]) - pixels) * cover // 256
    return Image.fromarray(pixels.astype(np.uint8))


def screenshot(size=(900, 300), ground="white", ink="black", last_word="done"):
    """Lines of small text."""
    picture = Image.new("RGB", size, ground)
    pen = ImageDraw.Draw(picture)
    for top in range(10, size[1] - 40, 20):
        pen.text((10, top), f"$ install --step {top} --into /opt/example"[: 20 + top % 23], ink, font_size=13)
    pen.text((10, size[1] - 24), last_word, ink, font_size=13)
    return picture


def lettered(ground, ink="white"):
    """With a slogan across it."""
    picture = ground.copy()
    ImageDraw.Draw(picture).text((20, picture.height / 4), "SPRING SALE", ink, font_size=min(picture.size) / 2.5)
    return picture


def title_card(size=(1200, 630), ground="ivory", ink="black"):
    picture, (width, height) = Image.new("RGB", size, ground), size
    title = "A walk to the lighthouse\nin the early morning"
    ImageDraw.Draw(picture).text((width / 10, height / 3), title, ink, font_size=width / 16, spacing=width / 50)
    return picture


def encode(picture, kind="PNG", **options):
    stream = BytesIO()
    picture.save(stream, kind, **options)
    return stream.getvalue()


def decode(data, least_side=None):
    with EncodedImage(data).decoded(least_side) as picture:
        return picture.copy()


def exif(orientation=1):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    tags[ExifTags.Base.Artist] = "secret"
    return tags.tobytes()


def difference(a, b):
    assert a.size == b.size
    return np.abs(np.asarray(a, dtype=float) - np.asarray(b, dtype=float)).mean()


def png_that_claims(width, height):
    data = encode(Image.new("RGB", (8, 8)))
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
