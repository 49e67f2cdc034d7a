"""Finding faces with YuNet."""

from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tsuzuri.images.blurring import Boxes
from tsuzuri.images.sessions import Lazy, blamed_on_model, open_session

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

STRIDES = (8, 16, 32)
"""The model proposes a face for each cell of three grids."""
NEAR_SIDES = 640, 1280
FAR_SIDE = 320
"""The model knows faces of 10 to 300 pixels, so it sees each picture twice, with its longer side scaled to these."""
LEAST_CONFIDENCE = 0.6
SAME_FACE = 0.5
"""Two boxes show one face when they share this much of the smaller."""


class FaceDetector:
    def __init__(self, model: Path) -> None:
        self._model, self._session = model, Lazy(self._load)

    def find(self, picture: Image.Image) -> Boxes:
        sides = int(np.clip(max(picture.size), *NEAR_SIDES)), FAR_SIDE
        proposals = np.concatenate([_proposals(self._session.get(), picture, side) for side in sides])
        return _distinct(proposals[np.argsort(-proposals[:, 4], kind="stable"), :4]).clip(0, 1)

    def _load(self) -> "InferenceSession":
        import onnx

        with blamed_on_model("faces", self._model):
            # The file declares 640 × 640, but its layers take any size.
            model = onnx.load(self._model)
            del model.graph.value_info[:]
            for value in (*model.graph.input, *model.graph.output):
                value.type.tensor_type.ClearField("shape")
            session = open_session(model.SerializeToString())
            _proposals(session, Image.new("RGB", (64, 64)), 64)
        return session


def _proposals(session: "InferenceSession", picture: Image.Image, longest_side: int) -> NDArray[np.float64]:
    """Boxes, with the confidence as a fifth column."""
    width, height = (max(1, round(side * longest_side / max(picture.size))) for side in picture.size)
    padded = [ceil(side / STRIDES[-1]) * STRIDES[-1] for side in (height, width)]
    pixels = np.zeros((1, 3, *padded), np.float32)
    blue_first = np.asarray(picture.resize((width, height), Image.Resampling.BILINEAR)).transpose(2, 0, 1)[::-1]
    pixels[0, :, :height, :width] = blue_first
    names = [f"{kind}_{stride}" for stride in STRIDES for kind in ("cls", "obj", "bbox")]
    outputs = iter(session.run(names, {session.get_inputs()[0].name: pixels}))
    found = []
    for stride, is_face, is_object, shapes in zip(STRIDES, outputs, outputs, outputs, strict=True):
        confidence = np.sqrt(is_face * is_object).ravel()
        cells = np.flatnonzero(confidence >= LEAST_CONFIDENCE)
        rows, columns = np.divmod(cells, padded[1] // stride)
        middles = (np.column_stack([columns, rows]) + shapes[0, cells, :2]) * stride / (width, height)
        halves = np.exp(shapes[0, cells, 2:]) * stride / 2 / (width, height)
        found.append(np.column_stack([middles - halves, middles + halves, confidence[cells]]))
    return np.concatenate(found)


def _distinct(boxes: Boxes) -> Boxes:
    """Of the boxes around one face, the first."""
    kept = []
    while len(boxes):
        kept.append(first := boxes[0])
        boxes = boxes[1:]
        shared = (np.minimum(boxes[:, 2:], first[2:]) - np.maximum(boxes[:, :2], first[:2])).clip(0).prod(axis=1)
        smaller = np.minimum((boxes[:, 2:] - boxes[:, :2]).prod(axis=1), (first[2:] - first[:2]).prod())
        boxes = boxes[shared < SAME_FACE * smaller]
    return np.array(kept).reshape(-1, 4)
