# Reads final documents and picture uses. Writes their token counts, and which of them the exports take.

from tsuzuri.planning.models import TOKENIZER_FILE

TOKENS = "work/tokens/{recipe}/{population}/{shard}.parquet"
DRAWN = "work/subset/{recipe}/{population}.parquet"
PAIRED = "work/pairs/{recipe}.parquet"


wildcard_constraints:
    population="interleaved|text",


rule download_tokenizer:
    output:
        tokenizer=TOKENIZER_FILE,
        ledger=ledger("download_tokenizer"),
    log:
        "logs/download_tokenizer/{tokenizer}.log",
    conda:
        environment("download_tokenizer")
    threads: cores("download_tokenizer")
    resources:
        **needs("download_tokenizer"),
    params:
        **settings("download_tokenizer", "name"),
    shell:
        stage("download_tokenizer")


rule count_tokens:
    input:
        final=lambda wildcards: final_documents(wildcards.recipe, wildcards.population).format(**wildcards),
        tokenizer=lambda _: wiring.model_files("tokenizer"),
    output:
        tokens=TOKENS,
        ledger=ledger("count_tokens"),
    log:
        "logs/count_tokens/{recipe}/{population}/{shard}.log",
    conda:
        environment("count_tokens")
    threads: cores("count_tokens")
    resources:
        **needs("count_tokens"),
    params:
        **settings("count_tokens", "tokenizer", "text_format"),
    shell:
        stage("count_tokens")


rule subset:
    input:
        finals=lambda wildcards: of_all_shards(final_documents(wildcards.recipe, wildcards.population), wildcards),
        tokens=lambda wildcards: of_all_shards(TOKENS, wildcards) if plan.config.export_options.subset_tokens else [],
    output:
        drawn=DRAWN,
        ledger=ledger("subset"),
    log:
        "logs/subset/{recipe}/{population}.log",
    conda:
        environment("subset")
    threads: cores("subset")
    resources:
        **needs("subset"),
    params:
        **settings("subset", "validation_share", "size", "tokens", "max_per_host", "by", "lowest_first", "seed"),
    shell:
        stage("subset")


rule pair:
    input:
        picture_uses=lambda wildcards: of_all_shards(PICTURE_USES, wildcards),
    output:
        paired=PAIRED,
        ledger=ledger("pair"),
    log:
        "logs/pair/{recipe}.log",
    conda:
        environment("pair")
    threads: cores("pair")
    resources:
        **needs("pair"),
    params:
        **settings("pair"),
    shell:
        stage("pair")
