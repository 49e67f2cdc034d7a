"""Finding the lines that many pages of one host share, such as footers and share buttons."""

from collections.abc import Mapping
from typing import Any

from tsuzuri.storage.scratch import Scratch


def find_recurring_lines(db: Scratch, rules: Mapping[str, Any]) -> None:
    """Create `recurring` (shard, row, line). Duplicates do not count, or a much copied page would go."""
    db.run("CREATE TABLE recurring (shard VARCHAR, row BIGINT, line UBIGINT)")
    if not rules["recurring_line_pages"]:
        return
    db.run("""
        CREATE VIEW lines AS
        SELECT shard, row, host, unnest(line_hashes) AS line FROM candidates SEMI JOIN survivors USING (shard, row)
    """)
    # The share keeps a large blog host from losing every greeting that five of its million pages have.
    db.run(f"""
        CREATE TABLE common_lines AS
        SELECT host, line
        FROM (
            SELECT host, line, count(*) AS pages FROM lines
            GROUP BY ALL HAVING pages >= {rules["recurring_line_pages"]}
        )
        JOIN (SELECT host, count(*) AS host_pages FROM candidates SEMI JOIN survivors USING (shard, row) GROUP BY host)
        USING (host)
        WHERE host <> '' AND pages >= {rules["recurring_line_share"]} * host_pages
    """)
    db.run("INSERT INTO recurring SELECT shard, row, line FROM lines SEMI JOIN common_lines USING (host, line)")
