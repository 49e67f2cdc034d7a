"""One recipe's stored tables, read a few rows at a time. The working directory is the run folder."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

import pyarrow as pa
import pyarrow.compute as pc

from tsuzuri.core.documents import Document
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.final_documents import FinalDocument, ImageRef
from tsuzuri.core.ledger import Ledger
from tsuzuri.judging.criteria import Criterion
from tsuzuri.judging.funnel import names, opt_out_criteria
from tsuzuri.judging.recipe import Population, RunRecipe
from tsuzuri.planning.plan import Plan
from tsuzuri.planning.stage import stage_named
from tsuzuri.storage.ledgers import read_record
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.verdicts import FINAL, IMAGE_FACTS, IMAGE_VERDICTS, VERDICTS
from tsuzuri.storage.tables import TableFormat

_OF_AN_IMAGE = ["doc_id", "url", "rejected_by"]
_OF_A_PAGE = [*_OF_AN_IMAGE, "in_interleaved", "in_text"]


class Verdict(TypedDict, total=False):
    """A row of the verdicts on documents or on images. Its other keys are signals."""

    doc_id: str
    url: str
    rejected_by: list[str]
    in_interleaved: bool
    in_text: bool
    duplicate_of_url: str | None
    evidence: str | None
    sha256: str | None


def signal_of(verdict: Mapping[str, object], criterion: Criterion) -> float | None:
    value = verdict.get(criterion["signal"])
    return value if isinstance(value, float) else None


@dataclass
class RunTables:
    plan: Plan
    recipe: RunRecipe

    @cached_property
    def shards(self) -> list[str]:
        """Those that have verdicts."""
        found = [shard for shard in self.plan.shards if self._verdict_file(VERDICTS, shard).exists()]
        if not found:
            raise TsuzuriError(f"The recipe `{self.recipe['name']}` has no verdicts yet. `tsuzuri status` says why.")
        return found

    @cached_property
    def opt_out_steps(self) -> set[str]:
        return {*names(opt_out_criteria(self.recipe)), "opted_out_copy"}

    def withholds(self, page: Verdict) -> bool:
        return "takedown" in page["rejected_by"] or not self.opt_out_steps.isdisjoint(page["rejected_by"])

    def ledger(self) -> Ledger:
        """The whole run's steps, or none before its end."""
        path = Path(stage_named("release").ledger_path.format(recipe=self.recipe["name"]))
        return read_record(path).ledger if path.exists() else Ledger()

    def verdicts(self, shard: str, signals: Sequence[str] = ()) -> Iterator[Verdict]:
        """With only the columns that tell what became of each page, and these signals."""
        return VERDICTS.read(self._verdict_file(VERDICTS, shard), [*_OF_A_PAGE, *signals])

    def image_verdicts(self, shard: str, signals: Sequence[str] = ()) -> Iterator[Verdict]:
        return IMAGE_VERDICTS.read(self._verdict_file(IMAGE_VERDICTS, shard), [*_OF_AN_IMAGE, *signals])

    def whole_verdicts(self, shard: str, rows: Collection[int]) -> dict[int, Verdict]:
        return VERDICTS.take(self._verdict_file(VERDICTS, shard), rows)

    def whole_image_verdicts(self, shard: str, rows: Collection[int]) -> dict[int, Verdict]:
        return IMAGE_VERDICTS.take(self._verdict_file(IMAGE_VERDICTS, shard), rows)

    def documents(self, shard: str, rows: Collection[int]) -> dict[int, Document]:
        extraction = self.plan.extraction(self.recipe["name"], shard)
        return DOCUMENTS.take(_needed(Path(f"work/documents/{extraction}/{shard}.parquet")), rows)

    def finals(
        self, shard: str, doc_ids: Collection[str], populations: Sequence[Population]
    ) -> dict[str, FinalDocument]:
        """Each from the first of these kinds of export that has it."""
        found: dict[str, FinalDocument] = {}
        for population in populations:
            path = Path(
                f"work/{'final_text' if population == 'text' else 'final'}/{self.recipe['name']}/{shard}.parquet"
            )
            if wanted := set(doc_ids) - found.keys():
                finals = _rows_with(FINAL, _needed(path), "doc_id", wanted)
                found |= {final["doc_id"]: final for final in finals}
        return found

    def verdicts_by_id(self, shard: str, doc_ids: Collection[str]) -> dict[str, Verdict]:
        return {
            row["doc_id"]: row for row in _rows_with(VERDICTS, self._verdict_file(VERDICTS, shard), "doc_id", doc_ids)
        }

    def image_failures(self, shard: str, doc_ids: Collection[str]) -> dict[tuple[str, str], list[str]]:
        """By document and URL."""
        rows = _rows_with(IMAGE_VERDICTS, self._verdict_file(IMAGE_VERDICTS, shard), "doc_id", doc_ids)
        return {(row["doc_id"], row["url"]): row["rejected_by"] for row in rows}

    def image_bytes(self, shard: str, checksums: Collection[str]) -> dict[str, ImageRef]:
        path = _needed(Path(f"work/index/{self.recipe['name']}/image_facts.parquet"))
        batches = IMAGE_FACTS.batches(path, list(ImageRef.__annotations__), between=("shard", shard, shard))
        chosen = (batch.filter(_among(batch, "sha256", checksums)) for batch in batches)
        return {row["sha256"]: row for batch in chosen for row in batch.to_pylist()}

    def _verdict_file(self, table: TableFormat, shard: str) -> Path:
        folder = "verdicts" if table is VERDICTS else "image_verdicts"
        return Path(f"results/{self.recipe['name']}/{folder}/{shard}.parquet")


def _needed(path: Path) -> Path:
    if not path.exists():
        raise TsuzuriError(f"{path.resolve()} is missing, and the documents are read from it. Run the workflow again.")
    return path


def _among(batch: pa.Table, column: str, values: Collection[str]) -> pa.ChunkedArray:
    return pc.is_in(batch[column], pa.array(list(values), pa.string()))


def _rows_with(table: TableFormat, path: Path, column: str, values: Collection[str]) -> Iterator[Any]:
    """Reads one column, and the rest only of the row groups that match."""
    keys: Sequence[pa.Table] = list(table.batches(path, [column]))
    rows = pc.indices_nonzero(_among(pa.concat_tables(keys), column, values)).to_pylist() if keys else []
    yield from table.take(path, rows).values()
