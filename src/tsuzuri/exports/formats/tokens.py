"""The `tokens` export: the text corpus as Megatron's indexed dataset, a .bin of token ids and its .idx."""

import struct
from collections.abc import Iterable, Mapping
from itertools import chain

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports.braces import brace_ranges
from tsuzuri.exports.export import Export, Release, Target
from tsuzuri.exports.writing import TextSettings, text_settings, to_json
from tsuzuri.storage.atomic import atomic_path, write_bytes

_HEAD = struct.Struct("<9sQBQQ")
_MAGIC, _VERSION = b"MMIDIDX\x00\x00", 1
_TYPE_CODES = {"<u2": 8, "<i4": 4}
_SMALL_VOCABULARY = 65_500
"""Below it, Megatron stores a token in two bytes."""


class Settings(TextSettings):
    end_token: str | None


def settings(release: Release) -> Settings:
    return {**text_settings(release), "end_token": release.options.end_token}


def write(target: Target[Settings], documents: Iterable[FinalDocument]) -> None:
    import numpy as np

    from tsuzuri.exports.tokenizer import end_ids, load_tokenizer

    assert target.tokenizer, "the planner asks for one"
    tokenizer = load_tokenizer(target.tokenizer)
    id_type = "<u2" if tokenizer.get_vocab_size() < _SMALL_VOCABULARY else "<i4"
    end = np.array(end_ids(tokenizer, target.settings["end_token"]), id_type)
    rows = target.records(documents, lambda document: (document, np.frombuffer(document["token_ids"], "<u4")))
    # Megatron cannot map an empty file into memory.
    if (first := next(rows, None)) is None:
        return
    lengths, name = [], target.first_file.relative_to(target.folder)
    with (
        atomic_path(target.first_file) as partial,
        partial.open("wb") as token_ids,
        atomic_path(target.file(str(name.with_suffix(".ids")))) as partial_ids,
        partial_ids.open("w", encoding="utf-8") as document_ids,
    ):
        for document, ids in chain([first], rows):
            lengths.append(len(ids) + len(end))
            token_ids.write(ids.astype(id_type).tobytes() + end.tobytes())
            print(to_json({"id": document["doc_id"], "url": document["url"]}), file=document_ids)
    write_bytes(target.file(str(name.with_suffix(".idx"))), index_of(lengths, id_type))


def index_of(lengths: list[int], id_type: str) -> bytes:
    """Each document is one sequence. After the head come their lengths, their offsets, and each document's first."""
    import numpy as np

    head = _HEAD.pack(_MAGIC, _VERSION, _TYPE_CODES[id_type], len(lengths), len(lengths) + 1)
    offsets = np.cumsum([0, *lengths[:-1]], dtype="<i8") * np.dtype(id_type).itemsize
    columns = np.array(lengths, "<i4"), offsets, np.arange(len(lengths) + 1, dtype="<i8")
    return head + b"".join(column.tobytes() for column in columns)


def read_index(index: bytes) -> tuple[list[int], str]:
    """What `index_of` was given."""
    _, _, code, count, _ = _HEAD.unpack_from(index)
    (id_type,) = (name for name, its_code in _TYPE_CODES.items() if its_code == code)
    return list(struct.unpack_from(f"<{count}i", index, _HEAD.size)), id_type


def command(files: Mapping[str, int]) -> str:
    prefixes = brace_ranges(name.removesuffix(".bin") for name in files)
    return f"""Megatron-LM's `pretrain_gpt.py` reads `tokens` with these arguments, beside those of your model.
Put the tokenizer that this card lists under Models and software in place of `TOKENIZER`, by its name or its folder.

```sh
--tokenizer-type HuggingFaceTokenizer --tokenizer-model TOKENIZER --data-path {" ".join(prefixes)}
```"""


EXPORT = Export(
    file="tokens/{source}_{number}.bin",
    takes="text",
    record=None,
    settings=settings,
    write=write,
    card=lambda release: (
        "`tokens` holds the documents of the text corpus as token ids. Each ends with the tokenizer's end-of-text "
        "token, if it has one, which the table does not count. A `.ids` file lists the documents of its `.bin`."
    ),
    command=command,
    writes_empty_files=False,
)
