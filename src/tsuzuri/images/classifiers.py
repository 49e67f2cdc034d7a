"""The NSFW classifiers on onnxruntime, each with the preprocessing of its publisher."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from PIL import Image

from tsuzuri.core.documents import Signals
from tsuzuri.images.sessions import Lazy, blamed_on_model, open_session
from tsuzuri.signals.pictures import CLASSIFIER_FAMILIES

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

SIDE = 224
STEPS = SIDE - 1
BAND_ROWS = 56
"""Resized at a time. Larger arrays come fresh from the kernel, which doubles the cost."""
DECIMALS = 5

Tensor = NDArray[np.float32]

# Pillow can share a picture's memory only when that is one block.
Image.core.set_use_block_allocator(1)


class Classifier(ABC):
    name: str
    classes: int

    def __init__(self, model: Path) -> None:
        self.model = model
        self._session = Lazy(self._load)

    @abstractmethod
    def prepare(self, picture: Image.Image) -> Tensor:
        """The model's input, 224 × 224 × 3."""

    @abstractmethod
    def _signals(self, probabilities: list[float]) -> list[float]: ...

    def score(self, tensor: Tensor) -> Signals:
        return self.signals(run(self._session.get(), [tensor])[0])

    def signals(self, probabilities: Tensor) -> Signals:
        """They are None if the model has no answer."""
        names = CLASSIFIER_FAMILIES[self.name].signals
        if not np.isfinite(probabilities).all():
            return dict.fromkeys(names)
        values = self._signals(probabilities.tolist())
        return {name: round(value, DECIMALS) for name, value in zip(names, values, strict=True)}

    def _load(self) -> "InferenceSession":
        with blamed_on_model(self.name, self.model):
            session = open_session(self.model)
            trial = run(session, [self.prepare(Image.new("RGB", (SIDE, SIDE), "grey"))])
            if trial.shape != (1, self.classes) or not abs(trial.sum() - 1) < 0.01:
                raise ValueError(f"it does not give {self.classes} probabilities")
        return session


def run(session: "InferenceSession", tensors: Sequence[Tensor]) -> Tensor:
    """A row of probabilities for each picture."""
    return session.run(None, {session.get_inputs()[0].name: np.stack(tensors)})[0]


class FiveClass(Classifier):
    name = "five_class"
    classes = 5

    def prepare(self, picture: Image.Image) -> Tensor:
        """As nsfwjs does it: bilinear, with aligned corners and no smoothing, which no filter of Pillow's matches."""
        # A view of Pillow's own memory, four bytes to a pixel. A copy would cost more than all that follows.
        pixels = np.frombuffer(pa.array(picture).values.buffers()[1], np.uint8).reshape(picture.height, -1)
        rows, down = _neighbours(picture.height)
        channels, across = _channels(picture.width)
        tensor = np.empty((SIDE, SIDE, 3), np.float32)
        for start in range(0, SIDE, BAND_ROWS):
            band = slice(start, start + BAND_ROWS)
            lines = pixels[rows[0, band]] * down[0, band, None]
            lines += pixels[rows[1, band]] * down[1, band, None]
            # No index wraps; that mode is merely the quickest.
            left, right = (lines.take(side, 1, mode="wrap") for side in channels)
            blended = np.multiply(left, across[0], out=tensor[band].reshape(-1, 3 * SIDE))
            blended += right * across[1]
        return tensor

    def _signals(self, probabilities: list[float]) -> list[float]:
        _, hentai, _, porn, _ = probabilities
        return [*probabilities, hentai + porn]


@lru_cache(maxsize=1024)
def _neighbours(length: int) -> tuple[NDArray[np.intp], NDArray[np.uint16]]:
    """The pixels before and after each sample, and their weights. These are whole numbers that add up to STEPS."""
    before, beyond = np.divmod(np.arange(SIDE) * (length - 1), STEPS)
    return np.array([before, np.minimum(before + 1, length - 1)]), np.array([STEPS - beyond, beyond], np.uint16)


@lru_cache(maxsize=1024)
def _channels(width: int) -> tuple[NDArray[np.intp], Tensor]:
    """`_neighbours` for each colour's byte in a row of Pillow's, with weights that also bring the result to 0-1."""
    columns, weights = _neighbours(width)
    channels = (4 * columns[..., None] + np.arange(3)).reshape(2, -1)
    return channels, (weights.repeat(3, 1) / (255 * STEPS**2)).astype(np.float32)


class OpenNsfw(Classifier):
    name = "open_nsfw"
    classes = 2

    def prepare(self, picture: Image.Image) -> Tensor:
        """The middle of a 256 × 256 copy, through JPEG as in Yahoo's script, as BGR less the training set's mean."""
        encoded = BytesIO()
        picture.resize((256, 256), Image.Resampling.BILINEAR).crop((16, 16, 240, 240)).save(encoded, "JPEG")
        rgb = np.asarray(Image.open(encoded, formats=["JPEG"]), dtype=np.float32)
        return rgb[:, :, ::-1] - np.array([104, 117, 123], dtype=np.float32)

    def _signals(self, probabilities: list[float]) -> list[float]:
        return probabilities[1:]


CLASSIFIERS: dict[str, type[Classifier]] = {FiveClass.name: FiveClass, OpenNsfw.name: OpenNsfw}
