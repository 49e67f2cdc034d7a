"""Locks between processes. They end with their process, so that nothing has to be unlocked after a kill."""

import errno
import fcntl
import os
import sys
import zlib
from functools import cache
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError

RUN_LOCK = Path("work/.lock")
"""Its first slot stands for the whole run, and one of the others for each job."""


class LockFile:
    """Numbered locks in one file. Closing any handle on that file frees all that the process holds in it."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o666)

    def __enter__(self) -> "LockFile":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        os.close(self._descriptor)

    def lock(self, slot: int = 0) -> None:
        self._change(fcntl.LOCK_EX, slot)

    def try_lock(self, slot: int = 0) -> bool:
        try:
            self._change(fcntl.LOCK_EX | fcntl.LOCK_NB, slot)
        except (BlockingIOError, PermissionError):
            return False
        return True

    def unlock(self, slot: int = 0) -> None:
        self._change(fcntl.LOCK_UN, slot)

    def _change(self, operation: int, slot: int) -> None:
        try:
            fcntl.lockf(self._descriptor, operation, 1, slot)
        except OSError as error:
            if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
                raise
            _warn_once()


@cache
def _warn_once() -> None:
    print("This file system has no locks: make sure that only one run uses this folder.", file=sys.stderr)


def lock_run() -> None:
    if not LockFile(RUN_LOCK).try_lock():
        raise TsuzuriError(f"Another run is at work in {Path.cwd()}. Wait for it, or stop it first.")


def lock_job(name: str) -> None:
    """Waits, since a killed run can leave a job behind that is still writing the same files."""
    LockFile(RUN_LOCK).lock(1 + zlib.crc32(name.encode()))
