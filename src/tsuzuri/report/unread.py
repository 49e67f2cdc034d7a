"""What the input holds that was not read: pages skipped on the crawler's guess, and salvaged files."""

from collections.abc import Iterator

from tsuzuri.core.hint_counts import hint_loss
from tsuzuri.report.table import Cell, Table, counted, fixed
from tsuzuri.report.totals import Totals


def unread_tables(totals: Totals) -> list[Table]:
    loss = hint_loss(totals.ledger)
    skipped: list[tuple[str, Cell]] = (
        [
            ("Pages skipped on the crawler's guess", loss.skipped),
            ("Pages read in spite of the guess", loss.sampled),
            ("Japanese pages among those read", loss.missed),
            ("Japanese pages lost, estimated", fixed(loss.estimate)),
            ("Lower end of the 95% interval", fixed(loss.low)),
            ("Upper end of the 95% interval", fixed(loss.high)),
            ("Files whose guesses were no longer trusted", loss.distrusted_files),
        ]
        if loss
        else []
    )
    salvaged = [
        (file["name"], "missing" if file.get("missing") else "damaged", file["bytes"], " ".join(file["damage"]))
        for file in totals.files
        if file["damage"]
    ]
    return [
        Table("skipped", ["Count", "Items"], skipped),
        Table("salvaged", ["File", "State", "Bytes read", "Cause"], salvaged),
    ]


def unread_notices(totals: Totals) -> Iterator[str]:
    if (loss := hint_loss(totals.ledger)) and loss.skipped:
        yield (
            f"The crawler's language guesses ruled out {counted(loss.skipped, 'page')}. Japanese pages among them are "
            f"estimated at {loss.estimate:,.0f} (95% interval: {loss.low:,.0f} to {loss.high:,.0f})."
        )
    if salvaged := [file for file in totals.files if file["damage"]]:
        missing = sum(file.get("missing", False) for file in salvaged)
        yield (
            f"Records are missing: salvaged input files number {len(salvaged):,} of {len(totals.files):,} "
            f"({missing:,} missing, {len(salvaged) - missing:,} damaged), and the first is {salvaged[0]['name']}."
        )
