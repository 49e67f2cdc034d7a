"""Every built-in signal by what it is measured on, gathered from the families' own modules."""

import pkgutil
from collections.abc import Collection, Iterable
from graphlib import TopologicalSorter
from importlib import import_module

from tsuzuri import signals as package
from tsuzuri.signals.family import Family, Subject

_WITHOUT_FAMILIES = ("catalogue", "measuring", "cleaned_texts", "fingerprints", "remeasuring")


def _declared() -> list[Family]:
    names = (module.name for module in pkgutil.iter_modules(package.__path__))
    modules = (import_module(f"{package.__name__}.{name}") for name in names if name not in _WITHOUT_FAMILIES)
    return list({value: None for module in modules for value in vars(module).values() if isinstance(value, Family)})


def _by_signal(families: Iterable[Family]) -> dict[str, Family]:
    found: dict[str, Family] = {}
    for family in families:
        for name in family.signals:
            if found.setdefault(name, family) is not family:
                raise ValueError(f"Two families declare the signal `{name}`.")
    return found


FAMILIES = _declared()
FAMILY_OF = _by_signal(FAMILIES)


def signals_on(*subjects: Subject) -> dict[str, str]:
    """Names and descriptions."""
    families = (family for subject in subjects for family in FAMILIES if family.on == subject)
    return {name: description for family in families for name, description in family.signals.items()}


def libraries_on(*subjects: Subject) -> list[str]:
    return sorted({library for family in FAMILIES if family.on in subjects for library in family.libraries})


def document_families(used: Collection[str]) -> list[Family]:
    """What to measure on documents to have these signals, each family after those that it needs."""
    waiting = [
        family for family in FAMILIES if family.on == "document" and any(name in used for name in family.signals)
    ]
    needed: dict[Family, list[Family]] = {}
    for family in waiting:
        if family not in needed:
            needed[family] = [FAMILY_OF[name] for name in family.needs if FAMILY_OF[name].on != "page"]
            waiting += needed[family]
    return list(TopologicalSorter(needed).static_order())


PAGE = signals_on("page")
TEXT = signals_on("document")
CHEAP = frozenset(name for name in TEXT if not FAMILY_OF[name].on_demand)
PERPLEXITY = signals_on("perplexity")
DOCUMENT_PICTURES = signals_on("document_pictures")
URL_COUNTS = signals_on("url_counts")
IMAGE_URL = signals_on("url", "url_counts")
IMAGE = signals_on("header", "pixels", "placed_image")
FLAGS = signals_on("flag")
DESCRIPTIONS = PAGE | TEXT | PERPLEXITY | DOCUMENT_PICTURES | IMAGE_URL | IMAGE | FLAGS
