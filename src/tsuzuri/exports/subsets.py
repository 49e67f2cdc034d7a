"""Over the whole run: which training documents or pairs make the subset."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from tsuzuri.core.splits import side, split_key, uniform
from tsuzuri.exports.draw import OTHER_TOPICS, Draw
from tsuzuri.exports.reading import ShardFiles, counted_documents, pair_id, paired_uses
from tsuzuri.exports.whole_run import PLACE, by_id, each_batch
from tsuzuri.storage.parts import Spill, each_part
from tsuzuri.storage.schemas.columns import FLAG, HASH, NUMBER
from tsuzuri.storage.scratch import Scratch

CANDIDATES = pa.schema(
    [
        *PLACE,
        *(("trains", FLAG), ("site", HASH), ("value", NUMBER), ("lot", HASH)),
        *(("tokens", pa.int32()), ("pool", pa.int8())),
    ]
)
"""`pool` is the number of the entry of `mix` that the document counts towards, and 0 without a mix."""
_ORDER = "ORDER BY value, lot, id"
_SAMPLE_ONE_IN = 1000


def candidates_of(files: ShardFiles, shard: int, population: str, draw: Draw) -> Iterator[dict[str, object]]:
    """One shard's, as rows of `CANDIDATES`."""
    by, pools = draw["by"], {topic: number for number, topic in enumerate(draw["mix"])}

    def candidate(row: int, sample_id: str, url: str, key: int, value: float | None) -> dict[str, object]:
        return {
            "shard": shard,
            "row": row,
            "trains": side(key, draw["validation_share"]) == "train",
            "site": split_key(url, sample_id) if draw["max_per_host"] else None,
            "value": value if value == value else None,  # DuckDB would sort NaN above all numbers.
            "lot": uniform(f"{draw['seed']} {sample_id}"),
        }

    if population == "pairs":
        for row, use, source in paired_uses(
            files, ["doc_id", "url", "page_url", "split_key", *(["signals"] if by else [])]
        ):
            value = use["signals"].get(f"{source}_similarity" if by == "similarity" else by) if by else None
            yield candidate(row, pair_id(use), use["page_url"], use["split_key"], value) | {"tokens": 0, "pool": 0}
        return
    columns = ["doc_id", "url", "split_key", *(["perplexity", "signals"] if by else []), *(["topic"] if pools else [])]
    for row, document, tokens in counted_documents(files, population, columns):
        value = document["perplexity"] if by == "perplexity" else document["signals"].get(by) if by else None
        pool = pools.get(document["topic"] or "", pools.get(OTHER_TOPICS)) if pools else 0
        yield candidate(row, document["doc_id"], document["url"], document["split_key"], value) | {
            "tokens": tokens,
            "pool": pool,
        }


class Subset:
    """The subset is a beginning of one order, so a larger one holds every smaller one."""

    def __init__(self, db: Scratch, draw: Draw, rows: int) -> None:
        self._db, self._draw, self._shares = db, draw, list(draw["mix"].values()) or [1.0]
        self._cost = "tokens" if draw["tokens"] else "1"
        self.outcomes = Spill(db, "outcomes", by_id(db, rows))
        """Each candidate's place and `rejected_by`."""
        self.available, self.taken = [0] * len(self._shares), [0] * len(self._shares)
        """For each pool: its tokens if the budget is one of tokens, and else its samples."""
        self.has_values = False

    def draw(self, candidates: Iterable[pa.Table]) -> None:
        eligible, count = self._eligible(candidates)
        ordered = self._in_order(eligible)
        self._cut(self._in_order(self._in_turns(ordered)) if self._draw["mix"] else ordered, count)

    def _eligible(self, candidates: Iterable[pa.Table]) -> tuple[Spill, int]:
        """Those that may count towards the budget, and how many there are before `mix` leaves topics out."""
        db, draw = self._db, self._draw
        by_site, eligible = (
            Spill(db, "by_site", db.by_hash("coalesce(site, lot)")),
            Spill(db, "eligible", db.by_hash("lot")),
        )
        for _ in each_batch(db, candidates):
            self.has_values |= bool(db.value("SELECT count(value) FROM batch"))
            by_site.add(
                f"SELECT * REPLACE (coalesce({'' if draw['lowest_first'] else '-'}value, 'inf') AS value) FROM batch"
            )
        place = f"row_number() OVER (PARTITION BY site {_ORDER})"
        is_over = f"{place} > {draw['max_per_host']}" if draw["max_per_host"] else "false"
        count = 0
        for _ in each_part(db, by_site):
            db.run(f"""
                CREATE OR REPLACE TABLE judged AS SELECT *, CASE
                    WHEN NOT trains THEN 'validation'
                    WHEN {is_over} THEN 'max_per_host'
                    WHEN coalesce(({self._shares}::DOUBLE[])[pool + 1], 0) = 0 THEN 'mix'
                END AS rejected_by FROM by_site
            """)
            self.outcomes.add("SELECT id, shard, row, rejected_by FROM judged WHERE rejected_by IS NOT NULL")
            eligible.add("SELECT id, shard, row, value, lot, tokens, pool FROM judged WHERE rejected_by IS NULL")
            count += db.value("SELECT count(*) FROM judged WHERE coalesce(rejected_by, 'mix') = 'mix'")
        by_site.delete()
        return eligible, count

    def _in_order(self, rows: Spill) -> Spill:
        """The same rows in parts that follow one another in the order. A sample of the rows gives their limits."""
        db = self._db
        sample = sorted(
            (row["value"], row["lot"])
            for _ in each_part(db, rows)
            for batch in db.batches(f"SELECT value, lot FROM {rows.name} WHERE lot % {_SAMPLE_ONE_IN} = 0")
            for row in batch.to_pylist()
        )
        limits = [sample[len(sample) * part // db.parts] for part in range(1, db.parts) if sample]
        passed = (f"(value > '{value}' OR value = '{value}' AND lot > {lot})::INTEGER" for value, lot in limits)
        ordered = Spill(db, f"ordered_{rows.name}", " + ".join(["0", *passed]))
        for _ in each_part(db, rows):
            ordered.add(f"FROM {rows.name}")
        rows.delete()
        return ordered

    def _in_turns(self, ordered: Spill) -> Spill:
        """The topics take turns. A row's new value is the budget at which its topic's share reaches its middle."""
        turns = Spill(self._db, "turns", self._db.by_hash("lot"))
        for _ in each_part(self._db, ordered):
            self._db.run(f"CREATE OR REPLACE TABLE part AS FROM {ordered.name}")
            in_part = f"sum({self._cost}) OVER (PARTITION BY pool {_ORDER} ROWS UNBOUNDED PRECEDING)"
            spent = f"({self.available}::BIGINT[])[pool + 1] + {in_part} - {self._cost} / 2"
            turns.add(f"SELECT * REPLACE (({spent}) / ({self._shares}::DOUBLE[])[pool + 1] AS value) FROM part")
            self._add_costs(self.available, "part")
        ordered.delete()
        return turns

    def _cut(self, ordered: Spill, count: int) -> None:
        db, draw = self._db, self._draw
        of_share = draw["share"] and max(1, round(draw["share"] * count))
        # What is left of each limit, by what counts towards it.
        budgets = {"1": min(filter(None, (draw["size"], of_share)), default=None), "tokens": draw["tokens"]}
        left = {cost: budget for cost, budget in budgets.items() if budget}
        for _ in each_part(db, ordered):
            fits = [f"sum({cost}) OVER ({_ORDER} ROWS UNBOUNDED PRECEDING) <= {rest}" for cost, rest in left.items()]
            within = " AND ".join(fits) or "true"
            db.run(f"CREATE OR REPLACE TABLE judged AS SELECT *, {within} AS fits FROM {ordered.name}")
            self.outcomes.add("SELECT id, shard, row, if(fits, NULL, 'subset') AS rejected_by FROM judged")
            self._add_costs(self.taken, "judged WHERE fits")
            for cost in left:
                left[cost] -= db.value(f"SELECT coalesce(sum({cost}), 0) FROM judged")
        ordered.delete()

    def _add_costs(self, totals: list[int], rows: str) -> None:
        for batch in self._db.batches(f"SELECT pool, sum({self._cost})::BIGINT AS cost FROM {rows} GROUP BY pool"):
            for each in batch.to_pylist():
                totals[each["pool"]] += each["cost"]

    def shortages(self) -> Iterator[str]:
        """A sentence for each topic that had less than its share."""
        total = sum(self.taken)
        for (topic, share), taken, available in zip(
            self._draw["mix"].items(), self.taken, self.available, strict=False
        ):
            if taken == available and taken + 1 <= share * total:
                yield (
                    f"`mix` asks for {share:.1%} of {topic}, but all that there is makes {taken / total:.1%}. "
                    "The other topics fill the rest."
                )


def steps_of(draw: Draw) -> list[str]:
    present = {
        "validation": draw["validation_share"],
        "max_per_host": draw["max_per_host"],
        "mix": draw["mix"],
        "subset": draw["size"] or draw["share"] or draw["tokens"],
    }
    return [step for step, is_present in present.items() if is_present]
