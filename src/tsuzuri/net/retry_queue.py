"""What is left to do on one host: the URLs not yet tried, and those that failed and are due again."""

import heapq
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

FAILURES_OF_A_HOST_THAT_IS_DOWN = 20
SLOW_FAILURES_OF_A_HOST_THAT_IS_DOWN = 5


class HostUrls(NamedTuple):
    name: str
    size: int
    url_at: Callable[[int], str]
    """In the order in which they are wanted. They need not be in memory."""
    done: int = 0
    """How many came before these, in earlier jobs."""


@dataclass(order=True, slots=True)
class Attempt:
    due: float
    url: str
    failures: int = 0
    first_failure: float = 0.0
    outcome: str = ""


class RetryQueue:
    def __init__(self, wanted: HostUrls, slow_seconds: float) -> None:
        """Failures that go on for `slow_seconds` need to be fewer to show that the host is down."""
        self.wanted = wanted
        self.taken = 0
        self.failing_since = self.last_answer = 0.0
        self.last_failure = ""
        self._slow_seconds = slow_seconds
        self._untried = range(wanted.size)
        self._taken_ahead: set[int] = set()
        self._postponed: list[Attempt] = []
        self._waited_for_others = True
        self._failures_in_a_row = 0

    @property
    def untried(self) -> int:
        return len(self._untried) - len(self._taken_ahead)

    @property
    def left(self) -> int:
        return self.untried + len(self._postponed)

    @property
    def next_due(self) -> float:
        return 0.0 if self._waited_for_others or self.untried or not self._postponed else self._postponed[0].due

    @property
    def is_down(self) -> bool:
        """Whether the failures speak of the host rather than of single URLs."""
        failures = self._failures_in_a_row
        return bool(failures and self.left) and (
            failures >= FAILURES_OF_A_HOST_THAT_IS_DOWN
            or (not self.untried and failures >= len(self._postponed))
            or (
                failures >= SLOW_FAILURES_OF_A_HOST_THAT_IS_DOWN
                and 0 < self._slow_seconds < time.monotonic() - self.failing_since
            )
        )

    def take(self) -> Attempt | None:
        if self._waited_for_others and not self.untried:
            # Nothing else needs the host's turns any more.
            self._waited_for_others = False
            self._postponed = sorted(replace(attempt, due=0.0) for attempt in self._postponed)
        if self._postponed and self._postponed[0].due <= time.monotonic():
            return heapq.heappop(self._postponed)
        return self._take_untried()

    def take_probe(self) -> Attempt:
        """From anywhere among the rest, as the failures so far may all be one broken page's."""
        if not self.untried:
            return heapq.heappop(self._postponed)
        while (index := random.choice(self._untried)) in self._taken_ahead:
            pass
        self._taken_ahead.add(index)
        return Attempt(0.0, self.wanted.url_at(index))

    def take_rest(self) -> Iterator[Attempt]:
        while self._postponed:
            yield self._postponed.pop()
        yield from iter(self._take_untried, None)

    def drop_untried(self) -> None:
        self._untried = range(0)
        self._taken_ahead.clear()

    def postpone(self, attempt: Attempt) -> None:
        heapq.heappush(self._postponed, attempt)

    def note_answer(self) -> None:
        self.last_answer = time.monotonic()
        self._failures_in_a_row = 0

    def note_failure(self, attempt: Attempt, outcome: str) -> None:
        now = time.monotonic()
        if not self._failures_in_a_row:
            self.failing_since = now
        if not attempt.failures:
            attempt.first_failure = now
        self._failures_in_a_row += 1
        attempt.failures += 1
        attempt.outcome = self.last_failure = outcome

    def _take_untried(self) -> Attempt | None:
        while self._untried:
            index, self._untried = self._untried[0], self._untried[1:]
            if index not in self._taken_ahead:
                self.taken += 1
                return Attempt(0.0, self.wanted.url_at(index))
            self._taken_ahead.remove(index)
        return None
