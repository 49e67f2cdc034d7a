"""A document's text signals: the built-in ones and the user's own."""

import importlib.util
import math
import numbers
import sys
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from tsuzuri.core.documents import Document, Signals, text_segment
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.signals import catalogue
from tsuzuri.signals.family import Reading, Setup
from tsuzuri.signals.page import page_signals
from tsuzuri.storage.user_files import read_terms


class Measurer:
    """Measures the families on documents. Of those on demand, it takes the ones that a `used` signal needs."""

    def __init__(self, setup: Setup, used: Collection[str]) -> None:
        families = catalogue.document_families(used)
        self._measures = [family.prepare(setup) for family in families if family.prepare]
        self.names = [name for family in families for name in family.signals]

    def measure(self, document: Document) -> Signals:
        reading = Reading(document, page_signals(document))
        for measure in self._measures:
            reading.signals |= measure(reading)
        return {name: reading.signals[name] for name in self.names}


def text_document(paragraphs: list[str], url: str = "") -> Document:
    document: Any = {"url": url, "title": "", "markup": None, "segments": list(map(text_segment, paragraphs))}
    return document


class DocumentMeasurer:
    def __init__(self, words: Mapping[str, Any], own_signals: Mapping[str, Mapping[str, str]]) -> None:
        self._built_in = Measurer(Setup(*read_terms(words)), catalogue.TEXT)
        self._own = {name: _load(name, Path(where["file"]), where["function"]) for name, where in own_signals.items()}
        self.names = [*catalogue.TEXT, *self._own]

    def measure(self, paragraphs: list[str], url: str) -> Signals:
        signals: Signals = self._built_in.measure(text_document(paragraphs, url))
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
