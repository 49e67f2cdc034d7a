"""Where a picture's faces are, as it is stored, and blurring them."""

from math import ceil, floor

import numpy as np
from numpy.typing import NDArray
from PIL import Image

MAX_BOXES = 64
BOX_BYTES = 4 * MAX_BOXES
BORDER = 0.2
"""The share of a box's size that is blurred around it, for the hair, the ears and the chin."""
BLURRED_CELLS = 4

Boxes = NDArray[np.float64]
"""A row for each face: left, top, right and bottom, as shares of the picture's width and height."""


def packed(boxes: Boxes) -> bytes:
    """With their borders, a byte for each edge. In a crowd, the last box holds all the faces that have none."""
    if len(boxes) > MAX_BOXES:
        rest = boxes[MAX_BOXES - 1 :]
        boxes = np.vstack([boxes[: MAX_BOXES - 1], [*rest[:, :2].min(axis=0), *rest[:, 2:].max(axis=0)]])
    border = (boxes[:, 2:] - boxes[:, :2]) * BORDER
    edges = np.hstack([np.floor((boxes[:, :2] - border) * 255), np.ceil((boxes[:, 2:] + border) * 255)])
    return edges.clip(0, 255).astype(np.uint8).tobytes()


def blur(picture: Image.Image, face_boxes: bytes) -> None:
    """In place. Each box is averaged into a few cells, so nothing is left that sharpening could bring back."""
    for left, top, right, bottom in np.frombuffer(face_boxes.ljust(BOX_BYTES, b"\0"), np.uint8).reshape(-1, 4) / 255:
        corner = floor(left * picture.width), floor(top * picture.height)
        face = picture.crop((*corner, ceil(right * picture.width), ceil(bottom * picture.height)))
        if min(face.size):
            cells = face.resize((BLURRED_CELLS, BLURRED_CELLS), Image.Resampling.BOX)
            picture.paste(cells.resize(face.size, Image.Resampling.BICUBIC), corner)
