# Reads the WARC files that the settings name. Their pages go to work/store/pages/, and the ledger lists them.

PAGES = ledger("harvest")


use rule stage as harvest with:
    input:
        **reads("harvest"),
    output:
        ledger=PAGES,
    log:
        "logs/harvest/{shard}.log",
    params:
        **settings("harvest", "sources", "language_hints", "page_bytes"),
