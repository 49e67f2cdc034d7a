# Reads documents and signals. Writes what only the whole run shows: copies, the reach of withdrawals, and the image URLs to fetch.

from tsuzuri.planning import corpora

CANDIDATES = "work/candidates/{recipe}/{shard}.parquet"
FINDINGS = "work/index/{recipe}/findings.parquet"
GROUP_MEMBERS = "work/index/{recipe}/group_members.parquet"
IMAGE_USES = "work/index/{recipe}/image_uses.parquet"
WANTED = "work/index/{recipe}/wanted.parquet"
MEASURED_PAGES = {
    "documents": for_recipe(DOCUMENTS),
    "signals": for_recipe(SIGNALS, "with_signals"),
    "perplexities": for_recipe(PERPLEXITIES, "with_perplexity"),
}


use rule stage as select with:
    input:
        **reads("select", **MEASURED_PAGES),
    output:
        candidates=CANDIDATES,
        ledger=ledger("select"),
    log:
        "logs/select/{recipe}/{shard}.log",
    params:
        **settings("select", "recipe", "words", "block_hosts", "takedown"),


use rule stage as fingerprint with:
    input:
        **reads("fingerprint"),
    output:
        fingerprints=corpora.MADE,
        ledger=ledger("fingerprint"),
    log:
        "logs/fingerprint/{corpus}/{file}.log",
    params:
        **settings("fingerprint", "path"),


use rule stage as index with:
    input:
        **reads(
            "index",
            documents=for_recipe(DOCUMENTS),
            candidates=for_recipe(CANDIDATES, "with_select"),
            corpora=lambda _: [file for each in plan.corpora.values() for file in corpora.fingerprint_files(each)],
        ),
    output:
        findings=FINDINGS,
        group_members=GROUP_MEMBERS,
        image_uses=IMAGE_USES,
        wanted=WANTED,
        ledger=ledger("index"),
    log:
        "logs/index/{recipe}.log",
    params:
        **settings("index", "finds_copies", "duplicates", "corpora", "corpora_stamp", "with_images", "url_criteria"),
