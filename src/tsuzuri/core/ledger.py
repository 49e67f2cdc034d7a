"""What a job did with every item. Ledgers add up in any order to the same total."""

import hashlib
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, TypedDict

from tsuzuri.core.errors import TsuzuriError

EXAMPLES_PER_GROUP = 4

_DECADE = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
_POSITIVE = sorted(
    {hundredths / 100 for hundredths in range(1, 100)}
    | {float(whole) for whole in range(1, 10)}
    | {round(step * 10.0**power, 1) for power in range(-1, 8) for step in _DECADE}
    | {90.0}
)
EDGES = [-edge for edge in reversed(_POSITIVE)] + [0.0] + _POSITIVE
"""One scale for every signal: hundredths up to 1, then about ten round numbers for each power of ten."""


def bin_of(value: float) -> int:
    """Bin 2i + 1 holds values equal to EDGES[i], and bin 2i those between it and the edge before.

    With a bin for each edge itself, a histogram tells exactly what `<` and `<=` would reject at any edge.
    """
    index = bisect_left(EDGES, value)
    return 2 * index + (index < len(EDGES) and EDGES[index] == value)


class ExamplePart(TypedDict):
    kind: Literal["text", "image"]
    text: str
    jpeg: NotRequired[str]
    """A thumbnail, in base64."""


class Example(TypedDict, total=False):
    """A rejected document or image, or the beginning of a kept document. `judging.examples` makes them."""

    url: str
    title: str
    text: str
    page_url: str
    value: float | str | None
    cause: str
    segments: list[ExamplePart]
    complete: bool


@dataclass
class Step:
    """One row of the funnel. An item is rejected at the first step that it fails."""

    kept: int = 0
    rejected: int = 0
    error_reasons: Counter[str] = field(default_factory=Counter)
    failed: int = 0
    """Items that fail this step, whether or not an earlier step had rejected them."""
    failed_alone: int = 0
    """Items that fail no other step, and so would be kept without this one."""
    failed_outright: int = 0
    """Those of `failed` that no threshold would save. They are in no histogram."""
    characters: int = 0
    """Those in the texts of the `rejected` documents."""

    @property
    def errors(self) -> int:
        return self.error_reasons.total()

    @property
    def lost(self) -> int:
        return self.rejected + self.errors

    @property
    def entered(self) -> int:
        return self.kept + self.lost

    def add(self, other: "Step") -> None:
        self.kept += other.kept
        self.rejected += other.rejected
        self.error_reasons.update(other.error_reasons)
        self.failed += other.failed
        self.failed_alone += other.failed_alone
        self.failed_outright += other.failed_outright
        self.characters += other.characters


@dataclass
class Ledger:
    steps: dict[str, dict[str, Step]] = field(default_factory=dict)
    """By unit, then by step, in the order in which items pass them."""
    histograms: dict[str, Counter[int]] = field(default_factory=dict)
    """By "unit/signal", then by `bin_of`."""
    tallies: dict[str, Counter[str]] = field(default_factory=dict)
    """Counts by label, such as encodings or fetch outcomes."""
    examples: dict[str, dict[str, Example]] = field(default_factory=dict)
    """By group, then by hash: the few items whose hashes are smallest."""

    def step(self, unit: str, name: str) -> Step:
        steps = self.steps.setdefault(unit, {})
        return steps.get(name) or steps.setdefault(name, Step())

    def pass_through(
        self, unit: str, names: Sequence[str], failed: Sequence[str], outright: bool = False, times: int = 1
    ) -> None:
        """Count an item, or `times` like it, that meets the steps `names` in turn and fails those in `failed`.

        `outright` says that no threshold was applied to it. The caller then observes none of its signals.
        """
        alive = times
        for name in names:
            step = self.step(unit, name)
            if name in failed:
                step.rejected += alive
                step.failed += times
                step.failed_alone += times * (len(failed) == 1)
                step.failed_outright += times * outright
                alive = 0
            else:
                step.kept += alive

    def observe(self, name: str, value: float | None) -> None:
        if value is not None and not math.isnan(value):
            if name not in self.histograms:
                self.histograms[name] = Counter()
            self.histograms[name][bin_of(value)] += 1

    def tally(self, name: str, label: str, count: int = 1) -> None:
        if name not in self.tallies:
            self.tallies[name] = Counter()
        self.tallies[name][label] += count

    def keep_most_common(self, name: str, count: int) -> None:
        if name in self.tallies:
            ordered = sorted(self.tallies[name].items(), key=lambda pair: (-pair[1], pair[0]))
            self.tallies[name] = Counter(dict(ordered[:count]))

    def offer_example(self, group: str, identity: str, describe: Callable[[], Example], rank: int = 1) -> None:
        """A lower one-digit `rank` goes first. `describe` is called only if the item is, so far, among those chosen."""
        key = str(rank) + hashlib.blake2b(identity.encode(), digest_size=8).hexdigest()
        chosen = self.examples.setdefault(group, {})
        if key not in chosen and (len(chosen) < EXAMPLES_PER_GROUP or key < max(chosen)):
            self._add_examples(group, {key: describe()})

    def _add_examples(self, group: str, new: dict[str, Example]) -> None:
        merged = self.examples.get(group, {}) | new
        self.examples[group] = {key: merged[key] for key in sorted(merged)[:EXAMPLES_PER_GROUP]}

    def check_error_budget(self, unit: str, name: str, share: float, allowance: int = 10) -> None:
        """Fail when more than `share` of a step's items, and more than `allowance` of them, ended in an error."""
        step = self.step(unit, name)
        if step.errors > max(allowance, share * step.entered):
            reasons = ", ".join(f"{reason}: {count}" for reason, count in step.error_reasons.most_common(5))
            raise TsuzuriError(
                f"{step.errors} of {step.entered} {unit} ended in an error at the step `{name}` ({reasons}). "
                f"That is more than limits.error_share ({share}) allows."
            )

    def add(self, other: "Ledger") -> None:
        for unit, steps in other.steps.items():
            for name, step in steps.items():
                self.step(unit, name).add(step)
        for name, bins in other.histograms.items():
            self.histograms.setdefault(name, Counter()).update(bins)
        for name, labels in other.tallies.items():
            self.tallies.setdefault(name, Counter()).update(labels)
        for group, examples in other.examples.items():
            self._add_examples(group, examples)

    def to_json(self) -> dict[str, Any]:
        steps = {unit: {name: vars(step) for name, step in steps.items()} for unit, steps in self.steps.items()}
        return vars(self) | {"steps": steps}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Ledger":
        return cls(
            steps={
                unit: {
                    name: Step(**step | {"error_reasons": Counter(step["error_reasons"])})
                    for name, step in steps.items()
                }
                for unit, steps in stored["steps"].items()
            },
            histograms={
                name: Counter({int(index): count for index, count in bins.items()})
                for name, bins in stored["histograms"].items()
            },
            tallies={name: Counter(labels) for name, labels in stored["tallies"].items()},
            examples=stored["examples"],
        )
