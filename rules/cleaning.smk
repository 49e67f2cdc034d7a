# Reads documents. Writes the lines that they lose: junk, and what belongs to their site or to another of its articles.

PAGE_LINES = "work/lines/{cleaning}/{shard}.parquet"
RECURRING_LINES = "work/recurring_lines/{cleaning}.parquet"
CLEANED_PAGES = {
    "documents": for_cleaning(DOCUMENTS),
    "lines": for_cleaning(PAGE_LINES, removes_lines),
    "recurring": for_cleaning(RECURRING_LINES, itemgetter("recurring_lines")),
}


use rule stage as clean with:
    input:
        **reads("clean", documents=for_cleaning(DOCUMENTS)),
    output:
        lines=PAGE_LINES,
        ledger=ledger("clean"),
    log:
        "logs/clean/{cleaning}/{shard}.log",
    params:
        **settings("clean", "cleaning", "model"),


use rule stage as count_lines with:
    input:
        **reads("count_lines", lines=lambda wildcards: of_all_shards(PAGE_LINES, wildcards)),
    output:
        recurring=RECURRING_LINES,
        ledger=ledger("count_lines"),
    log:
        "logs/count_lines/{cleaning}.log",
    params:
        **settings("count_lines", "pages", "share"),
