"""Locks on a run folder that end with their process, so that nothing has to be unlocked after a kill."""

import errno
import fcntl
import os
import sys
import zlib
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError

LOCK_FILE = Path("work/.lock")
"""Its first byte stands for the whole run, and one of the others for each job."""


def lock_run() -> None:
    try:
        _lock(0, fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise TsuzuriError(f"Another run is at work in {Path.cwd()}. Wait for it, or stop it first.") from None


def lock_job(name: str) -> None:
    """Waits, since a killed run can leave a job behind that is still writing the same files."""
    _lock(1 + zlib.crc32(name.encode()), 0)


def _lock(position: int, flags: int) -> None:
    LOCK_FILE.parent.mkdir(exist_ok=True)
    descriptor = os.open(LOCK_FILE, os.O_WRONLY | os.O_CREAT, 0o666)  # Left open: closing it would free the lock.
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | flags, 1, position)
    except OSError as error:
        if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
            raise
        print("This file system has no locks: make sure that only one run uses this folder.", file=sys.stderr)
