"""What has been measured about each image, kept outside the rules' outputs so that nothing is measured twice.

A cache is a folder with one append-only file for each partition. A file is a row of records of one size: the image's
SHA-256, the values, and a CRC-32 of both. A record that a kill, a full disk or a bad block has spoilt counts as absent.
"""

import os
import struct
import threading
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tsuzuri.core import partitions
from tsuzuri.core.errors import TsuzuriError

FOLDER = Path("work/store/scores")
VERSION = 1
KEY_BYTES = 32
CHECK_BYTES = 4


class ScoreCache:
    """Values by image checksum. Ask from one thread and in sorted order, as one partition is held at a time.

    Any thread may add values, but only one process to each partition.
    """

    def __init__(self, name: str, layout: str, only_file: Path | None = None) -> None:
        """`name` holds all that the values depend on, and `layout` is their `struct` format.

        With `only_file`, that one stands for every partition, and may be asked in any order.
        """
        folder = FOLDER / f"v{VERSION}/{name}"
        self._paths = [only_file or folder / f"{partition:03}.bin" for partition in range(partitions.COUNT)]
        self._values = struct.Struct(f"<{layout}")
        self._seed = zlib.crc32(f"{name}/{layout}".encode())
        self._record_bytes = KEY_BYTES + self._values.size + CHECK_BYTES
        self._loaded: Path | None = None
        self._has_folder = False
        self._appending = threading.Lock()

    def get(self, sha256: str) -> tuple[Any, ...] | None:
        """The values that were stored last."""
        if (path := self._path(sha256)) is not self._loaded:
            self._load(path)
        key = bytes.fromhex(sha256)
        first, end = self._keys.searchsorted(key, "left"), self._keys.searchsorted(key, "right")
        for number in reversed(self._order[first:end].tolist()):
            record = self._data[number * self._record_bytes : (number + 1) * self._record_bytes]
            if record[-CHECK_BYTES:] == self._check(record[:-CHECK_BYTES]):
                return self._values.unpack_from(record, KEY_BYTES)
        return None

    def put(self, sha256: str, values: tuple[Any, ...]) -> None:
        self.put_all({sha256: values})

    def put_all(self, items: Mapping[str, tuple[Any, ...]]) -> None:
        """In one write, so all of one partition."""
        (path,) = set(map(self._path, items))
        bodies = [bytes.fromhex(sha256) + self._values.pack(*values) for sha256, values in items.items()]
        try:
            if not self._has_folder:
                path.parent.mkdir(parents=True, exist_ok=True)
                self._has_folder = True
            with self._appending:
                self._append(path, b"".join(body + self._check(body) for body in bodies))
        except OSError as error:
            raise TsuzuriError(
                f"{path} cannot be written ({error.strerror}). Mend that and run again; the scores so far are kept."
            ) from None

    def _append(self, path: Path, records: bytes) -> None:
        """Write after the last whole record, and so over a torn one."""
        file = os.open(path, os.O_WRONLY | os.O_CREAT, 0o666)
        try:
            start = os.lseek(file, 0, os.SEEK_END) // self._record_bytes * self._record_bytes
            written = 0
            while written < len(records):
                written += os.pwrite(file, records[written:], start + written)
        finally:
            os.close(file)

    def _path(self, sha256: str) -> Path:
        return self._paths[partitions.of_checksum(sha256)]

    def _check(self, body: bytes) -> bytes:
        return zlib.crc32(body, self._seed).to_bytes(CHECK_BYTES, "little")

    def _load(self, path: Path) -> None:
        self._data = path.read_bytes() if path.exists() else b""
        count = len(self._data) // self._record_bytes
        keys = np.frombuffer(self._data, f"S{self._record_bytes}", count).astype(f"S{KEY_BYTES}")
        self._order = keys.argsort(kind="stable")
        self._keys = keys[self._order]
        self._loaded = path
