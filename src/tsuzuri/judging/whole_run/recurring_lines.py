"""Finding the lines that many pages of one host share, such as footers and share buttons."""

from tsuzuri.judging.recipe import Duplicates
from tsuzuri.judging.whole_run.standings import PAGE_COLUMNS, PAGES
from tsuzuri.storage.parts import Slices, Spill, each_part
from tsuzuri.storage.scratch import Scratch


def find_recurring_lines(db: Scratch, candidates: Slices, standings: Spill, rules: Duplicates) -> Spill:
    """`recurring` (id, line, length) by id, for the candidates that passed.

    Rejected pages count as well. All captures and copies of a page count as one, or a much copied page would go.
    """
    recurring = Spill(db, "recurring", candidates.by_id())
    recurring.add("SELECT 0::BIGINT AS id, 0::UBIGINT AS line, 0 AS length LIMIT 0")
    if not (least := rules["recurring_line_pages"]):
        return recurring
    lines, visits = Spill(db, "lines", db.by_hash("site, line")), Spill(db, "visits", db.by_hash("site"))
    for _ in each_part(db, candidates.only(*PAGE_COLUMNS, "host", "line_hashes", "line_lengths"), standings):
        pages = f"(SELECT *, hash(host) AS site FROM {PAGES} WHERE host <> '' AND len(line_hashes) > 0)"
        visits.add(f"SELECT site, page FROM {pages}")
        lines.add(
            f"SELECT id, site, page, passed, unnest(line_hashes) AS line, unnest(line_lengths) AS length FROM {pages}"
        )
    db.run("CREATE TABLE sites (site UBIGINT, site_pages BIGINT)")
    for _ in each_part(db, visits):
        db.run(
            f"INSERT INTO sites SELECT site, count(DISTINCT page) AS n FROM visits GROUP BY site HAVING n >= {least}"
        )
    for _ in each_part(db, lines):
        # The share keeps a large blog host from losing every greeting that five of its million pages have.
        recurring.add(f"""
            SELECT id, line, length FROM lines SEMI JOIN (
                FROM (SELECT site, line, count(DISTINCT page) AS pages FROM lines GROUP BY ALL HAVING pages >= {least})
                JOIN sites USING (site) WHERE pages >= {rules["recurring_line_share"]} * site_pages
            ) USING (site, line) WHERE passed
        """)
    lines.delete()
    return recurring
