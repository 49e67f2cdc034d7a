"""Japanese training data from Common Crawl. `Pipeline` judges a page or a text from Python."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tsuzuri.pipeline import Pipeline

__all__ = ["Pipeline"]
__version__ = "0.3.0"


def __getattr__(name: str) -> object:
    """Every job imports this package, and few need all that `Pipeline` does."""
    if name in __all__:
        return getattr(import_module("tsuzuri.pipeline"), name)
    raise AttributeError(f"module 'tsuzuri' has no attribute {name!r}")
