"""How a family of signals declares itself, and what it is given to measure with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

from tsuzuri.core.documents import Document, Segment, Signals, text_blocks

T = TypeVar("T")

Subject = Literal[
    "page",  # noted when the page was extracted
    "document",  # measured on an extracted document, by `measure`
    "perplexity",  # by `score`
    "document_pictures",  # a document's pictures together, once they are judged
    "url",  # an image's URL
    "url_counts",  # an image's URL, counted over the run
    "header",  # an image, without decoding it
    "pixels",  # a decoded image
    "placed_image",  # an image in its document or its run
    "flag",  # judged by a step that every recipe has
]


@dataclass(frozen=True)
class Setup:
    """The user's settings that shape signals."""

    added_terms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By the word list's name."""
    exempt_terms: Sequence[str] = ()
    quality_model: Path | None = None
    quality_labels: Mapping[str, float] = field(default_factory=dict)
    benchmarks: Sequence[Path] = ()


class Reading:
    """One document as the families read it.

    `signals` holds the page's signals and what was measured so far. In `evidence` a family may note, by signal, a few
    words that tell a reader what caused the value. One family sets `topic`, which is a name and so no signal.
    """

    def __init__(self, document: Document, signals: Signals) -> None:
        self.document = document
        self.signals = signals
        self.evidence: dict[str, str] = {}
        self.topic: str | None = None
        self._shared: dict[Callable[[Reading], Any], Any] = {}

    @cached_property
    def blocks(self) -> list[Segment]:
        return text_blocks(self.document["segments"] or [])

    @cached_property
    def paragraphs(self) -> list[str]:
        return [block["text"] for block in self.blocks]

    @cached_property
    def text(self) -> str:
        return "\n".join(self.paragraphs)

    @cached_property
    def folded(self) -> str:
        """The text in NFKC and lower case."""
        from tsuzuri.text.normalisation import folded

        return folded(self.text)

    def shared(self, work: Callable[["Reading"], T]) -> T:
        """`work(self)`, done once however many families ask."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return self._shared[work]


Measure = Callable[[Reading], Mapping[str, float | None]]
"""Gives a value for each of its family's signals. None says that the document has no such value."""


@dataclass(frozen=True, eq=False)
class Family:
    """Signals that are measured together."""

    on: Subject
    signals: Mapping[str, str]
    """Each name with a line that describes it."""
    prepare: Callable[[Setup], Measure] | None = None
    """For a family on documents: called once in each job. The stages that know the other subjects measure those."""
    libraries: tuple[str, ...] = ()
    """The distributions whose versions shape the values."""
    revision: int = 1
    """Raise it when the code gives other values, and stored ones are measured again."""
    needs: tuple[str, ...] = ()
    """Signals of other families that it reads from `Reading.signals`."""
    shares: tuple[Callable[[Reading], object], ...] = ()
    """Costly work that it asks of `Reading.shared`. Many documents go through that first, which is quicker."""
    reads_captions: bool = False
    """A recipe may judge a text without its captions. What keeps a dataset safe must see them all the same."""
    on_demand: bool = False
    """Too costly to measure unless the run uses one of its signals."""


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
