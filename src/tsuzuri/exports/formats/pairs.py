"""The `pairs` export: a picture and its own text, in tar files as OpenCLIP reads them."""

import shlex
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import TypedDict

from tsuzuri.exports.braces import brace_ranges
from tsuzuri.exports.export import Export, Target
from tsuzuri.exports.pair_texts import Pair, key_of
from tsuzuri.exports.tars import TarSeries, TarSettings, tar_settings
from tsuzuri.exports.writing import jpeg_of, to_json


class Score(TypedDict):
    name: str
    value: float


class _Facts(TypedDict):
    key: str
    url: str
    page_url: str
    doc_id: str
    date: str | None
    text: str
    text_source: str
    width: int
    height: int
    sha256: str
    similarity: float | None


class CopiedSample(_Facts):
    scores: list[Score]
    """A list, as `datasets` needs the same keys in every record."""
    tar: str


def _facts(pair: Pair) -> _Facts:
    use = pair.use
    return {
        "key": key_of(use["sha256"], pair.text),
        "url": use["url"],
        "page_url": use["page_url"],
        "doc_id": use["doc_id"],
        "date": use["date"],
        "text": pair.text,
        "text_source": pair.source,
        "width": use["width"],
        "height": use["height"],
        "sha256": use["sha256"],
        "similarity": use["signals"].get(f"{pair.source}_similarity"),
    }


def with_members(pair: Pair, max_side: int | None) -> tuple[dict[str, object], dict[str, bytes]]:
    facts, scores = _facts(pair), pair.use["signals"]
    files = {
        "jpg": jpeg_of(pair.use, max_side),
        "txt": pair.text.encode(),
        "json": to_json({**facts, "scores": scores}).encode(),
    }
    copy = {**facts, "scores": [{"name": name, "value": value} for name, value in scores.items()]}
    return copy, {f"{facts['key']}.{suffix}": data for suffix, data in files.items()}


def write(target: Target[TarSettings], pairs: Iterable[Pair]) -> None:
    with ExitStack() as open_file:
        tars = TarSeries(target, target.settings["tar_bytes"], open_file)
        for copy, members in target.records(pairs, lambda pair: with_members(pair, target.settings["jpeg_max_side"])):
            target.copy({**copy, "tar": tars.add(members)})


def command(files: Mapping[str, int]) -> str:
    """OpenCLIP deals whole files to its workers, and each needs enough for a batch."""
    data = shlex.quote("::".join(brace_ranges(files)))
    sizes = sorted(files.values())
    batch_size = min(256, max(2, sum(sizes) // 8))
    workers = max((count for count in (2, 4) if sum(sizes[: len(sizes) // count]) >= batch_size), default=1)
    return f"""OpenCLIP trains on `pairs` with this command.

```sh
python -m open_clip_train.main --model ViT-B-32 --dataset-type webdataset --train-data {data} \\
  --batch-size {batch_size} --workers {workers}
```"""


EXPORT = Export(
    file="pairs/{source}_{number}-0000.tar",
    takes="pairs",
    record=CopiedSample,
    settings=tar_settings,
    write=write,
    card=lambda release: (
        "A sample of `pairs` is `<key>.jpg`, `<key>.txt` and `<key>.json`. Its text is the picture's caption, or "
        "else its alt text. The table counts its pairs as documents."
    ),
    command=command,
    writes_empty_files=False,
    with_sizes=True,
)
