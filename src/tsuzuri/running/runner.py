"""Running one stage as a job: its log, its cost, its ledger and its failure."""

import gc
import json
import resource
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job, Request
from tsuzuri.planning.stage import stage_named
from tsuzuri.storage import written
from tsuzuri.storage.ledgers import JobRecord, checksums_of, write_record
from tsuzuri.storage.locks import lock_job

ERROR_PREFIX = "Error: "


class _Tee:
    """Writes to the console and to the job's log. A full disk must not silence the message that says so."""

    def __init__(self, console: TextIO, log: Path) -> None:
        self._console, self._log = console, log
        log.unlink(missing_ok=True)
        self.write("")

    def write(self, text: str) -> int:
        with suppress(OSError), self._log.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(text)
        return self._console.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._console, name)


def run_stage(stage: str, log: Path, told: TextIO) -> int:
    request: Request = json.load(told)
    outputs = {name: Path(path) for name, path in request["outputs"].items()}
    ledger_path = outputs.pop("ledger", None)
    job = Job(
        settings=request["settings"],
        inputs={name: [Path(path) for path in paths] for name, paths in request["inputs"].items()},
        outputs=outputs,
        wildcards=request["wildcards"],
        runtime=request["runtime"],
        threads=request["threads"],
        made_with=request["made_with"],
        name=" ".join([stage, *filter(None, request["wildcards"].values())]),
    )
    sys.stderr = _Tee(sys.stderr, log)
    try:
        _run(stage, job, ledger_path)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if not isinstance(error, TsuzuriError) and not _is_full_disk(error):
            traceback.print_exc()
        print(f"{ERROR_PREFIX}{job.name}: {describe_failure(error)}", file=sys.stderr)
        return 1
    finally:
        job.heartbeat.end()
        gc.freeze()  # Spares a last collection of all that was imported.
    return 0


def _run(stage: str, job: Job[Any], ledger_path: Path | None) -> None:
    lock_job(job.name)
    started = time.perf_counter()
    declared = stage_named(stage)
    if "pyarrow" in declared.tools and stage != "report":  # That loads Arrow only to compare recipes.
        _load_arrow_without_pandas()
    written.note(job.name, job.outputs.values())
    declared.run(job)
    written.note_sizes(job.name, [*job.outputs.values(), *job.extra_outputs])
    if ledger_path is None:
        return
    outputs = checksums_of([*job.outputs.values(), *job.extra_outputs])
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    cost = {
        "wall": time.perf_counter() - started,
        "cpu": sum(usage.ru_utime + usage.ru_stime for usage in usages),
        "peak_memory": max(usage.ru_maxrss for usage in usages) * (1 if sys.platform == "darwin" else 1024),
        "phases": job.phases,
    }
    write_record(ledger_path, JobRecord(stage, job.wildcards, job.ledger, outputs, cost, job.facts), job.made_with)


def _load_arrow_without_pandas() -> None:
    """With its first array Arrow imports pandas if it finds it, which costs a job 0.2 s. Whatever needs it still can.

    `sys.modules["pandas"] = None` will not do, as compiled code takes that None for the module.
    """
    import pyarrow

    folders, sys.path = sys.path, []
    try:
        pyarrow.array([])
    finally:
        sys.path = folders


def _is_full_disk(error: Exception) -> bool:
    # Arrow, DuckDB and SQLite give the cause only in words.
    return any(words in str(error) for words in ("No space left on device", "Disk quota exceeded", "disk is full"))


def describe_failure(error: Exception) -> str:
    if _is_full_disk(error):
        return "the disk or your quota is full. Finished work is safe: free some space and run the same command."
    return str(error) if isinstance(error, TsuzuriError) else f"{type(error).__name__}: {error}"
