import subprocess
import sys

_JOB = """
import sys
from tsuzuri.running.runner import _load_arrow_without_pandas

_load_arrow_without_pandas()
import pyarrow

table = pyarrow.Table.from_pylist([{"text": "綴り"}])
assert "pandas" not in sys.modules
import pandas

assert table.to_pandas().equals(pandas.DataFrame({"text": ["綴り"]}))
assert pyarrow.array(pandas.Series([float("nan")])).null_count == 1
"""


def test_a_job_builds_tables_without_pandas_and_can_still_use_it():
    subprocess.run([sys.executable, "-c", _JOB], check=True)
