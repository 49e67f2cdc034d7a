"""Where the workflow's own files, and the data files inside other packages, are installed."""

import pkgutil
from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def workflow_folder() -> Path:
    """The folder with the Snakefile: inside the package in a wheel, else the top of the clone."""
    bundled = PACKAGE / "workflow"
    return bundled if bundled.is_dir() else PACKAGE.parents[1]


def package_file(package: str, name: str) -> Path:
    """Found without importing the package, which can be slow."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package)
    return Path(spec.origin).parent / name


def export_names() -> list[str]:
    """A format is known by its module, which the config has no need to import."""
    return sorted(module.name for module in pkgutil.iter_modules([str(PACKAGE / "exports/formats")]))
