"""One recipe's stored tables, read a few rows at a time. The working directory is the run folder."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypedDict, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from tsuzuri.cleaning.documents import RemovedLines
from tsuzuri.cleaning.settings import removes_lines
from tsuzuri.core.documents import Document
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.final_documents import FinalDocument, ImageRef, PictureUse
from tsuzuri.core.ledger import Ledger
from tsuzuri.exports.draw import drawn_populations
from tsuzuri.exports.export import Population
from tsuzuri.exports.pair_texts import TextSource
from tsuzuri.judging.criteria import ERROR_PREFIX, Criterion
from tsuzuri.judging.funnel import READING, withdrawing_steps
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.planning.finished_recipes import finished_recipes
from tsuzuri.planning.plan import Plan
from tsuzuri.planning.stage import stage_named
from tsuzuri.storage.ledgers import read_record
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.exports import DRAWN, PAIRED
from tsuzuri.storage.schemas.signals import SIGNALS
from tsuzuri.storage.schemas.verdicts import FINAL, IMAGE_FACTS, IMAGE_VERDICTS, PICTURE_USES, RECIPE_KEY, VERDICTS
from tsuzuri.storage.tables import TableFormat

Row = TypeVar("Row")
_OF_AN_IMAGE = ["doc_id", "url", "rejected_by"]
_ROUTES = ["in_interleaved", "in_text"]
_OF_A_PAGE = [*_OF_AN_IMAGE, *_ROUTES]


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


class ShownPicture(ImageRef):
    face_boxes: bytes | None


class Extracted(NamedTuple):
    document: Document
    removed: RemovedLines
    """What cleaning then took out of it."""


class Pairing(TypedDict):
    row: int
    source: TextSource | None
    rejected_by: str | None


def signal_of(verdict: Mapping[str, object], criterion: Criterion) -> float | None:
    value = verdict.get(criterion["signal"])
    return value if isinstance(value, float) else None


@dataclass
class RunTables:
    plan: Plan
    recipe: RunRecipe
    shards: list[str]
    """Those whose verdicts this recipe made."""
    is_stale: bool
    """The recipe has been changed, and no shard has been judged again."""

    @classmethod
    def of(cls, plan: Plan, name: str) -> "RunTables":
        """A rerun that was interrupted leaves verdicts of two recipes under one name. Only one's are read."""
        by_recipe: dict[bytes | None, list[str]] = {}
        for shard in plan.shards:
            if (path := Path(f"results/{name}/verdicts/{shard}.parquet")).exists():
                with VERDICTS.open(path) as file:
                    by_recipe.setdefault(file.metadata.metadata.get(RECIPE_KEY.encode()), []).append(shard)
        if not by_recipe:
            raise TsuzuriError(f"The recipe `{name}` has no verdicts yet. `tsuzuri status` says why.")
        planned = plan.recipes[name]
        found = [(_recipe_from(stored, planned), shards) for stored, shards in by_recipe.items()]
        recipe, shards = max(found, key=lambda each: (each[0] == planned, len(each[1])))
        return cls(replace(plan, recipes=plan.recipes | {name: recipe}), recipe, shards, recipe != planned)

    @cached_property
    def opt_out_steps(self) -> set[str]:
        return withdrawing_steps(self.recipe) - {"takedown"}

    def withholds(self, page: Verdict) -> bool:
        return "takedown" in page["rejected_by"] or not self.opt_out_steps.isdisjoint(page["rejected_by"])

    def ledger(self) -> Ledger:
        """The whole run's steps, or none before its end."""
        path = Path(stage_named("release").ledger_path.format(recipe=self.recipe["name"]))
        return read_record(path).ledger if path.exists() else Ledger()

    def verdicts(self, shard: str) -> Iterator[Verdict]:
        """With only the columns that tell what became of each page."""
        return VERDICTS.read(self._result("verdicts", shard), _OF_A_PAGE)

    def kept(self, shard: str) -> Iterator[tuple[int, Verdict]]:
        """Those of `verdicts` that are exported, each with its row."""
        return self._some_verdicts(shard, (), lambda rows: pc.indices_nonzero(pc.or_(*rows.select(_ROUTES).columns)))

    def failing(self, shard: str, step: str, signals: Sequence[str]) -> Iterator[tuple[int, Verdict]]:
        """Those that fail this step, or that have an error where it is a step of reading."""

        def choose(rows: pa.Table) -> pa.Array:
            names = pc.list_flatten(rows["rejected_by"])
            is_error = pc.and_(pc.starts_with(names, ERROR_PREFIX), step in READING)
            return pc.unique(
                pc.list_parent_indices(rows["rejected_by"]).filter(pc.or_(pc.equal(names, step), is_error))
            )

        return self._some_verdicts(shard, signals, choose)

    def _some_verdicts(
        self, shard: str, signals: Sequence[str], choose: Callable[[pa.Table], pa.Array]
    ) -> Iterator[tuple[int, Verdict]]:
        """Arrow chooses, as most of the time would go to making dictionaries of the others."""
        first = 0
        for batch in VERDICTS.batches(self._result("verdicts", shard), [*_OF_A_PAGE, *signals]):
            rows = choose(batch)
            yield from zip(pc.add(rows, first).to_pylist(), batch.take(rows).to_pylist(), strict=True)
            first += len(batch)

    def image_verdicts(self, shard: str, signals: Sequence[str] = ()) -> Iterator[Verdict]:
        return IMAGE_VERDICTS.read(self._result("image_verdicts", shard), [*_OF_AN_IMAGE, *signals])

    def whole_verdicts(self, shard: str, rows: Collection[int]) -> dict[int, Verdict]:
        return VERDICTS.take(self._result("verdicts", shard), rows)

    def whole_image_verdicts(self, shard: str, rows: Collection[int]) -> dict[int, Verdict]:
        return IMAGE_VERDICTS.take(self._result("image_verdicts", shard), rows)

    def verdicts_by_id(self, shard: str, doc_ids: Collection[str]) -> dict[str, Verdict]:
        rows = _rows_of_documents(VERDICTS, self._result("verdicts", shard), doc_ids)
        return {verdict["doc_id"]: verdict for verdict in rows.values()}

    def image_failures(self, shard: str, doc_ids: Collection[str]) -> dict[tuple[str, str], list[str]]:
        """By document and URL."""
        rows = _rows_of_documents(IMAGE_VERDICTS, self._result("image_verdicts", shard), doc_ids)
        return {(each["doc_id"], each["url"]): each["rejected_by"] for each in rows.values()}

    def extracted(self, shard: str, rows: Collection[int]) -> dict[int, Extracted]:
        """By the rows of the verdicts."""
        extraction = self.plan.extraction(self.recipe["name"], shard)
        documents = DOCUMENTS.take(_work(f"documents/{extraction}/{shard}"), rows)
        removed = {row: lines for row, lines in enumerate(self.removed_lines(shard)) if row in documents}
        return {row: Extracted(document, removed.get(row, RemovedLines([], []))) for row, document in documents.items()}

    def removed_lines(self, shard: str) -> Iterator[RemovedLines]:
        """For each row of the verdicts, or for none where the recipe, or an earlier release, recorded none."""
        path = Path(f"work/signals/{self.plan.cleaning(self.recipe['name'], shard)}/{shard}.parquet")
        for row in SIGNALS.read(path, ["junk", "recurring"]) if removes_lines(self.recipe) and path.exists() else ():
            yield RemovedLines(row["junk"] or [], row["recurring"] or [])

    def final_heads(self, population: Population, shard: str) -> Iterator[FinalDocument]:
        """Without their content."""
        return FINAL.read(self._finals(population, shard), ["doc_id", "url", f"in_{population}"])

    def finals(self, population: Population, shard: str, doc_ids: Collection[str]) -> dict[str, FinalDocument]:
        rows = _rows_of_documents(FINAL, self._finals(population, shard), doc_ids)
        return {final["doc_id"]: final for final in rows.values()}

    def subset_outcomes(self, population: Population, shard: str) -> dict[int, str | None]:
        """By row of the final documents or the picture uses: the step that keeps it out of the training split."""
        if population not in drawn_populations(self.plan.release(self.recipe["name"])):
            return {}
        rows = DRAWN.read(_work(f"subset/{self.recipe['name']}/{population}"), where=("shard", shard))
        return {each["row"]: each["rejected_by"] for each in rows}

    def picture_heads(self, shard: str) -> Iterator[PictureUse]:
        return PICTURE_USES.read(self._picture_uses(shard), ["doc_id", "url", "page_url"])

    def picture_uses(self, shard: str, rows: Collection[int]) -> dict[int, PictureUse]:
        return PICTURE_USES.take(self._picture_uses(shard), rows)

    def pairings(self, shard: str) -> list[Pairing]:
        """One for each picture use."""
        rows = list(PAIRED.read(_work(f"pairs/{self.recipe['name']}"), where=("shard", shard)))
        if len(rows) != PICTURE_USES.count([self._picture_uses(shard)]):
            raise TsuzuriError("The pairs are those of an earlier run. Let the workflow finish.")
        return rows

    def image_bytes(self, shard: str, checksums: Collection[str]) -> dict[str, ShownPicture]:
        batches = IMAGE_FACTS.batches(
            _work(f"index/{self.recipe['name']}/image_facts"), between=("shard", shard, shard)
        )
        chosen = (batch.filter(_among(batch["sha256"], checksums)) for batch in batches)
        return {row["sha256"]: row for batch in chosen for row in batch.to_pylist()}

    def _result(self, folder: str, shard: str) -> Path:
        return Path(f"results/{self.recipe['name']}/{folder}/{shard}.parquet")

    def _finals(self, population: Population, shard: str) -> Path:
        folder = "final_text" if population == "text" and self.recipe["with_images"] else "final"
        return _work(f"{folder}/{self.recipe['name']}/{shard}")

    def _picture_uses(self, shard: str) -> Path:
        return _work(f"picture_uses/{self.recipe['name']}/{shard}")


def _recipe_from(stored: bytes | None, planned: RunRecipe) -> RunRecipe:
    """Verdicts of 0.2.0 and before do not hold their recipe, but a finished run's config is beside them."""
    if stored:
        return json.loads(stored) | {"description": planned["description"]}
    if Path(f"results/{planned['name']}/config.yaml").exists():
        return next(recipe if why_stale else planned for recipe, why_stale in finished_recipes(Path(), planned["name"]))
    return planned


def _work(name: str) -> Path:
    path = Path(f"work/{name}.parquet")
    if not path.exists():
        raise TsuzuriError(f"{path.resolve()} is missing, and the page is made from it. Let the workflow finish.")
    return path


def _among(column: pa.ChunkedArray, values: Collection[str]) -> pa.ChunkedArray:
    return pc.is_in(column, pa.array(list(values), pa.string()))


def _rows_of_documents(table: TableFormat[Row], path: Path, doc_ids: Collection[str]) -> dict[int, Row]:
    """Reads one column, and the rest only of the row groups that match."""
    keys = list(table.batches(path, ["doc_id"]))
    rows = pc.indices_nonzero(_among(pa.concat_tables(keys)["doc_id"], doc_ids)).to_pylist() if keys else []
    return table.take(path, rows)
