"""What the report is told of the run, beyond its ledgers."""

from tsuzuri.core.provenance import Provenance
from tsuzuri.judging.recipe import RunRecipe


class ReportSettings(Provenance):
    recipe: RunRecipe
    recipes: dict[str, RunRecipe]
    lists: dict[str, list[str] | dict[str, str]]
    """`takedown` and `block_hosts`, where they are set."""
    host_budget: int
    host_rate: float
