"""Over the whole run: which training documents make the subset."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from pathlib import Path

import pyarrow as pa

from tsuzuri.core.ledger import Ledger
from tsuzuri.exports.draw import Draw
from tsuzuri.exports.sampling import site_of, split_of, uniform
from tsuzuri.exports.whole_run import count_step, load_rows, write_query
from tsuzuri.storage.schemas.columns import FLAG, HASH, NUMBER, TEXT, WHOLE
from tsuzuri.storage.schemas.exports import DRAWN, TOKENS
from tsuzuri.storage.schemas.verdicts import FINAL
from tsuzuri.storage.scratch import Scratch

DOCUMENTS = pa.schema(
    [
        *(("shard", TEXT), ("row", WHOLE), ("trains", FLAG), ("site", HASH)),
        *(("value", NUMBER), ("lot", HASH), ("address", HASH), ("tokens", WHOLE)),
    ]
)


def documents_of(final: Path, tokens: Path | None, population: str, draw: Draw) -> Iterator[dict[str, object]]:
    """One shard's, as rows of `DOCUMENTS`."""
    flag, by = f"in_{population}", draw["by"]
    counts = TOKENS.read(tokens) if tokens else repeat({"tokens": 0})
    documents = FINAL.read(final, ["doc_id", "url", flag, *(["perplexity", "signals"] if by else [])])
    for row, (document, count) in enumerate(zip(documents, counts, strict=bool(tokens))):
        if document[flag]:
            yield {
                "shard": final.stem,
                "row": row,
                "trains": split_of(document["url"], draw["validation_share"]) == "train",
                "site": site_of(document["url"]),
                "value": by and (document[by] if by == "perplexity" else document["signals"].get(by)),
                "lot": uniform(f"{draw['seed']} {document['doc_id']}"),
                "address": uniform(document["url"]),
                "tokens": count["tokens"],
            }


def draw_subset(
    db: Scratch, documents: Iterable[dict[str, object]], draw: Draw, output: Path, ledger: Ledger, unit: str
) -> None:
    """The subset is a beginning of one order, so a larger one holds every smaller one."""
    load_rows(db, "documents", DOCUMENTS, documents)
    order = f"ORDER BY value {'ASC' if draw['lowest_first'] else 'DESC'} NULLS LAST, lot, address, shard, row"
    limits = [
        *([f"row_number() OVER ({order}) <= {draw['size']}"] if draw["size"] else []),
        *([f"sum(tokens) OVER ({order} ROWS UNBOUNDED PRECEDING) <= {draw['tokens']}"] if draw["tokens"] else []),
    ]
    steps = {
        "validation": draw["validation_share"] and "WHERE trains",
        "max_per_host": draw["max_per_host"]
        and f"QUALIFY row_number() OVER (PARTITION BY site {order}) <= {draw['max_per_host']}",
        "subset": limits and f"QUALIFY {' AND '.join(limits)}",
    }
    left = db.value("SELECT count(*) FROM documents")
    for step, condition in steps.items():
        if condition:
            db.run(f"CREATE OR REPLACE TABLE documents AS FROM documents {condition}")
            left = count_step(ledger.step(unit, step), left, db.value("SELECT count(*) FROM documents"))
    write_query(db, DRAWN, output, "SELECT shard, row FROM documents ORDER BY ALL")
