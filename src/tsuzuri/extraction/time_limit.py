"""A limit on the CPU time that one page may take."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tsuzuri.core.errors import ItemError


class _OutOfTime(BaseException):
    """Not an Exception, which libraries would catch and carry on."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """In CPU time, so that a busy machine gives the same result. Python can interrupt only its main thread."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(*_: object) -> None:
        raise _OutOfTime

    signal.signal(signal.SIGVTALRM, interrupt)
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.1)
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except _OutOfTime:
        raise ItemError("too_slow") from None
