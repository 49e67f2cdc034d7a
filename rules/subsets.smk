# Reads final documents and picture uses. Writes their token counts, and which of them the exports take.

from tsuzuri.planning.models import TOKENIZER_FILE

TOKENS = "work/tokens/{recipe}/{population}/{shard}.parquet"
DRAWN = "work/subset/{recipe}/{population}.parquet"
PAIRED = "work/pairs/{recipe}.parquet"


wildcard_constraints:
    population="interleaved|text",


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


use rule stage as count_tokens with:
    input:
        **reads(
            "count_tokens",
            final=lambda wildcards: final_documents(wildcards.recipe, wildcards.population).format(**wildcards),
            tokenizer=lambda _: wiring.model_files("tokenizer"),
        ),
    output:
        tokens=TOKENS,
        ledger=ledger("count_tokens"),
    log:
        "logs/count_tokens/{recipe}/{population}/{shard}.log",
    params:
        **settings("count_tokens", "tokenizer", "text_format"),


use rule stage as subset with:
    input:
        **reads(
            "subset",
            finals=lambda wildcards: of_all_shards(final_documents(wildcards.recipe, wildcards.population), wildcards),
            tokens=lambda wildcards: (
                of_all_shards(TOKENS, wildcards) if plan.config.export_options.subset_tokens else []
            ),
        ),
    output:
        drawn=DRAWN,
        ledger=ledger("subset"),
    log:
        "logs/subset/{recipe}/{population}.log",
    params:
        **settings("subset", "validation_share", "size", "tokens", "max_per_host", "by", "lowest_first", "seed"),


use rule stage as pair with:
    input:
        **reads("pair", picture_uses=lambda wildcards: of_all_shards(PICTURE_USES, wildcards)),
    output:
        paired=PAIRED,
        ledger=ledger("pair"),
    log:
        "logs/pair/{recipe}.log",
    params:
        **settings("pair"),
