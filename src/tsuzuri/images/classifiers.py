"""The NSFW classifiers on onnxruntime, each with the preprocessing of its publisher."""

import threading
from abc import ABC, abstractmethod
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from PIL import Image

from tsuzuri.core.errors import TsuzuriError

SIDE = 224
STEPS = SIDE - 1
BAND_ROWS = 56
"""Resized at a time. Larger arrays come fresh from the kernel, which doubles the cost."""
DECIMALS = 5
GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")

Tensor = NDArray[np.float32]

# Pillow can share a picture's memory only when that is one block.
Image.core.set_use_block_allocator(1)


def choose_providers(available: list[str]) -> list[str]:
    """A GPU when there is one. Never all that are available, as some send the input to a remote service.

    >>> choose_providers(["AzureExecutionProvider", "CPUExecutionProvider", "CUDAExecutionProvider"])
    ['CUDAExecutionProvider', 'CPUExecutionProvider']
    """
    return [*(name for name in GPU_PROVIDERS if name in available), "CPUExecutionProvider"]


class Classifier(ABC):
    """Loads its model at first use. Threads may share it, and each inference runs on its caller's thread alone."""

    name: str
    classes: int

    def __init__(self, model: Path) -> None:
        self._model = model
        self._session: Any = None
        self._loading = threading.Lock()

    @abstractmethod
    def prepare(self, picture: Image.Image) -> Tensor:
        """The model's input, 224 × 224 × 3."""

    @abstractmethod
    def _signals(self, probabilities: list[float]) -> list[float]: ...

    def score(self, tensor: Tensor) -> tuple[float, ...]:
        """The signals, in the order of `signals.pictures.BY_CLASSIFIER`. They are NaN if the model has no answer."""
        with self._loading:
            if self._session is None:
                self._session = self._load()
        return tuple(round(value, DECIMALS) for value in self._signals(_run(self._session, tensor).tolist()))

    def _load(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        providers = choose_providers(onnxruntime.get_available_providers())
        # TF32 would move scores on recent NVIDIA cards by more than they may differ from the reference.
        settings = [{"use_tf32": "0"} if name == "CUDAExecutionProvider" else {} for name in providers]
        try:
            session = onnxruntime.InferenceSession(self._model, options, providers, settings)
            trial = _run(session, self.prepare(Image.new("RGB", (SIDE, SIDE), "grey")))
        except Exception as error:  # onnxruntime's exceptions share no narrower base.
            raise self._broken(" ".join(str(error).split())) from None
        if trial.shape != (self.classes,) or not abs(trial.sum() - 1) < 0.01:
            raise self._broken(f"it does not give {self.classes} probabilities")
        return session

    def _broken(self, why: str) -> TsuzuriError:
        return TsuzuriError(f"{self._model} is not a working {self.name} model ({why}). Check models.{self.name}.")


def _run(session: Any, tensor: Tensor) -> Tensor:
    return session.run(None, {session.get_inputs()[0].name: tensor[np.newaxis]})[0][0]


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
