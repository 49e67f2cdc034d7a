"""Hugging Face tokenizers."""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from tokenizers import Encoding, Tokenizer

from tsuzuri.core.errors import TsuzuriError

_BATCH_TEXTS = 64
_USUAL_END_TOKENS = (
    *("<|endoftext|>", "<|end_of_text|>", "<eos>", "</s>", "<｜end▁of▁sentence｜>", "<|plamo:eos|>"),
    *("<EOD|LLM-jp>", "<|eos|>", "<EOS>", "<eod>", "<EOD>", "[EOS]", "[SEP]"),
)
"""In this order, as some vocabularies hold `</s>` as a piece of HTML."""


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


def encoded(tokenizer: Tokenizer, texts: Iterable[str]) -> Iterator[Encoding]:
    texts = iter(texts)
    while batch := list(islice(texts, _BATCH_TEXTS)):
        yield from tokenizer.encode_batch_fast(batch, add_special_tokens=False)


def end_ids(tokenizer: Tokenizer, end_token: str | None) -> list[int]:
    """What follows each document. A tokenizer.json does not say which of its tokens that is."""
    for token in [end_token] if end_token else _USUAL_END_TOKENS:
        if (found := tokenizer.token_to_id(token)) is not None:
            return [found]
    if end_token:
        raise TsuzuriError(f"`export_options.end_token`: the tokenizer has no token {end_token!r}.")
    print("The tokenizer has no usual end-of-text token. Name one in `export_options.end_token`.", file=sys.stderr)
    return []
