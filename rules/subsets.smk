# Reads final documents and picture uses. Writes their token counts, and which of them the exports take.

from tsuzuri.exports.layout import FINGERPRINT_FOLDER
from tsuzuri.planning.corpora import PAIRS_FILE
from tsuzuri.planning.models import TOKENIZER_FILE

TOKENS = "work/tokens/{recipe}/{population}/{shard}.parquet"
DRAWN = "work/subset/{recipe}/{population}.parquet"
PAIRED = "work/pairs/{recipe}.parquet"


wildcard_constraints:
    population="interleaved|text|pairs",


use rule stage as download_tokenizer with:
    input:
        **reads("download_tokenizer"),
    output:
        tokenizer=TOKENIZER_FILE,
        ledger=ledger("download_tokenizer"),
    log:
        "logs/download_tokenizer/{tokenizer}.log",
    params:
        **settings("download_tokenizer", "name"),


use rule stage as carried_columns with:
    input:
        **reads(
            "carried_columns",
            ledgers=[ledger("ingest").format(shard=name) for name, shard in plan.shards.items() if shard.is_table],
        ),
    output:
        ledger=ledger("carried_columns"),
    log:
        "logs/carried_columns.log",
    params:
        **settings("carried_columns"),


use rule stage as count_tokens with:
    input:
        **reads(
            "count_tokens",
            final=lambda wildcards: final_documents(wildcards.recipe, wildcards.population).format(**wildcards),
            tokenizer=lambda wildcards: plan.tokenizer(wildcards.recipe).downloads,
        ),
    output:
        tokens=TOKENS,
        ledger=ledger("count_tokens"),
    log:
        "logs/count_tokens/{recipe}/{population}/{shard}.log",
    params:
        **settings("count_tokens", "tokenizer", "text_format", "with_ids"),


use rule stage as subset with:
    input:
        **reads(
            "subset",
            sources=lambda wildcards: of_all_shards(samples_source(wildcards.recipe, wildcards.population), wildcards),
            paired=lambda wildcards: PAIRED.format(**wildcards) if wildcards.population == "pairs" else [],
            tokens=subset_tokens,
        ),
    output:
        drawn=DRAWN,
        ledger=ledger("subset"),
    log:
        "logs/subset/{recipe}/{population}.log",
    params:
        **settings(
            "subset",
            "validation_share",
            "size",
            "share",
            "tokens",
            "mix",
            "max_per_host",
            "by",
            "lowest_first",
            "seed",
        ),


use rule stage as pair with:
    input:
        **reads(
            "pair",
            picture_uses=lambda wildcards: of_all_shards(PICTURE_USES, wildcards),
            earlier=lambda _: [file for each in plan.corpora.values() for file in each["pair_files"].values()],
        ),
    output:
        paired=PAIRED,
        fingerprints=f"results/{{recipe}}/{FINGERPRINT_FOLDER}/{PAIRS_FILE}",
        ledger=ledger("pair"),
    log:
        "logs/pair/{recipe}.log",
    params:
        **settings("pair", "validation_share", "earlier"),
