"""Running a model on onnxruntime."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from tsuzuri.core.errors import TsuzuriError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

T = TypeVar("T")
CPU = "CPUExecutionProvider"
GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")


def choose_providers(available: list[str]) -> list[str]:
    """A GPU when there is one. Never all that are available, as some send the input to a remote service.

    >>> choose_providers(["AzureExecutionProvider", "CPUExecutionProvider", "CUDAExecutionProvider"])
    ['CUDAExecutionProvider', 'CPUExecutionProvider']
    """
    return [*(name for name in GPU_PROVIDERS if name in available), CPU]


def open_session(model: Path | bytes) -> "InferenceSession":
    """Threads may share it, and each inference runs on its caller's thread alone."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # Without this, sums of 8-bit products overflow on x86 processors that lack VNNI.
    options.add_session_config_entry("session.x64quantprecision", "1")
    providers = choose_providers(onnxruntime.get_available_providers())
    # TF32 would move scores on recent NVIDIA cards by more than they may differ from the reference.
    settings = [{"use_tf32": "0"} if name == "CUDAExecutionProvider" else {} for name in providers]
    return onnxruntime.InferenceSession(model, options, providers, settings)


@contextmanager
def blamed_on_model(name: str, file: Path) -> Iterator[None]:
    """For loading and trying out the file that `models.<name>` names."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # The loaders' exceptions share no narrower base.
        why = " ".join(str(error).split())
        raise TsuzuriError(f"{file} is not a working {name} model ({why}). Check models.{name}.") from None


class Lazy(Generic[T]):
    """Loads at first use, and once however many threads ask. A job whose results are all stored loads nothing."""

    def __init__(self, load: Callable[[], T]) -> None:
        self._load, self._loading = load, threading.Lock()
        self._loaded: list[T] = []

    def get(self) -> T:
        with self._loading:
            if not self._loaded:
                self._loaded.append(self._load())
            return self._loaded[0]
