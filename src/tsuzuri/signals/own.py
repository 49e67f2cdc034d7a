"""The user's own signals: Python functions of a text, a document or an image."""

import importlib.util
import math
import numbers
import sys
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, TypedDict

from tsuzuri.core.documents import Signals
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.signal_names import OWN_SUFFIX

Reads = Literal["text", "document", "image"]


class OwnSignal(TypedDict):
    """An entry of `signals`, as the plan holds it."""

    file: str
    function: str
    reads: Reads
    files: list[str]
    checksum: str
    """Of the code and the data files."""


def reading(signals: Mapping[str, OwnSignal], *kinds: Reads) -> dict[str, OwnSignal]:
    """Those that read one of these."""
    return {name: signal for name, signal in signals.items() if signal["reads"] in kinds}


class OwnMeasurer:
    """Make one for each job: it runs the users' files, and makes an instance of each class with its data files."""

    def __init__(self, signals: Mapping[str, OwnSignal]) -> None:
        self._functions = {name: (_label(name, signal), _set_up(name, signal)) for name, signal in signals.items()}

    def measure(self, make_item: Callable[[], object], item_name: str) -> Signals:
        """Each function gets an item of its own from `make_item`, as it may change it. Failures give `item_name`."""
        signals: Signals = {}
        for name, (label, function) in self._functions.items():
            item = make_item()
            try:
                value = function(item)
            except (Exception, SystemExit) as error:
                raise TsuzuriError(f"{label} raised {type(error).__name__}: {error} on {item_name}") from None
            if getattr(value, "shape", None) is not None and math.prod(value.shape) == 1:
                value = value.item()  # from NumPy or PyTorch
            if value is not None and (not isinstance(value, numbers.Real) or math.isnan(value)):
                raise TsuzuriError(f"{label} returned {value!r:.60} for {item_name}; it must be a number or None.")
            signals[name] = None if value is None else float(value)
        return signals


def _label(name: str, signal: OwnSignal) -> str:
    return f"`signals.{name.removesuffix(OWN_SUFFIX)}` ({signal['file']}:{signal['function']})"


def _set_up(name: str, signal: OwnSignal) -> Callable[[object], Any]:
    try:
        function = getattr(_module(Path(signal["file"]).resolve()), signal["function"])
        return function(*map(Path, signal["files"])) if isinstance(function, type) else function
    except (Exception, SystemExit) as error:
        raise TsuzuriError(f"{_label(name, signal)} cannot be set up: {type(error).__name__}: {error}") from None


@cache
def _module(file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"tsuzuri_signals_{file}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
