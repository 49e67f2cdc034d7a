"""Counting tokens with a Hugging Face tokenizer."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from tokenizers import Tokenizer

from tsuzuri.core.errors import TsuzuriError

_BATCH_TEXTS = 64


def load_tokenizer(path: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # The library raises nothing narrower.
        raise TsuzuriError(f"`export_options.tokenizer`: {path} is not a tokenizer.json ({error}).") from None
    # Many a model's file would cut every text to its context's length.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # A page that writes "</s>" has written four characters.
    return tokenizer


def token_counts(tokenizer: Tokenizer, texts: Iterable[str]) -> Iterator[int]:
    texts = iter(texts)
    while batch := list(islice(texts, _BATCH_TEXTS)):
        yield from map(len, tokenizer.encode_batch_fast(batch, add_special_tokens=False))
