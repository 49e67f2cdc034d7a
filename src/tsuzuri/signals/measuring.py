"""A document's text signals: the built-in ones and the user's own."""

import importlib.util
import math
import numbers
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from tsuzuri.core.documents import Signals
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.signals import catalogue
from tsuzuri.signals.text import TextMeasurer
from tsuzuri.storage.user_files import read_terms


class DocumentMeasurer:
    def __init__(self, words: Mapping[str, Any], own_signals: Mapping[str, Mapping[str, str]]) -> None:
        self._built_in = TextMeasurer(*read_terms(words))
        self._own = {name: _load(name, Path(where["file"]), where["function"]) for name, where in own_signals.items()}
        self.names = [*catalogue.TEXT, *self._own]

    def measure(self, paragraphs: list[str], url: str) -> Signals:
        signals: Signals = dict(self._built_in.measure(paragraphs))
        for name, function in self._own.items():
            try:
                value = function("\n".join(paragraphs))
            except Exception as error:
                raise TsuzuriError(f"`signals.{name}` raised {type(error).__name__}: {error} on {url}") from None
            value = value.item() if hasattr(value, "item") else value  # NumPy's scalars
            if value is not None and (not isinstance(value, numbers.Real) or math.isnan(value)):
                raise TsuzuriError(f"`signals.{name}` returned {value!r:.60} for {url}; it must be a number or None.")
            signals[name] = None if value is None else float(value)
        return signals


def _load(name: str, file: Path, function: str) -> Callable[[str], Any]:
    module_name = f"tsuzuri_signals_{file.resolve()}"
    try:
        if module_name not in sys.modules:
            spec = importlib.util.spec_from_file_location(module_name, file)
            assert spec and spec.loader
            sys.modules[module_name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules[module_name])
        return getattr(sys.modules[module_name], function)
    except Exception as error:
        raise TsuzuriError(
            f"`signals.{name}`: cannot load {file}:{function}: {type(error).__name__}: {error}"
        ) from None
