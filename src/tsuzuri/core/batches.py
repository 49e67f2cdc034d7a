"""Work on many items at once.

Taking one step for all items before the next keeps that step's code and tables in the processor's caches. That saves
about a fifth of the time.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar, cast

from tsuzuri.core.documents import Document
from tsuzuri.core.errors import ItemError, blamed_on

T = TypeVar("T")
R = TypeVar("R")
Step = Callable[[Any], Any]

BATCH_DOCUMENTS = 200
BATCH_CHARACTERS = 1_000_000


def batches(items: Iterable[T], most: int, size_of: Callable[[T], int], enough: int) -> Iterator[list[T]]:
    """Each has `most` items, or ends with the one that takes its size over `enough`.

    >>> list(batches(["a", "b", "c", "long", "d"], 2, len, 3))
    [['a', 'b'], ['c', 'long'], ['d']]
    """
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) == most or size > enough:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def document_batches(items: Iterable[T], document_of: Callable[[T], Document]) -> Iterator[list[T]]:
    def characters(item: T) -> int:
        return sum([len(segment["text"]) for segment in document_of(item)["segments"] or []])

    return batches(items, BATCH_DOCUMENTS, characters, BATCH_CHARACTERS)


def through(steps: Iterable[Step], item: object) -> Any:
    """For one item. What a step raises is passed on."""
    for step in steps:
        item = step(item)
    return item


def step_by_step(steps: Iterable[Step], items: Sequence[object], names: Sequence[str]) -> list[Any]:
    """Each step takes what the one before gave. An item on which one fails becomes its `ItemError` and goes no further.

    >>> step_by_step([str.strip, len], [" a ", ItemError("too_large")], ["first", "second"])
    [1, ItemError('too_large')]
    """
    results = list(items)
    for step in steps:
        for number, item in enumerate(results):
            if not isinstance(item, ItemError):
                try:
                    with blamed_on(names[number]):
                        results[number] = step(item)
                except ItemError as error:
                    results[number] = error
    return results


def beside(items: Iterable[T], results: Iterable[R | ItemError]) -> list[tuple[T, R] | ItemError]:
    """For a further step that needs both.

    >>> beside("ab", [1, ItemError("too_large")])
    [('a', 1), ItemError('too_large')]
    """
    pairs = zip(items, results, strict=True)
    return [result if isinstance(result, ItemError) else (item, result) for item, result in pairs]


def row_or_error(result: R | ItemError) -> R:
    """For a table that has the column `error`, and whose other columns may be null."""
    return cast(R, {"error": result.reason}) if isinstance(result, ItemError) else result


def all_at_once(
    work: Callable[[Sequence[T]], list[R]], items: Sequence[T], names: Sequence[str]
) -> list[R | ItemError]:
    """For work that takes a whole batch. If that fails, one item at a time finds which is at fault."""
    if len(items) > 1:
        with suppress(Exception):
            return [*work(items)]
    return step_by_step([lambda item: work([item])[0]], items, names)
