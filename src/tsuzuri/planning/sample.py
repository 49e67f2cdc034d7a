"""The run with no input: the built-in sample, offline."""

import atexit
import shutil
import tempfile
from pathlib import Path

from tsuzuri.config.settings import Config
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.locations import PACKAGE, workflow_folder
from tsuzuri.planning.config_files import merged
from tsuzuri.storage.atomic import write_text
from tsuzuri.storage.checksums import fingerprint, sha256_of_file
from tsuzuri.storage.yaml_files import read_yaml

FOLDER = Path("sample")


def with_sample(config: Config, dry: bool) -> Config:
    """Write the sample's files, and use them and the small models wherever the config is silent."""
    folder = _built(dry)
    written = config.model_dump(exclude_unset=True)
    defaults = read_yaml(workflow_folder() / "config/offline.yaml")
    if "source" not in written.get("images", {}):
        defaults["images"] |= {"source": "manifest", "path": str(folder / "images.csv")}
    return Config(**merged(merged(defaults, written), {"input": {"warcs": [str(folder / "warcs")]}}))


def _built(dry: bool) -> Path:
    sources = sorted(path for path in (PACKAGE / "sample").rglob("*") if path.is_file() and path.suffix != ".pyc")
    version, marker = fingerprint([sha256_of_file(path) for path in sources]), FOLDER / ".version"
    if marker.exists() and marker.read_text(encoding="utf-8") == version:
        return FOLDER
    from tsuzuri.sample.build import build_sample

    if not marker.exists() and any(FOLDER.glob("[!.]*")):
        raise TsuzuriError(f"No `input` is configured, and the sample would overwrite files in {FOLDER.resolve()}.")
    if dry:
        elsewhere = Path(tempfile.mkdtemp(prefix="tsuzuri-"))
        atexit.register(shutil.rmtree, elsewhere)
        build_sample(elsewhere)
        return elsewhere
    write_text(marker, "unfinished")
    build_sample(FOLDER)
    write_text(marker, version)
    return FOLDER
