"""The NSFW classifiers on onnxruntime, each with the preprocessing of its publisher."""

import threading
from abc import ABC, abstractmethod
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
BAND_ROWS = 28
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
        """The signals, in the order of `names.BY_CLASSIFIER`. They are NaN if the model has no answer."""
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
        pixels = pa.array(picture).values.to_numpy().view(np.uint32).reshape(picture.height, picture.width)
        rows, row_weights = _neighbours(picture.height)
        columns, column_weights = _neighbours(picture.width)
        across, down = column_weights.repeat(4), row_weights / np.float32(255 * STEPS**2)
        tensor = np.empty((SIDE, SIDE, 3), np.float32)
        for start in range(0, SIDE, BAND_ROWS):
            band = slice(start, start + BAND_ROWS)
            # No index wraps; that mode is merely the quickest.
            packed = pixels.take(rows[:, band], axis=0).take(columns.ravel(), axis=2, mode="wrap")
            corners = packed.view(np.uint8).astype(np.uint16)
            corners *= across
            lines = (corners[..., : 4 * SIDE] + corners[..., 4 * SIDE :]).astype(np.float32)
            blended = np.einsum("nr,nrc->rc", down[:, band], lines)
            for channel in range(3):
                tensor[band, :, channel] = blended[:, channel::4]
        return tensor

    def _signals(self, probabilities: list[float]) -> list[float]:
        _, hentai, _, porn, _ = probabilities
        return [*probabilities, hentai + porn]


def _neighbours(length: int) -> tuple[NDArray[np.intp], NDArray[np.uint16]]:
    """The pixels before and after each sample, and their weights. These are whole numbers that add up to STEPS."""
    before, beyond = np.divmod(np.arange(SIDE) * (length - 1), STEPS)
    return np.array([before, np.minimum(before + 1, length - 1)]), np.array([STEPS - beyond, beyond], np.uint16)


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
