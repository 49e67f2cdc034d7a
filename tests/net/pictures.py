"""Small real images."""

import io
import random

from PIL import Image


def picture(seed=0, format="JPEG", side=32):
    stream = io.BytesIO()
    Image.frombytes("RGB", (side, side), random.Random(seed).randbytes(3 * side * side)).save(stream, format)
    return stream.getvalue()


JPEG = picture()
