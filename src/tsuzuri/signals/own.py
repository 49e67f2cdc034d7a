"""The user's own signals: Python functions of a text, a document or an image."""

import importlib.util
import math
import numbers
import sys
import traceback
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, TypedDict

from tsuzuri.core.documents import Signals
from tsuzuri.core.errors import ItemError, TsuzuriError
from tsuzuri.core.signal_names import OWN_SUFFIX

Reads = Literal["text", "document", "image", "features"]
"""A model from `tsuzuri learn` reads features, and has no function."""
ON_DOCUMENTS: tuple[Reads, ...] = ("text", "document", "features")
_FAILURES_TO_GIVE_UP = 20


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
        self._functions = {name: _Function(name, signal) for name, signal in signals.items()}

    def measure(self, make_item: Callable[[], object], item_name: str) -> Signals:
        """Each function gets its own item from `make_item`, as it may change it. A failure is an `ItemError`."""
        return {name: function.measure(make_item(), item_name) for name, function in self._functions.items()}

    def note_stored_values(self) -> None:
        """The functions worked in an earlier run, so it is no fault of theirs if all the items that are left fail."""
        for function in self._functions.values():
            function.has_worked = True

    def check(self) -> None:
        """At a job's end."""
        for function in self._functions.values():
            function.check()


class _Function:
    def __init__(self, name: str, signal: OwnSignal) -> None:
        self._key, self._label = f"signals.{name.removesuffix(OWN_SUFFIX)}", _label(name, signal)
        self._call = _set_up(name, signal)
        self.has_worked, self._failures, self._last_failure = False, 0, ""

    def measure(self, item: object, item_name: str) -> float | None:
        try:
            value = self._call(item)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            raise self._failed(f"raised {type(error).__name__}: {error} on {item_name}") from error
        if getattr(value, "shape", None) is not None and math.prod(value.shape) == 1:
            value = value.item()  # from NumPy or PyTorch
        if value is not None and (not isinstance(value, numbers.Real) or math.isnan(value)):
            raise self._failed(f"returned {value!r:.60} for {item_name}; it must be a number or None.")
        self.has_worked = True
        return None if value is None else float(value)

    def check(self) -> None:
        """If it has failed on every item, the fault is the function's."""
        if self._failures and not self.has_worked:
            raise TsuzuriError(self._last_failure)

    def _failed(self, cause: str) -> ItemError:
        self._failures, self._last_failure = self._failures + 1, f"{self._label} {cause}"
        print(self._last_failure, file=sys.stderr)
        if self._failures >= _FAILURES_TO_GIVE_UP:
            self.check()
        return ItemError(self._key)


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
