"""Finding the lines that a site puts on many of its articles, such as footers, and those that its listings quote.

Only articles testify that a line recurs. A listing repeats its posts' lines, and so does an article that is served
under many addresses, but those lines belong to one article however often they stand on the site.
"""

from pathlib import Path

from tsuzuri.cleaning.settings import Recurrence
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.parts import Slices, Spill, each_part
from tsuzuri.storage.schemas.lines import COUNTED_KEY, RECURRING_LINES
from tsuzuri.storage.scratch import Scratch

OWN_SHARE, FEWEST_OWN_CHARACTERS, ENOUGH_OWN_CHARACTERS = 0.2, 20, 100
"""An article has that share of its text to itself, within these bounds."""
OPENING_LINES = 3


def write_recurring_lines(db: Scratch, pages: Slices, recurrence: Recurrence, path: Path) -> None:
    captures, recurring = Spill(db, "captures", db.by_hash("site")), Spill(db, "recurring", pages.by_id())
    for _ in each_part(db, pages):
        captures.add(f"FROM {pages.name} WHERE len(line_hashes) > 0")
    for _ in each_part(db, captures):
        _count_pages(db)
        _find_listings(db, recurrence)
        _find_articles(db)
        _mark_lines(db, recurrence)
        # A box of related posts quotes another's headline or lead. That stays on the page that it opens.
        recurring.add(f"""
            WITH openings AS (
                SELECT DISTINCT site, line, page, is_listing FROM marked
                JOIN (SELECT id, max(position) AS last_kept FROM marked WHERE NOT goes GROUP BY id) USING (id)
                WHERE position <= {OPENING_LINES} AND position < last_kept
                QUALIFY is_listing = min(is_listing) OVER (PARTITION BY site, line)
            )
            SELECT id, line FROM marked ANTI JOIN (
                SELECT site, line, min(page) AS page FROM openings GROUP BY ALL HAVING count(*) = 1
            ) USING (site, line, page) WHERE goes
        """)
    with RECURRING_LINES.write(path) as table:
        table.note(COUNTED_KEY, fingerprint([pages.first_ids, pages.rows, recurring.rows]))
        for _ in each_part(db, recurring):
            rows = pages.placed("SELECT id, list_sort(list(line)) AS line_hashes FROM recurring GROUP BY id")
            db.store(rows, RECURRING_LINES, table)


def _count_pages(db: Scratch) -> None:
    """Captures with one address or one text are one `page`. `holders` is equal for lines on the same pages."""
    db.run("""
        CREATE OR REPLACE TABLE lines AS
        SELECT id, site, page, declares_listing, unnest(line_hashes) AS line, unnest(line_lengths) AS length,
               generate_subscripts(line_hashes, 1) AS position
        FROM captures JOIN (SELECT site, text, min(address) AS page FROM captures GROUP BY ALL) USING (site, text);

        CREATE OR REPLACE TABLE uses AS SELECT site, page, line, max(length) AS length FROM lines GROUP BY ALL;
        CREATE OR REPLACE TABLE sites AS SELECT site, count(DISTINCT page) AS site_pages FROM uses GROUP BY site;
        CREATE OR REPLACE TABLE spread AS
        SELECT site, line, count(*) AS pages, bit_xor(page) AS holders FROM uses GROUP BY ALL
    """)


def _find_listings(db: Scratch, recurrence: Recurrence) -> None:
    """Those that say so, and patchworks: leaving aside what most pages have, no piece makes up half of the text."""
    db.run(f"""
        CREATE OR REPLACE TABLE listings AS
        WITH pieces AS (
            SELECT site, page, holders, sum(length) AS size
            FROM uses JOIN spread USING (site, line) JOIN sites USING (site)
            WHERE pages < {recurrence["pages"]} OR 2 * pages < site_pages GROUP BY ALL
        )
        SELECT site, page, true AS is_listing FROM pieces GROUP BY site, page HAVING 2 * max(size) < sum(size)
        UNION SELECT site, page, true FROM lines WHERE declares_listing
    """)


def _find_articles(db: Scratch) -> None:
    db.run(f"""
        CREATE OR REPLACE TABLE articles AS
        SELECT site, page FROM (
            SELECT *, count(*) OVER (PARTITION BY site, line) = 1 AS is_own
            FROM uses ANTI JOIN listings USING (site, page)
        )
        GROUP BY site, page
        HAVING sum(length) FILTER (is_own)
            >= least({ENOUGH_OWN_CHARACTERS}, greatest({FEWEST_OWN_CHARACTERS}, {OWN_SHARE} * sum(length)))
    """)


def _mark_lines(db: Scratch, recurrence: Recurrence) -> None:
    """The share keeps a large blog host from losing every greeting that five of its million pages have."""
    db.run(f"""
        CREATE OR REPLACE TABLE marked AS
        WITH on_articles AS (
            SELECT site, line, count(*) AS articles FROM uses SEMI JOIN articles USING (site, page) GROUP BY ALL
        )
        SELECT id, site, page, line, position, listings.is_listing NOT NULL AS is_listing, coalesce(
            articles >= {recurrence["pages"]} AND pages >= {recurrence["share"]} * site_pages
            OR articles = 1 AND listings.is_listing, false
        ) AS goes
        FROM lines JOIN spread USING (site, line) JOIN sites USING (site)
        LEFT JOIN on_articles USING (site, line) LEFT JOIN listings USING (site, page)
        WHERE length > 0
    """)
