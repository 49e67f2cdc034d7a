"""Finding the labelled documents among a recipe's verdicts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tsuzuri.core import urls
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.url_spellings import spellings
from tsuzuri.labels.files import Label, check_agreement, read_labels
from tsuzuri.storage.schemas.verdicts import VERDICTS


class Found(NamedTuple):
    """A row of the verdicts. `VERDICTS.take` gives its other columns, the signals among them."""

    shard: str
    row: int
    doc_id: str
    url: str
    rejected_by: list[str]
    in_interleaved: bool
    in_text: bool


class Matches(NamedTuple):
    found: dict[Label, list[Found]]
    """Each good or poor document's captures, with the one that came furthest first. A URL can have several."""
    missing: list[Label]
    unsure: int


def match_labels(path: Path, results: Path) -> Matches:
    """Read a file of labels, and look for its documents in `results`, which is one recipe's folder."""
    labels = read_labels(path)
    decided = [label for label in labels if label.is_good is not None]
    if not decided:
        raise TsuzuriError(f"{path} labels no document good or poor.")
    spelled = {label: [label.url, *spellings(label.url)] if label.url else [] for label in decided}
    ids = [label.id for label in decided if label.id]
    by_id: dict[str, list[Found]] = defaultdict(list)
    by_url: dict[str, list[Found]] = defaultdict(list)
    for each in _rows_among(results, ids, [url for forms in spelled.values() for url in forms]):
        by_id[each.doc_id].append(each)
        by_url[each.url].append(each)

    matches = Matches({}, [], len(labels) - len(decided))
    first_labels: dict[tuple[str, int], Label] = {}
    for label in decided:
        same_url = by_url[label.url] if label.url else []
        # The URL counts for more than the id, which may be a spreadsheet's own numbering or another run's.
        captures = (
            [each for each in same_url if each.doc_id == label.id]
            or same_url
            or [each for url in spelled[label] for each in by_url[url]]
            or [each for each in by_id[label.id] if not label.url or urls.host_of(each.url) == urls.host_of(label.url)]
        )
        if not captures:
            matches.missing.append(label)
            continue
        captures = sorted(captures, key=lambda each: (not each.in_text, not each.in_interleaved, each.shard, each.row))
        first = first_labels.setdefault((captures[0].shard, captures[0].row), label)
        check_agreement(path, first, label)
        matches.found[first] = captures
    if not matches.found:
        raise TsuzuriError(
            f"{results} has none of the documents in {path}, of which the first is {decided[0].url or decided[0].id}. "
            "Name their run with --directory."
        )
    return matches


def _rows_among(results: Path, ids: Sequence[str], addresses: Sequence[str]) -> Iterator[Found]:
    wanted_ids, wanted_urls = pa.array(ids, pa.string()), pa.array(addresses, pa.string())
    columns = Found._fields[2:]
    for path in sorted((results / "verdicts").glob("*.parquet")):
        first = 0
        for batch in VERDICTS.batches(path, list(columns)):
            rows = pc.indices_nonzero(
                pc.or_(pc.is_in(batch["doc_id"], wanted_ids), pc.is_in(batch["url"], wanted_urls))
            )
            for row, verdict in zip(rows.to_pylist(), batch.take(rows).to_pylist(), strict=True):
                yield Found(path.stem, first + row, **verdict)
            first += len(batch)
