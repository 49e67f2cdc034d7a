# /// script
# requires-python = "==3.11.*"
# dependencies = ["datatrove", "orjson", "tokenizers<0.23", "xxhash<4", "regex", "pyarrow"]
# ///
"""datatrove on a JSONL corpus: uv run peer_corpora.py read|against|tokens TEXTS SCRATCH [OTHER_TEXTS|TOKENIZER]"""

import sys
from collections import deque
from pathlib import Path

from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import ParquetWriter


def texts(path):
    return JsonlReader(str(Path(path).parent), glob_pattern=Path(path).name, recursive=False).run()


def write(documents, scratch):
    deque(ParquetWriter(f"{scratch}/text", compression="zstd").run(documents), maxlen=0)


def read(source, scratch):
    write(texts(source), scratch)


def against(source, scratch, other):
    """MinHash of character 5-grams, as Tsuzuri's. That spares datatrove its Japanese word tokenizer."""
    from datatrove.pipeline.dedup import minhash
    from datatrove.utils.word_tokenizers import WordTokenizer

    class Characters(WordTokenizer):
        word_tokenize, sent_tokenize, span_tokenize = staticmethod(list), None, None

    for name, path in (("new", source), ("old", other)):
        minhash.MinhashDedupSignature(f"{scratch}/{name}", language=Characters()).run(texts(path))
    index = minhash.MinhashBuildIndex(f"{scratch}/old", f"{scratch}/index", "old")
    pairs = minhash.MinhashDedupBuckets(
        f"{scratch}/new", f"{scratch}/pairs", f"{scratch}/index", only_dedup_in_index=False
    )
    buckets = minhash.MinhashConfig().num_buckets
    for step in (index, pairs):
        for bucket in range(buckets):
            step.run(None, bucket, buckets)
    minhash.MinhashDedupCluster(f"{scratch}/pairs", f"{scratch}/removed").run()
    write(minhash.MinhashDedupFilter(f"{scratch}/removed").run(texts(source)), scratch)


def tokens(source, scratch, tokenizer):
    from datatrove.pipeline.tokens.tokenizer import DocumentTokenizer

    DocumentTokenizer(f"{scratch}/tokens", tokenizer, eos_token="</s>", shuffle_documents=False).run(texts(source))


if __name__ == "__main__":
    {"read": read, "against": against, "tokens": tokens}[sys.argv[1]](*sys.argv[2:])
