"""One recipe's stored tables, read a few rows at a time. The working directory is the run folder."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tsuzuri.core.documents import Document
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.final_documents import FinalDocument, ImageRef
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.planning.plan import Plan
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.verdicts import FINAL, IMAGE_FACTS, IMAGE_VERDICTS, VERDICTS
from tsuzuri.storage.tables import TableFormat


@dataclass
class RunTables:
    plan: Plan
    recipe: RunRecipe

    def files(self, table: TableFormat) -> dict[str, Path]:
        """The verdicts on documents or on images, by shard, as far as the run has come."""
        paths = {shard: self._verdict_file(table, shard) for shard in self.plan.shards}
        found = {shard: path for shard, path in paths.items() if path.exists()}
        if not found:
            raise TsuzuriError(f"The recipe `{self.recipe['name']}` has no verdicts yet. `tsuzuri status` says why.")
        return found

    def documents(self, shard: str, rows: Collection[int]) -> dict[int, Document]:
        extraction = self.plan.extraction(self.recipe["name"], shard)
        return DOCUMENTS.take(_needed(Path(f"work/documents/{extraction}/{shard}.parquet")), rows)

    def finals(self, shard: str, doc_ids: Collection[str]) -> dict[str, FinalDocument]:
        """A document that goes into both kinds of export comes with its pictures."""
        found: dict[str, FinalDocument] = {}
        for folder in ("final", "final_text"):
            if wanted := set(doc_ids) - found.keys():
                path = _needed(Path(f"work/{folder}/{self.recipe['name']}/{shard}.parquet"))
                found |= {final["doc_id"]: final for final in _rows_with(FINAL, path, "doc_id", wanted)}
        return found

    def page_urls(self, shard: str, doc_ids: Collection[str]) -> dict[str, str]:
        rows = _rows_with(VERDICTS, self._verdict_file(VERDICTS, shard), "doc_id", doc_ids)
        return {row["doc_id"]: row["url"] for row in rows}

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
