"""The two kinds of failure: one that ends a job, and one that concerns a single item."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

UNEXPECTED = "unexpected"


class TsuzuriError(Exception):
    """A problem that the user can fix. It is shown as its message alone, without a traceback."""


class ItemError(Exception):
    """One record, page or image could not be processed. It is counted under `reason` and the job goes on."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


@contextmanager
def blamed_on(item: str) -> Iterator[None]:
    """Turn a bug that one item brings out into that item's error, and log its name with the traceback.

    A crawl holds pages that no test foresaw, and a job that fails on one would fail on every retry.
    What the operating system refuses, such as room on the disk, is no item's fault.
    """
    try:
        yield
    except (ItemError, TsuzuriError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            raise
        print(f"Unexpected error on {item!r}:\n{traceback.format_exc()}", end="", file=sys.stderr)
        raise ItemError(UNEXPECTED) from error
