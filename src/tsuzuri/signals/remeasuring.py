"""Writing a shard's measurements, of which those of an earlier run stay where the text is as it was.

New data changes which lines recur, so every shard's job runs again. It then measures only the pages that this changes.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from pathlib import Path
from typing import Any

from tsuzuri.cleaning.documents import Cleaned
from tsuzuri.core.batches import document_batches
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job
from tsuzuri.storage.checksums import fingerprint, xxh128_of_file
from tsuzuri.storage.schemas.columns import number_columns
from tsuzuri.storage.schemas.lines import COUNTED_KEY, RECURRING_LINES
from tsuzuri.storage.tables import TableFormat

Row = Mapping[str, Any]
_MADE_KEY = "tsuzuri.measured_with"


def write_measurements(
    job: Job[Any],
    table_format: TableFormat,
    signals: Sequence[str],
    documents: Iterable[Cleaned],
    measure: Callable[[list[Cleaned]], Iterable[Row]],
) -> None:
    """Into the job's one output, which Snakemake leaves in place before a rerun."""
    (path,) = job.outputs.values()
    notes = _notes(job)
    pairs = zip(job.progress(documents, "documents"), _earlier_rows(table_format, path, notes), strict=False)
    with table_format.write(path, number_columns(signals)) as table:
        for key, value in notes.items():
            table.note(key, value)
        for batch in document_batches(pairs, lambda pair: pair[0][0]):
            stays = [old.get("recurring") == removed.recurring for (_, removed), old in batch]
            changed = [cleaned for (cleaned, _), is_same in zip(batch, stays, strict=True) if not is_same]
            new = iter(measure(changed) if changed else ())
            for (_, old), is_same in zip(batch, stays, strict=True):
                table.add(old if is_same else next(new))


def _notes(job: Job[Any]) -> dict[str, str]:
    if not job.inputs.get("recurring"):
        return {}
    files = [xxh128_of_file(job.input(name)) for name in ("documents", "lines")]
    counted = RECURRING_LINES.notes(job.input("recurring"))[COUNTED_KEY]
    return {_MADE_KEY: fingerprint([job.made_with, files]), COUNTED_KEY: counted}


def _earlier_rows(table_format: TableFormat, path: Path, notes: Mapping[str, str]) -> Iterator[Row]:
    """Only where other shards are why the job runs. One that the user forces measures everything."""
    earlier = table_format.notes(path) if notes else {}
    if earlier and earlier.get(_MADE_KEY) == notes[_MADE_KEY] and earlier[COUNTED_KEY] != notes[COUNTED_KEY]:
        with suppress(TsuzuriError):  # What lies behind damage is measured again.
            yield from table_format.read(path)
    yield from repeat({})
