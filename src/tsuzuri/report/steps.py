"""The funnel as the report shows it: steps in groups, each with its rule and its examples."""

from dataclasses import dataclass

from tsuzuri.core.ledger import Example, Ledger, Step
from tsuzuri.judging.criteria import Criterion
from tsuzuri.judging.funnel import FIXED_STEPS, READING, UNITS, criteria_by_unit, described, funnel
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.net import outcomes
from tsuzuri.report.routes import noun_of
from tsuzuri.report.table import Table, percent, shown
from tsuzuri.signals.catalogue import DESCRIPTIONS

LARGEST_LOSSES = 3


@dataclass
class ShownStep:
    name: str
    unit: str
    counts: Step
    criterion: Criterion | None
    examples: list[Example]

    @property
    def description(self) -> str:
        return DESCRIPTIONS.get(self.criterion["signal"], "") if self.criterion else ""

    @property
    def rule(self) -> str:
        if not self.criterion:
            return ""
        return f"{self.criterion['signal']} {self.criterion['reject_if']} {shown(self.criterion['threshold'])}"

    @property
    def noun(self) -> str:
        return noun_of(self.unit)

    @property
    def action(self) -> str:
        """What the step does, to be read after its name."""
        return described(self.name) or f"rejects {self.noun}s with {self.rule}"

    @property
    def explanation(self) -> str:
        """A sentence that needs no others beside it."""
        signal = self.criterion["signal"] if self.criterion and self.name not in FIXED_STEPS else None
        meaning = f" ({signal}: {self.description})" if signal and self.description else ""
        return f"The step {self.name} {self.action}{meaning}."

    @property
    def main_error(self) -> str:
        """Where most of what the step lost could not be judged, why that was."""
        if self.counts.errors <= self.counts.rejected:
            return ""
        reason, count = min(self.counts.error_reasons.items(), key=lambda pair: (-pair[1], pair[0]))
        meaning = outcomes.DESCRIPTIONS.get(reason, "") if self.name == "fetch" else ""
        return f"{count:,} ended in the error {reason}. {meaning}".strip()

    def finding(self, value: float | str | None) -> str:
        """An example's value in words."""
        if isinstance(value, str):
            return value if self.unit == "images" else f"copy of {value}"
        if value is None:
            return ""
        if self.criterion and self.name not in FIXED_STEPS:
            return f"{self.criterion['signal']} = {shown(value)}"
        return ""


Groups = dict[str, list[ShownStep]]
"""`reading` (the steps before any filter), then each unit of the funnel that the run has."""


def grouped_steps(recipe: RunRecipe, ledger: Ledger) -> Groups:
    criteria = {(unit, each["name"]): each for unit, listed in criteria_by_unit(recipe).items() for each in listed}
    groups: Groups = {}
    for name, unit, counts in funnel(recipe, ledger):
        examples = list(ledger.examples.get(f"{unit}/{name}", {}).values())
        step = ShownStep(name, unit, counts, criteria.get((unit, name)), examples)
        groups.setdefault("reading" if name in READING or unit == "records" else unit, []).append(step)
    return groups


def _filters(steps: list[ShownStep]) -> bool:
    """As opposed to the steps that read the input, or that cut an export down as the config asks."""
    return any(step.criterion for step in steps) or UNITS[steps[0].unit].branches


def largest_losses(groups: Groups) -> list[ShownStep]:
    """The filters that lost most documents, then the one that lost most images."""
    steps = [step for members in groups.values() if _filters(members) for step in members if step.counts.lost]
    steps.sort(key=lambda step: -step.counts.lost)
    documents, images = ([step for step in steps if step.noun == noun] for noun in ("document", "image"))
    return documents[:LARGEST_LOSSES] + images[:1]


def step_tables(groups: Groups) -> list[Table]:
    steps = [step for group in groups.values() for step in group]
    losses = [
        (step.name, step.unit, step.counts.entered, step.counts.lost, percent(step.counts.lost, step.counts.entered))
        for step in largest_losses(groups)
    ]
    rejections = [
        (step.name, example["value"], example["url"], example.get("title"), example.get("cause"))
        for step in steps
        for example in step.examples
    ]
    return [
        Table("losses", ["Step", "Unit", "Entered", "Lost", "%"], losses),
        *(_funnel_table(group, members) for group, members in groups.items()),
        Table("criteria", ["Step", "Unit", "Rejects when"], [(s.name, s.unit, s.rule) for s in steps if s.rule]),
        Table(
            "errors",
            ["Step", "Unit", "Reason", "Items"],
            [(s.name, s.unit, *reason) for s in steps for reason in sorted(s.counts.error_reasons.items())],
        ),
        Table("examples", ["Step", "Value", "URL", "Title", "Cause"], rejections),
    ]


def _funnel_table(group: str, steps: list[ShownStep]) -> Table:
    columns = ["Step", "Entered", "Rejected", "Errors", "Kept", *(["Fail", "Alone"] if _filters(steps) else [])]
    rows = [
        (step.name, counts.entered, counts.rejected, counts.errors, counts.kept, counts.failed, counts.failed_alone)
        for step in steps
        for counts in [step.counts]
    ]
    return Table(f"funnel_{group}", columns, [row[: len(columns)] for row in rows])
