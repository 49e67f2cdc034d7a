# Reads the WARC files that the settings name. Their pages go to work/store/pages/, and the ledger lists them.

PAGES = ledger("harvest")


use rule stage as check_guesses with:
    input:
        **reads("check_guesses"),
    output:
        ledger=ledger("check_guesses"),
    log:
        "logs/check_guesses/{shard}.log",
    params:
        **settings("check_guesses", "sources", "page_bytes"),


use rule stage as harvest with:
    input:
        **reads("harvest", first_files=checks_of_guesses),
    output:
        ledger=PAGES,
    log:
        "logs/harvest/{shard}.log",
    params:
        **settings("harvest", "sources", "language_hints", "page_bytes"),
