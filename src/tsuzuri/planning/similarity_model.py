"""Where `models.similarity` comes from: a folder, or a model hub."""

import re
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.planning.models import Model
from tsuzuri.planning.stamps import Stamps
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.paths import existing

REVISIONS = {"google/siglip2-base-patch16-224": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"}
"""Any other model is taken as it is on the day of its download."""
FILES = ("*.json", "*.txt", "*.model", "*.safetensors")
"""Weights in another format are pickles, which can run code."""
DOWNLOADED = "models/similarity/{name}.checksum"
"""Beside the model's folder, and written once that is whole."""
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def locate_similarity(choice: str, stamps: Stamps) -> Model:
    if _HUB_NAME.fullmatch(choice) and not Path(choice).exists():
        marker = DOWNLOADED.format(name=choice)
        return Model("publisher", marker.removesuffix(".checksum"), REVISIONS.get(choice, choice), [marker])
    folder = existing(choice, "models.similarity")
    files = model_files(folder)
    checksum = fingerprint([stamps.checksum(file) for file in files])
    return Model("local", str(folder), checksum, bytes=sum(file.stat().st_size for file in files))


def model_files(folder: Path) -> list[Path]:
    files = sorted(file for pattern in FILES for file in folder.glob(pattern))
    if not any(file.suffix == ".safetensors" for file in files):
        raise TsuzuriError(f"`models.similarity`: {folder} is not a model's folder with weights in safetensors.")
    return files
