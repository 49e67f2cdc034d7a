import json

import pytest

from tests.exports.readers import jsonl
from tests.exports.runs import sample_run
from tsuzuri.commands.main import main

QUICK = {
    "attempts": 1,
    "archive_attempts": 1,
    "backoff_seconds": 0.01,
    "max_wait_seconds": 0,
    "host_requests_per_second": 1000,
    "archive_requests_per_second": 1000,
}


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    return sample_run(tmp_path_factory)


class Regenerator:
    """`tsuzuri regenerate` in one folder, without the waits that real servers deserve."""

    def __init__(self, folder):
        self.input, self.output, self._config = folder / "records.jsonl", folder / "out", folder / "quick.yaml"
        self.configure("")

    def configure(self, more, **network):
        self._config.write_text(f"network: {json.dumps(QUICK | network)}\n{more}")

    def arguments(self, *flags, inputs=None):
        options = ["--output", self.output, "--cores", "1", *flags, "--configfile", self._config]
        return ["regenerate", *map(str, [*(inputs or [self.input]), *options])]

    def __call__(self, *flags, inputs=None):
        return main(self.arguments(*flags, inputs=inputs))

    def give(self, records):
        self.input.write_text("".join(json.dumps(record) + "\n" for record in records))

    def records(self, folder=""):
        return jsonl(self.output / folder)

    def problems(self):
        lines = (self.output / "report.jsonl").read_text(encoding="utf-8").splitlines()
        return {problem["docId"]: (problem["status"], problem["detail"]) for problem in map(json.loads, lines)}


@pytest.fixture
def regenerate(tmp_path):
    return Regenerator(tmp_path)
