"""Model files, downloaded once for all of a user's run folders. They are kept under their SHA-256."""

import hashlib
import os
import shutil
from pathlib import Path

from tsuzuri.config.network import Network
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.urls import without_secrets
from tsuzuri.net.download import open_url
from tsuzuri.net.resuming import CHUNK_BYTES
from tsuzuri.storage.atomic import atomic_path
from tsuzuri.storage.checksums import sha256_of_file
from tsuzuri.storage.locks import LockFile


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tsuzuri/models"


def get_model(url: str, sha256: str, target: Path, network: Network) -> None:
    """`target` is a copy, so that the cache can be emptied and a run folder moved."""
    if _is_sound(target, sha256):
        return
    cached = cache_folder() / sha256
    try:
        with LockFile(cached.with_suffix(".lock")) as lock:
            lock.lock()
            if not _is_sound(cached, sha256):
                _download(url, sha256, cached, network)
    except OSError as error:
        raise TsuzuriError(
            f"{cached.parent} cannot hold the model ({error.strerror}). Name another folder in XDG_CACHE_HOME."
        ) from None
    with atomic_path(target) as partial:
        shutil.copyfile(cached, partial)


def _is_sound(path: Path, sha256: str) -> bool:
    return path.is_file() and sha256_of_file(path) == sha256


def _download(url: str, sha256: str, cached: Path, network: Network) -> None:
    """Goes on from what an earlier attempt left. If that turns out to be damaged, it begins once more."""
    partial = cached.with_suffix(".partial")
    while True:
        with partial.open("a+b") as file:
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256")
            start = file.tell()
            with open_url(url, network, start) as reader:
                while chunk := reader.read1(CHUNK_BYTES):
                    digest.update(chunk)
                    file.write(chunk)
        if digest.hexdigest() == sha256:
            partial.replace(cached)
            return
        partial.unlink()
        if not start:
            raise TsuzuriError(
                f"{without_secrets(url)} has the SHA-256 {digest.hexdigest()}, but {sha256} was expected. "
                "It was not kept. Check the URL, or name a local file."
            )
