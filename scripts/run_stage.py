"""Adapter from a rule to its stage: run_stage.py STAGE LOG, with the job's description on standard input."""

import gc
import importlib.util
import os

# Conda's SQLite needs conda's newer libstdc++, so it is loaded before any wheel loads the system's.
import sqlite3  # noqa: F401
import sys
from pathlib import Path

if __name__ == "__main__":
    # Rows and pages are many small containers without cycles. A batch of them stays under this, and is never searched.
    gc.set_threshold(1_000_000, 50, 100)
    # A rule's conda environment holds only libraries. This lends it the package and nothing else of the host's.
    spec = importlib.util.spec_from_file_location("tsuzuri", Path(os.environ["TSUZURI_PACKAGE"], "__init__.py"))
    sys.modules["tsuzuri"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["tsuzuri"])

    from tsuzuri.running.runner import run_stage

    sys.exit(run_stage(sys.argv[1], Path(sys.argv[2]), sys.stdin))
